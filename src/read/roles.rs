//! Which numeric columns are no quantities: row counters, and the error bars of another column.

use crate::data::{Column, Role, Table};
use crate::units::{Reading, Unit};

const COUNTER_NAMES: &str = "run trial id index idx no nr num number # № record row sample obs observation point test exp \
    experiment measurement reading replicate rep repeat case serial frame messung versuch lfd subject batch date datum unnamed";

/// Words that mark an error bar wherever they stand in its name.
const SURE_MARKS: &str =
    "± +/- +- err errs error errors unc uncert uncertainty stderr sem stdev stddev sd fehler errn errp errl erru";
/// Words that also name quantities: `sigma_x` may be a stress.
const LIKELY_MARKS: &str = "sigma sig σ std se u e s";
/// Prefixes that more often mark a difference, as in `dT` and `ΔL`.
const DOUBTFUL_MARKS: [&str; 6] = ["delta", "Delta", "d", "Δ", "∆", "δ"];
/// Words that say which side an error bar is on.
const SIDES: &str = "lo hi low high lower upper min max minus plus pos neg of in on abs rel std";

/// An error bar that only its size gives away is below this share of its quantity.
const LARGEST_LIKELY_SHARE: f64 = 0.25;

/// What a numeric column's header said.
pub(super) struct Candidate {
    pub label: String,
    /// Among all the file's columns.
    pub place: usize,
    pub is_overridden: bool,
}

fn is_among(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|known| known == word)
}

fn words(label: &str) -> Vec<&str> {
    label.split([' ', '_', '(', ')', '.', ':', '{', '}']).filter(|word| !word.is_empty()).collect()
}

pub(super) fn is_counter_name(label: &str) -> bool {
    let label = label.to_lowercase();
    let words = words(&label);
    let all_count = !words.is_empty() && words.iter().all(|word| is_among(word, COUNTER_NAMES) || *word == "0");
    all_count || matches!(words[..], [_, .., "id" | "no" | "nr" | "#"])
}

/// Sets the table's roles, while its values are still as typed. An error bar with no unit takes its quantity's.
pub(super) fn assign(table: &mut Table, candidates: &[Candidate]) {
    table.roles = vec![Role::Quantity; candidates.len()];
    let twins = (1..candidates.len())
        .filter(|&index| doubtful_stem(&candidates[index].label) == Some(&candidates[index - 1].label));
    let all_have_twins = candidates.len() >= 4 && 2 * twins.count() == candidates.len();
    for index in 0..candidates.len() {
        let Some((owner, is_sure)) = error_bar_owner(table, candidates, index, all_have_twins) else { continue };
        table.roles[index] = Role::ErrorBarOf(owner);
        let owners_unit = table.columns[owner].unit.as_difference();
        let column = &mut table.columns[index];
        column.unit = if column.unit.reading == Reading::Unknown { owners_unit } else { column.unit.as_difference() };
        if !is_sure {
            let (name, owner) = (&table.columns[index].name, &table.columns[owner].name);
            let guess = format!(
                "Took `{name}` for the error bars of `{owner}`. If it is a quantity, name it in --use or --target."
            );
            table.guesses.push((Some(index), guess));
        }
    }
    for (index, candidate) in candidates.iter().enumerate() {
        let column = &table.columns[index];
        let is_bare = column.unit.reading == Reading::Unknown;
        if table.roles[index] != Role::Quantity
            || candidate.is_overridden
            || !(is_bare || column.unit.dimension.is_dimensionless())
        {
            continue;
        }
        let others = table.roles.iter().filter(|&&role| role == Role::Quantity).count() - 1;
        let is_whole = || column.values.iter().all(|value| value.is_nan() || value.fract() == 0.0);
        // With only one other column, a count is the input: the number of a harmonic, or of the masses hung.
        if others >= 2 && is_counter_name(&candidate.label) && is_whole() {
            table.roles[index] = Role::Counter;
        } else if others >= 2 && is_bare && candidate.place == 0 && counts_rows(&candidate.label, &column.values) {
            table.roles[index] = Role::Counter;
            let guess = format!("Took `{}` for a row counter. If it is an input, add --unit {0}=1.", column.name);
            table.guesses.push((Some(index), guess));
        }
    }
}

/// Under a symbol or a word such as `t` or `day`, even steps are the experiment's own.
fn counts_rows(label: &str, values: &[f64]) -> bool {
    let is_symbol = label.chars().count() <= 2 && !is_among(label, "i j n N") && !label.is_empty();
    let is_measure =
        super::quantity::suggested_by(label).next().is_some() || Unit::parse(label).is_ok_and(|_| label.len() > 2);
    !is_symbol
        && !is_measure
        && values.len() > 2
        && [0.0, 1.0].contains(&values[0])
        && values.windows(2).all(|pair| pair[1] == pair[0] + 1.0)
}

fn doubtful_stem(label: &str) -> Option<&str> {
    DOUBTFUL_MARKS.iter().find_map(|mark| label.strip_prefix(mark)).map(|stem| stem.trim_start_matches([' ', '_']))
}

/// The column whose error bars are at `index`, and whether the name alone settles it.
fn error_bar_owner(
    table: &Table,
    candidates: &[Candidate],
    index: usize,
    all_have_twins: bool,
) -> Option<(usize, bool)> {
    let label = candidates[index].label.as_str();
    let previous = (0..index).rfind(|&other| table.roles[other] == Role::Quantity);
    let named = |stem: &[&str]| {
        let is_called = |&other: &usize| other != index && words(&candidates[other].label) == stem;
        if stem.is_empty() {
            previous
        } else {
            previous.filter(is_called).or_else(|| (0..candidates.len()).find(is_called))
        }
    };
    let owner_by = |marks: &str| {
        let is_mark = |word: &str| is_among(word, marks) || (word.len() > 2 && is_among(&word.to_lowercase(), marks));
        let all = words(label);
        let stem: Vec<_> = all.iter().copied().filter(|word| !is_mark(word)).collect();
        if stem.len() < all.len() {
            let sideless: Vec<_> = stem.iter().copied().filter(|word| !is_among(&word.to_lowercase(), SIDES)).collect();
            // A column called just `s`, `u`, `e` or `sigma` is a quantity in its own right.
            let is_alone = sideless.is_empty() && marks == LIKELY_MARKS;
            return if is_alone { None } else { named(&stem).or_else(|| named(&sideless)) };
        }
        let joined = marks.split_whitespace().filter(|mark| mark.len() > 1);
        let mut stems = joined.filter_map(|mark| label.strip_prefix(mark).or_else(|| label.strip_suffix(mark)));
        stems.find_map(|stem| named(&words(stem)).filter(|_| !stem.is_empty()))
    };
    let bars = &table.columns[index];
    let fits = |&owner: &usize| {
        table.roles[owner] == Role::Quantity && can_measure_error(&bars.unit, &table.columns[owner].unit)
    };
    let has_both_signs = || bars.range().0 < 0.0 && bars.range().1 > 0.0;
    if let Some(owner) = owner_by(SURE_MARKS).filter(fits).filter(|_| !has_both_signs()) {
        return Some((owner, words(label).len() > 1));
    }
    // A table needs an input and a target before anything else.
    let is_small = |&owner: &usize| candidates.len() > 2 && is_small_beside(bars, &table.columns[owner]);
    let twin = previous.filter(|&owner| doubtful_stem(label) == Some(&candidates[owner].label));
    let twin = twin.filter(|_| all_have_twins || looks_estimated(bars));
    owner_by(LIKELY_MARKS).or(twin).filter(fits).filter(is_small).map(|owner| (owner, false))
}

fn can_measure_error(bars: &Unit, quantity: &Unit) -> bool {
    bars.reading == Reading::Unknown || bars.dimension == quantity.dimension || bars.text == "%"
}

fn is_small_beside(bars: &Column, quantity: &Column) -> bool {
    let is_relative = bars.unit.text == "%" && quantity.unit.text != "%";
    let scale = if bars.unit.reading == Reading::Unknown { 1.0 } else { bars.unit.scale / quantity.unit.scale };
    let total =
        |column: &Column| column.values.iter().filter(|value| !value.is_nan()).map(|value| value.abs()).sum::<f64>();
    bars.range().0 >= 0.0 && (is_relative || total(bars) * scale < LARGEST_LIKELY_SHARE * total(quantity))
}

/// An estimated error is typed to a digit or two and repeats itself; a measured difference does neither.
fn looks_estimated(bars: &Column) -> bool {
    let mut distinct = rustc_hash::FxHashSet::default();
    let few = bars.values.iter().all(|value| !distinct.insert(value.to_bits()) || distinct.len() <= 2);
    few && bars.values.len() > 3
        && bars.rounding.relative.max(f64::from(bars.unit.offset != 0.0)) > 5e-3
        && bars.range().1 * bars.unit.scale <= 50.0 * bars.rounding.absolute
}
