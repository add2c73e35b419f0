//! What a column's name suggests that it measures. This only ever helps to read a unit that is written there.

/// An SI unit, and the words for what it measures.
const QUANTITIES: [(&str, &str); 16] = [
    ("m/s^2", "acceleration accel acc beschleunigung ax ay az"),
    ("m/s", "speed velocity vel geschwindigkeit"),
    ("K", "temperature temp temperatur température temperatura tmax tmin"),
    ("s", "time period duration lifetime delay zeit periode dauer temps tiempo"),
    (
        "m",
        "length distance height width depth radius diameter position displacement thickness wavelength extension altitude elevation länge strecke dicke",
    ),
    ("kg", "mass weight masse"),
    ("N", "force load weight tension thrust drag lift kraft"),
    ("V", "voltage potential emf spannung"),
    ("A", "current strom stromstärke"),
    ("W", "power leistung"),
    ("J", "energy work heat torque moment energie"),
    ("Pa", "pressure stress druck"),
    ("m^3", "volume vol volumen"),
    ("kg/m^3", "density dichte"),
    ("T", "field"),
    ("C", "charge ladung"),
];

/// The SI units of what the words of `label` measure.
pub(super) fn suggested_by(label: &str) -> impl Iterator<Item = &'static str> {
    let label = label.to_lowercase();
    let is_named = move |words: &str| {
        label.split(|letter: char| !letter.is_alphabetic()).any(|word| words.split(' ').any(|known| known == word))
    };
    QUANTITIES.iter().filter(move |(_, words)| is_named(words)).map(|&(unit, _)| unit)
}

/// As [`suggested_by`], but the first only, and knowing the customary symbols too.
pub(super) fn named_by(label: &str) -> Option<&'static str> {
    let stem = label.split(|letter: char| letter == '_' || letter == ' ' || letter.is_ascii_digit()).next()?;
    let by_symbol = match stem {
        "a" | "g" | "gFx" | "gFy" | "gFz" => Some("m/s^2"),
        "T" | "t" | "dT" | "ΔT" | "θ" | "theta" | "Tin" | "Tout" | "Tc" | "Th" | "Ts" | "Ta" | "Tw" | "PTemp" => {
            Some("K")
        }
        _ => None,
    };
    suggested_by(label).next().or(by_symbol)
}
