use proptest::prelude::*;

use super::*;

const BASES: [&str; 6] = ["kg", "m", "s", "A", "K", "mol"];

fn unit(text: &str) -> Unit {
    Unit::parse(text).unwrap_or_else(|error| panic!("{text}: {error}"))
}

/// The values in `spellings.tsv` were computed with pint.
#[test]
fn real_spellings_have_their_values() {
    for line in include_str!("spellings.tsv").lines().skip(1) {
        let cells: Vec<_> = line.split('\t').collect();
        let (unit, numbers) = (unit(cells[0]), cells[1..].iter().map(|cell| cell.parse::<f64>().unwrap()));
        let numbers: Vec<_> = numbers.collect();
        assert!((unit.to_si(100.0) / numbers[0] - 1.0).abs() < 1e-6, "{line}: {unit:?}");
        let halves = numbers[1..].iter().map(|exponent| Rational::new((2.0 * exponent) as i64, 2));
        assert_eq!(unit.dimension, BASES.into_iter().zip(halves).collect(), "{line}");
    }
}

#[test]
fn spellings_agree() {
    let pairs = "W/mK = W/(m K); mK = 1e-3 K; ms^-2 = m/s^2; kg ms^-2 = N; cm ms^-2 = 1e4 m/s^2; g ms^-1 = kg/s; kgms^-1 = kg m/s; Nm^-2 = Pa; J/kgK = J/(kg K); mPas = cP; \
        N-m = J; J/g°C = J/(g K); J/(kg C) = J/(kg K); Kg = kg; KHz = kHz; kms^-1 = km/s; nV/√Hz = nV/Hz^(1/2); \
        m^1/2 = m^0.5; mol/L ×10^-3 = mM; x10^3 kg = t; 10-3 m = mm; 1e-3m = mm; g/100 mL = 10 g/L; /s = 1/s; \
        metres per second = m/s; Milliseconds = ms; kilometers/hour = km/h; m s^{-1} = m/s; $\\mu$m = µm; sec. = s; \
        cmH2O = 98.0665 Pa; erg / (cm2 s) = mW/m^2; 10⁻³ m = mm; mm Hg = mmHg; °C/min = K/min; 1/°F = 1.8/K; kΩ·cm = 10 ohm m";
    for (typed, plain) in pairs.split("; ").map(|pair| pair.split_once(" = ").unwrap()) {
        let (found, expected) = (unit(typed), unit(plain));
        assert_eq!((&found.dimension, found.offset), (&expected.dimension, expected.offset), "{typed}");
        assert!((found.scale / expected.scale - 1.0).abs() < 1e-14, "{typed}");
    }
    assert_eq!(unit("g/cm^3").scale, 1000.0);
}

#[test]
fn every_listed_spelling_parses_or_names_its_meanings() {
    let lines = include_str!("units.txt").lines().filter(|line| !line.starts_with('#'));
    let mut seen = std::collections::HashSet::new();
    for (names, definition) in lines.filter_map(|line| line.split_once(" = ")) {
        for name in names.split(", ").map(|name| name.trim_end_matches('*')) {
            assert!(seen.insert(name), "{name} stands twice");
            assert_eq!(Unit::parse(name).is_ok(), !definition.starts_with("either"), "{name}");
        }
    }
    assert_eq!(natural_constant("k_B").unwrap().value, 1.380649e-23);
}

#[test]
fn faults_name_their_cure() {
    let message = |text: &str| Unit::parse(text).unwrap_err().to_string();
    assert_eq!(message("kgg"), "unknown unit `kgg`: did you mean `kg`?");
    assert!(message("ton").contains("`short_ton`") && message("gal/min").contains("`gal_US`"));
    assert!(message("kg ms^-1").contains("`kg m/s`") && message("W/m^2 K^-1").contains("brackets"));
    assert!(message(&"(".repeat(200)).contains("nested") && message("((m^999)^999)^999").contains("too large"));
    assert!(
        message("0 m").contains("zero") && message("m^(1/0)").contains("zero") && message("kdB").contains("unknown")
    );
}

#[test]
fn units_record_what_they_count() {
    assert_eq!((unit("rpm").cycles, unit("deg/s").radians, unit("1/s").cycles), (1.into(), 1.into(), 0.into()));
    assert_eq!((unit("°C").reading, unit("°C/s").reading), (Reading::Absolute, Reading::Linear));
    assert_eq!((unit("mag/arcsec^2").scale, unit("pH").reading), (1.0, Reading::Logarithm));
    assert_eq!(unit("counts/s").dimension.to_string(), "counts/s");
}

#[test]
fn dimensions_print_as_people_write_them() {
    let usual = "s/m^(3/2); J/(kg K); m/s^2; m^2/s^2; N/m; Pa s; W/(m K); W/(m^2 K^4); m^3/(kg s^2); J s; 1; 1/s; kg/m^3; \
        V/m; F/m; ohm m; C; J/(mol K); N; kg m^2; kg/s; m/[x]; A/m^2; 1/Pa; J/K; K/W; C/mol";
    for text in usual.split("; ") {
        assert_eq!(unit(text).dimension.to_string(), text);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_printed_dimension_parses_back(exponents in prop::collection::vec((-4..5i64, 1..3i64, any::<bool>()), 9)) {
        let exponents = exponents.iter().map(|&(above, below, used)| Rational::new(above * i64::from(used), below));
        let dimension: Dimension = BASES.into_iter().chain(["a.u.", "[x]", "dB"]).zip(exponents).collect();
        let parsed = unit(&dimension.to_string());
        prop_assert_eq!((parsed.dimension, parsed.scale, parsed.offset), (dimension, 1.0, 0.0));
    }

    #[test]
    fn no_text_makes_the_parser_panic(
        text in r"(m|kg|s|°C|Hz|dB|µ|x|e|10|999|0|[-+*/^(){}\[\]. √²⁻·]|sqrt|per |\PC){0,24}",
    ) {
        if let Ok(unit) = Unit::parse(&text) {
            prop_assert!(unit.scale.is_normal() && unit.scale > 0.0 && unit.offset.is_finite());
        }
    }
}
