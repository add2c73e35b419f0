//! A header as a name and a unit: `L [cm]`, `L (cm)`, `L / cm`, `L in cm`, `L, cm` or `L_cm`.

use rustc_hash::FxHashSet;

use super::{Attempt, Context, quantity};
use crate::data::free_name;
use crate::error::shortened;
use crate::units::{Fault, Unit};

/// Endings of a name that are a unit and nothing else. `T_c`, `x_min` and `F_N` need more evidence.
const SURE_SUFFIXES: &str = "cm mm km um µm nm kg mg ug ms us µs ns sec Hz hz kHz khz MHz GHz mV mv kV mA uA µA nA Pa kPa kpa \
    MPa GPa hPa hpa mbar kN mN kJ MJ kW kw mW MW kWh kwh eV keV MeV GeV mL ml uL degC degF °C °F rpm ohm ohms Ohm kohm kOhm Ω kΩ \
    psi mmHg mT uT µT uF µF nF pF mH ft lb lbs lbf mph kph kmh pct ppm deg % m2 m3 cm2 cm3 mm2 mm3 Nm hr hrs yr days dB Mpc kpc \
    seconds minutes hours years meters metres grams volts amps watts newtons joules kelvin celsius degrees radians percent inches";

/// What people put in parentheses that is close to a unit's spelling, but no unit.
const QUALIFIERS: &str = "avg max raw obs exp fit sim ref out air gas dry wet old new net tot abs rel std err cal calc meas mean \
    rms low top end red UTC GMT log est mod";

const FUNCTIONS: [&str; 10] = ["log", "ln", "lg", "log10", "log2", "sin", "cos", "tan", "exp", "sqrt"];

/// A column's header, taken apart.
#[derive(Debug, Clone)]
pub(super) struct Heading {
    pub header: String,
    /// The header less its unit.
    pub label: String,
    pub name: String,
    /// `None` if the header gives no unit.
    pub unit: Option<Attempt<Unit>>,
    pub is_overridden: bool,
    pub guess: Option<String>,
}

impl Heading {
    pub fn is_called(&self, name: &str) -> bool {
        [&self.name, &self.label, &self.header].iter().any(|known| *known == name)
    }

    /// `log L [L_sun]` is the logarithm of a value in that unit, and must not be scaled by it.
    pub fn is_logarithm(&self) -> bool {
        let rest = ["log10", "log", "Log", "ln", "lg"].iter().find_map(|function| self.label.strip_prefix(function));
        let argument = rest.filter(|rest| {
            rest.starts_with(|next: char| " _(".contains(next) || next.is_uppercase()) || rest.len() == 1
        });
        argument.is_some_and(|argument| !argument.contains("mean")) && !self.is_overridden
    }
}

/// A way to cut a header.
struct Cut {
    label: String,
    unit: Attempt<Unit>,
    is_guess: bool,
}

/// One heading for each header. `units` holds the cells of a row of units, or empty ones.
pub(super) fn headings(headers: &[String], units: &[String], numeric: &[bool], context: &Context) -> Vec<Heading> {
    let headers: Vec<_> =
        headers.iter().map(|header| header.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    let stated = |(header, unit): (&String, &String)| match stated(header, context) {
        cut if unit.is_empty() => cut,
        Some(Cut { label, unit: Ok(first), .. }) => {
            let size = |unit: &Unit| (unit.dimension.clone(), unit.scale, unit.offset);
            let second = unit_of(&label, unbracketed(unit), context)
                .ok()
                .filter(|second| second.text != "-" && size(second) != size(&first));
            let unit =
                second.map_or(Ok(first), |second| Err(format!("the row of units gives it another, `{}`", second.text)));
            Some(Cut { label, unit, is_guess: false })
        }
        _ => {
            let label = header.clone();
            let unit = unit_of(&label, unbracketed(unit), context).map_err(|fault| fault.explain(unit));
            Some(Cut { label, unit, is_guess: false })
        }
    };
    let mut cuts: Vec<_> = headers.iter().zip(units).map(stated).collect();
    for column in 1..cuts.len() {
        // After a column `T`, `u(T)` is its uncertainty and in no teslas.
        let previous = cuts[column - 1].as_ref().map_or(&headers[column - 1], |cut| &cut.label);
        let mark = headers[column].strip_suffix(&format!("({previous})"));
        if units[column].is_empty() && mark.is_some_and(|mark| ["u", "σ", "sigma", "err", "unc", "sd"].contains(&mark))
        {
            cuts[column] = None;
        }
    }
    // Beside `L [m]`, `x / L` is a ratio and not in litres.
    let bracketed = cuts.iter().zip(&headers).filter(|(_, header)| header.ends_with([']', ')']));
    let bracketed: FxHashSet<_> = bracketed.filter_map(|(cut, _)| Some(cut.as_ref()?.label.clone())).collect();
    for ((cut, header), unit) in cuts.iter_mut().zip(&headers).zip(units) {
        cut.take_if(|_| {
            unit.is_empty() && header.split_once(" / ").is_some_and(|(_, below)| bracketed.contains(below))
        });
    }
    guess_from_names(&headers, numeric, &mut cuts, context);
    // A header that is a free name keeps it, whatever stands to its left.
    let labels: Vec<_> =
        cuts.iter().zip(&headers).map(|(cut, header)| cut.as_ref().map_or(header, |cut| &cut.label).clone()).collect();
    let reserved: FxHashSet<_> = labels.iter().collect();
    let mut taken = FxHashSet::default();
    let headings = cuts.into_iter().zip(headers).zip(&labels).enumerate().map(|(column, ((cut, header), label))| {
        let wanted =
            if label.chars().any(char::is_alphanumeric) { label.clone() } else { format!("column{}", column + 1) };
        let name =
            free_name(&wanted, |name| taken.contains(name) || (name != label && reserved.contains(&name.to_owned())));
        taken.insert(name.clone());
        let guess = guess_about(&name, &header, cut.as_ref());
        let mut heading =
            Heading { header, label: label.clone(), name, unit: cut.map(|cut| cut.unit), is_overridden: false, guess };
        if let Some((_, unit)) = context.overrides.iter().rfind(|(name, _)| heading.is_called(name)) {
            heading = Heading { unit: Some(Ok(unit.clone())), is_overridden: true, guess: None, ..heading };
        }
        heading
    });
    headings.collect()
}

fn guess_about(name: &str, header: &str, cut: Option<&Cut>) -> Option<String> {
    let header = shortened(header);
    match cut {
        Some(Cut { unit: Ok(unit), is_guess: true, .. }) => Some(format!(
            "Took the unit {} from the name `{header}`. If that is wrong, add --unit {name}=UNIT.",
            unit.text
        )),
        Some(Cut { unit: Ok(unit), .. })
            if matches!(unit.text.as_str(), "degC" | "degF") && !header.contains("deg") =>
        {
            Some(format!(
                "Took `{header}` for a temperature in {}. If that is wrong, add --unit {name}=UNIT.",
                unit.text
            ))
        }
        _ => None,
    }
}

/// Reads `text` as the unit of a column called `label`, which settles a few spellings: `T [C]` is in no coulombs.
pub(super) fn unit_of(label: &str, text: &str, context: &Context) -> Result<Unit, Fault> {
    let is_signal =
        || ["abs", "intens", "signal", "fluor", "counts"].iter().any(|word| label.to_lowercase().contains(word));
    let meant = match (text, quantity::named_by(label)) {
        ("C" | "c", Some("K")) => "degC",
        ("F", Some("K")) => "degF",
        ("S", Some("s")) => "s",
        ("mS", Some("s")) => "ms",
        ("uS" | "µS", Some("s")) => "µs",
        ("M", Some("m")) => "m",
        ("G", Some("kg")) => "g",
        ("°" | "deg" | "degree" | "degrees" | "Deg", _) if quantity::suggested_by(label).next() == Some("K") => {
            return Err(Fault::Ambiguous(format!("`{text}` is an angle: write `°C` or `°F` for a temperature")));
        }
        ("m", Some("s")) => return Err(Fault::Ambiguous("`m` is the metre: write `min` for minutes".into())),
        ("ms-1" | "ms^-1" | "ms⁻¹", Some("m/s")) => "m/s",
        ("ms-1" | "ms⁻¹", _) => {
            return Err(Fault::Ambiguous(format!("`{text}` has two meanings: write `m/s` or `1/ms`")));
        }
        ("AU" | "au", _) if is_signal() => "a.u.",
        ("lb" | "lbs", Some("N")) => "lbf",
        ("G", Some("m/s^2")) => "g0",
        _ => text,
    };
    context.unit(meant)
}

fn unbracketed(cell: &str) -> &str {
    let inside = |open, close| {
        cell.strip_prefix(open)?.strip_suffix(close).filter(|inside| {
            !inside.starts_with(close)
                && inside.find(close) >= inside.find(open)
                && (inside.contains(open) || !inside.contains(close))
        })
    };
    let inside = inside('[', ']').or_else(|| inside('(', ')')).unwrap_or(cell).trim();
    let is_inch =
        |rest: &str| ["/", "^", "*", "Hg", "H2O", "s^-", "s-", "min^-"].iter().any(|next| rest.starts_with(next));
    inside.strip_prefix("in ").filter(|rest| !is_inch(rest)).unwrap_or(inside)
}

/// Whether a cell could stand in a row of units.
pub(super) fn is_unit_cell(cell: &str, context: &Context) -> bool {
    let text = unbracketed(cell);
    // `T1` and `m1` are names, though the grammar would take them for first powers.
    let is_numbered = text.strip_suffix('1').is_some_and(|stem| stem.ends_with(char::is_alphabetic));
    let is_value = super::number::plain(text.as_bytes()).is_some_and(|number| number.value != 1.0);
    !is_numbered && !is_value && matches!(context.unit(text), Ok(_) | Err(Fault::Ambiguous(_)))
}

/// Whether a cell is a name with a unit in brackets.
pub(super) fn states_unit(cell: &str, context: &Context) -> bool {
    in_brackets(cell, context).is_some_and(|cut| !cut.label.is_empty())
}

fn stated(header: &str, context: &Context) -> Option<Cut> {
    let header = &without_tolerance(header);
    let after = |(at, link): (usize, &str)| {
        let (label, text) = (header[..at].trim(), header[at + link.len()..].trim());
        let unit = unit_of(label, unbracketed(text), context);
        let is_unit = matches!(unit, Ok(_) | Err(Fault::Ambiguous(_)))
            && is_unit_cell(text, context)
            && label.contains(char::is_alphabetic);
        is_unit.then(|| Cut {
            label: label.to_owned(),
            unit: unit.map_err(|fault| fault.explain(text)),
            is_guess: false,
        })
    };
    let linked =
        || [" / ", " in ", " en ", ", "].iter().find_map(|link| header.match_indices(link).take(4).find_map(after));
    in_brackets(header, context).filter(|cut| cut.unit.is_ok()).or_else(linked).or_else(|| in_brackets(header, context))
}

/// The outermost bracketed parts of `header`, as the places of both brackets.
fn bracketed(header: &str) -> Vec<(usize, usize)> {
    let (mut parts, mut depth, mut start) = (Vec::new(), 0, 0);
    for (at, byte) in header.bytes().enumerate() {
        match byte {
            b'[' | b'(' | b'{' => (start, depth) = (if depth == 0 { at } else { start }, depth + 1),
            b']' | b')' | b'}' if depth > 0 => {
                depth -= 1;
                parts.extend((depth == 0).then_some((start, at)));
            }
            _ => {}
        }
    }
    parts
}

fn has_scale(text: &str) -> bool {
    let is_raised = |rest: &str| rest.starts_with(|next| next == '^' || crate::units::lowered(next) != next);
    let is_power = |(at, _): (usize, &str)| {
        let (before, rest) = (text[..at].trim_end(), &text[at + 2..]);
        (is_raised(rest) && !before.ends_with("log"))
            || before.ends_with(['×', '*', '·'])
            || before == "x" && rest.starts_with('-')
            || before.ends_with(" x")
    };
    text.match_indices("10").any(is_power) || ["*1e", "×1e", " x1e", " 1e"].iter().any(|scale| text.contains(scale))
}

/// The header without a tolerance such as the `± 0.1` of `L / cm ± 0.1`.
fn without_tolerance(header: &str) -> String {
    let parts =
        header.split_once('±').or_else(|| header.split_once("+/-")).map(|(before, after)| (before, after.trim_start()));
    let Some((before, after)) =
        parts.filter(|(before, after)| !before.is_empty() && after.starts_with(|first: char| first.is_ascii_digit()))
    else {
        return header.to_owned();
    };
    let after = after.trim_start_matches(|letter: char| letter.is_ascii_digit() || ".,".contains(letter));
    format!("{}{}", before.trim_end_matches([' ', ',']), after.trim_start_matches('%'))
        .replace("()", "")
        .trim()
        .to_owned()
}

fn in_brackets(header: &str, context: &Context) -> Option<Cut> {
    let cut = |&(open, close): &(usize, usize)| {
        let (before, text, after) = (&header[..open], unbracketed(&header[open..=close]), &header[close + 1..]);
        let text = text.strip_prefix('{').and_then(|text| text.strip_suffix('}')).unwrap_or(text);
        let is_square = header.as_bytes()[open] == b'[';
        let is_index = text.parse::<u32>().is_ok_and(|number| number != 1 && !(number % 1000 == 0 && number > 0));
        let is_argument =
            FUNCTIONS.contains(&before.trim_end()) || (text == "t" && !before.ends_with(' ') && before != "m");
        let in_expression =
            before.trim_end().ends_with(['/', '*', '^', '_', '·']) || after.starts_with(['/', '*', '^', '²']);
        // `[S]` alone is a concentration, and `Trial (1)` counts.
        let is_name = before.is_empty() && (is_square || !after.is_empty());
        if is_index || is_name || text.is_empty() || (!is_square && (is_argument || in_expression)) {
            return None;
        }
        // In `L_[cm]` the underscore only joins; in `g_ [1]` it is part of the name.
        let before = before.strip_suffix('_').unwrap_or(before);
        let label = format!("{} {}", before.trim_end_matches([' ', '/', ',']), after.trim()).trim().to_owned();
        // A scale after the unit multiplies it. Before it, `D×10^9 [m^2/s]` may as well divide.
        let (label, text) = match after.trim() {
            scale if scale.starts_with(['×', 'x', '*', '·']) && has_scale(scale) => {
                (before.trim().to_owned(), &*format!("({text}) {scale}"))
            }
            _ => (label, text),
        };
        let unit = match unit_of(&label, text, context) {
            Ok(_) if has_scale(&label) => Err(Fault::Ambiguous(
                "a power of ten outside the unit may multiply or divide: move it inside, as in `[10^-3 m]`".into(),
            )),
            unit => unit,
        };
        let is_remark = match &unit {
            // `Period (T)` gives a symbol, and `Temperature (min)` and `T (in)` say which one.
            Ok(unit) if !is_square && agrees(&label, unit) == Some(false) => {
                quantity::is_symbol_of(&label, text) || ["in", "min"].contains(&text)
            }
            Ok(_) if text == "in" => !is_square && label == "T",
            Ok(_) | Err(Fault::Ambiguous(_)) => false,
            Err(_) if is_square => false,
            Err(fault) => {
                QUALIFIERS.split_whitespace().any(|word| word.eq_ignore_ascii_case(text))
                    || text.len() > 4
                    || !fault.is_slip()
            }
        };
        (!is_remark).then(|| Cut { label, unit: unit.map_err(|fault| fault.explain(text)), is_guess: false })
    };
    let mut parts = bracketed(header);
    parts.sort_by_key(|&(open, _)| header.as_bytes()[open] == b'[');
    parts.iter().rev().take(4).find_map(cut)
}

/// Fills in the units that stand at the end of a name, as in `length_cm`, `L/cm` and `speed_m_s`.
fn guess_from_names(headers: &[String], numeric: &[bool], cuts: &mut [Option<Cut>], context: &Context) {
    let labels: FxHashSet<_> =
        cuts.iter().zip(headers).map(|(cut, header)| cut.as_ref().map_or(header, |cut| &cut.label).clone()).collect();
    let is_open =
        |&column: &usize| numeric[column] && cuts[column].is_none() && !super::roles::is_counter_name(&headers[column]);
    let guess = |column: usize| {
        (column, after_slash(&headers[column], &labels, context).or_else(|| as_suffix(&headers[column], context)))
    };
    let guesses: Vec<_> = (0..headers.len()).filter(is_open).map(guess).collect();
    // A doubtful ending is a unit where every name has one, and some are sure or all follow a slash.
    let all_have_one = guesses.len() > 1 && guesses.iter().all(|(_, guess)| guess.is_some());
    let some_are_sure = guesses.iter().any(|(_, guess)| guess.as_ref().is_some_and(|(_, is_sure)| *is_sure));
    let is_habit = all_have_one && (some_are_sure || guesses.iter().all(|(column, _)| headers[*column].contains('/')));
    for (column, guess) in guesses {
        cuts[column] = guess.filter(|(_, is_sure)| *is_sure || is_habit).map(|(cut, _)| cut);
    }
}

/// Whether `unit` measures what the words of `label` name, if they name anything.
fn agrees(label: &str, unit: &Unit) -> Option<bool> {
    let mut suggested = quantity::suggested_by(label).peekable();
    suggested.peek()?;
    Some(suggested.any(|si| Unit::parse(si).is_ok_and(|si| si.dimension == unit.dimension)))
}

fn is_sure(text: &str) -> bool {
    SURE_SUFFIXES.split_whitespace().any(|sure| sure == text)
}

fn after_slash(header: &str, labels: &FxHashSet<String>, context: &Context) -> Option<(Cut, bool)> {
    let (label, text) = header.split_once('/').map(|(label, text)| (label.trim(), text.trim()))?;
    // `1/T` and `x/L` are ratios, and in `v_m/s` the unit began before the slash.
    let began_before = label.rsplit_once(['_', ' ']).is_some_and(|(_, last)| context.unit(last).is_ok());
    if began_before || !label.starts_with(char::is_alphabetic) || labels.contains(text) || !is_unit_cell(text, context)
    {
        return None;
    }
    let unit = unit_of(label, unbracketed(text), context).ok()?;
    let is_sure = is_sure(text) || text.chars().count() > 3 || agrees(label, &unit) == Some(true);
    Some((Cut { label: label.to_owned(), unit: Ok(unit), is_guess: true }, is_sure))
}

fn as_suffix(header: &str, context: &Context) -> Option<(Cut, bool)> {
    let ending = |(at, _): (usize, &str)| {
        let (label, ending) = (&header[..at], &header[at + 1..]);
        let words: Vec<_> = ending.split(['_', ' ']).collect();
        let is_unit = |word: &&str| {
            *word == "per"
                || (!word.is_empty()
                    && !word.starts_with(|first: char| first.is_ascii_digit() || "/-[(".contains(first))
                    && is_unit_cell(word, context))
        };
        // In `T_in_K`, only the last word is a unit.
        if label.is_empty()
            || label.ends_with('/')
            || words.len() > 3
            || !words.iter().all(is_unit)
            || (words.len() > 1 && ["in", "min"].contains(&words[0]))
        {
            return None;
        }
        let has_slash = words.contains(&"per") || ending.contains('/');
        let spellings = if words.len() == 1 || has_slash {
            vec![words.join(" ").replace(" per ", "/")]
        } else {
            vec![words.join("/"), words.join(" ")]
        };
        let units: Vec<_> = spellings.iter().filter_map(|text| unit_of(label, text, context).ok()).collect();
        let (unit, is_sure) = match (units.iter().find(|unit| agrees(label, unit) == Some(true)), units.first()?) {
            (Some(unit), _) => (unit, true),
            (None, unit) if has_slash => (unit, true),
            // `k_N_m` may be a stiffness or a torque, but only a rate ends in a time and only a density in a volume.
            (None, unit) if words.len() > 1 => {
                let divides = ["s", "s2", "h", "min", "m3", "cm3", "L", "mL"].contains(words.last()?)
                    && !words[0].ends_with("Pa");
                return Some(
                    divides.then(|| (Cut { label: label.to_owned(), unit: Ok(unit.clone()), is_guess: true }, true)),
                );
            }
            (None, unit) if agrees(label, unit) == Some(false) && (!is_sure(ending) || ending == "ms") => {
                return Some(None);
            }
            (None, unit) => (unit, is_sure(ending)),
        };
        Some(Some((Cut { label: label.to_owned(), unit: Ok(unit.clone()), is_guess: true }, is_sure)))
    };
    header.match_indices(['_', ' ']).take(16).find_map(ending)?
}
