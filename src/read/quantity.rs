//! What a column's name suggests that it measures. This only ever helps to read a unit that is written there.

/// An SI unit, the customary symbols for what it measures that are also units, and the words for that.
const QUANTITIES: [(&str, &str, &str); 18] = [
    ("m/s^2", "a", "acceleration accel acc beschleunigung ax ay az"),
    ("m/s", "uVc", "speed velocity vel geschwindigkeit"),
    ("K", "Tt", "temperature temp temperatur température temperatura tmax tmin"),
    ("s", "tT", "time period duration lifetime delay zeit periode dauer temps tiempo"),
    (
        "m",
        "LldhHyab",
        "length distance height width depth radius diameter position displacement thickness wavelength extension altitude elevation länge strecke dicke",
    ),
    ("kg", "mM", "mass weight masse"),
    ("N", "FTWPL", "force load weight tension thrust drag lift kraft"),
    ("V", "eu", "voltage potential emf spannung"),
    ("A", "", "current strom stromstärke"),
    ("W", "P", "power leistung"),
    ("J", "WTu", "energy work heat torque moment energie"),
    ("Pa", "P", "pressure stress druck"),
    ("m^3", "V", "volume vol volumen"),
    ("kg/m^3", "d", "density dichte"),
    ("T", "H", "field"),
    ("C", "", "charge ladung"),
    ("m^2", "AS", "area fläche"),
    ("1/s", "F", "frequency freq"),
];

fn named(label: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let label = label.to_lowercase();
    let is_named = move |words: &str| {
        label.split(|letter: char| !letter.is_alphabetic()).any(|word| words.split(' ').any(|known| known == word))
    };
    QUANTITIES.iter().filter(move |(.., words)| is_named(words)).map(|&(unit, symbols, _)| (unit, symbols))
}

/// The SI units of what the words of `label` measure.
pub(super) fn suggested_by(label: &str) -> impl Iterator<Item = &'static str> {
    named(label).map(|(unit, _)| unit)
}

/// Whether `text` is the quantity's symbol, as in `Period (T)` and `Mass (m)`.
pub(super) fn is_symbol_of(label: &str, text: &str) -> bool {
    text.len() == 1 && named(label).any(|(_, symbols)| symbols.contains(text))
}

/// As [`suggested_by`], but the first only, and knowing the customary symbols too.
pub(super) fn named_by(label: &str) -> Option<&'static str> {
    let stem = label.split(|letter: char| letter == '_' || letter == ' ' || letter.is_ascii_digit()).next()?;
    let by_symbol = match stem {
        "a" | "g" | "gFx" | "gFy" | "gFz" => Some("m/s^2"),
        "v" | "u" | "c" | "V" | "U" | "vx" | "vy" | "vz" | "dv" | "Δv" => Some("m/s"),
        "T" | "t" | "dT" | "ΔT" | "θ" | "theta" | "Tin" | "Tout" | "Tc" | "Th" | "Ts" | "Ta" | "Tw" | "PTemp" => {
            Some("K")
        }
        _ => None,
    };
    suggested_by(label).next().or(by_symbol)
}
