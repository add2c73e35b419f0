//! The controlled study, and the plain monomial search on a table.

use similitude::{Control, FitOptions, OwnLaw, Rational, Stop, Study, StudyOptions, Table, fit, study};

fn run(options: StudyOptions) -> similitude::Result<Study> {
    study(&options, &Control::default())
}

fn own(law: &str, inputs: &[&str]) -> similitude::Result<Study> {
    let law = OwnLaw { law: law.into(), inputs: inputs.iter().map(|&input| input.into()).collect() };
    run(StudyOptions { law: Some(law), noise: Some(vec![0.1]), ..StudyOptions::default() })
}

#[test]
fn dimensions_help_on_physical_laws_and_not_on_the_control() {
    for seed in 0..3 {
        let benchmarks = run(StudyOptions { seed, ..StudyOptions::default() }).unwrap().benchmarks;
        let counts: Vec<_> =
            benchmarks.iter().map(|b| (&*b.name, b.candidates_raw, b.candidates_dimensional)).collect();
        assert_eq!(counts, [("drag", 4096, 2), ("pendulum", 512, 1), ("diffusion", 512, 1), ("control", 512, 512)]);
        for physical in &benchmarks[..3] {
            assert!(physical.recovery_dimensional >= 0.99 && physical.recovery_raw < 0.95);
            assert!(physical.unit_shift_raw.unwrap() > 10.0 * physical.unit_shift_dimensional);
            assert!((physical.unit_shift_dimensional - physical.dimensional.held_out_error).abs() < 1e-12);
            assert!(physical.genealogy.survivors.is_sorted_by(|before, after| before >= after));
        }
        assert_eq!(benchmarks[3].conditions.len(), 16);
        assert!(benchmarks[3].conditions.iter().all(|result| result.raw == result.dimensional));
    }
}

#[test]
fn the_files_are_the_same_on_any_number_of_threads() {
    let files = [1, 3].map(|threads| {
        let folder = tempfile::tempdir().unwrap();
        run(StudyOptions { threads: Some(threads), ..StudyOptions::default() }).unwrap().save(folder.path()).unwrap();
        ["recovery.svg", "collapse.svg", "genealogy.svg", "conditions.csv", "drag-winners.csv", "drag-draws.csv"]
            .map(|name| std::fs::read_to_string(folder.path().join(name)).unwrap())
    });
    assert!(files[0] == files[1]);
    assert!(files[0].iter().all(|file| !file.contains("NaN")));
}

#[test]
fn a_users_law_gets_its_rivals_and_the_rows_it_needs() {
    let inputs = ["rho = 0.4..1.3 g/L", "A = 100..5000 cm^2", "v = 18..216 km/h", "g = 9.81 m/s^2"];
    let drag = &own("F = 0.5*rho*A*v^2", &inputs).unwrap().benchmarks[0];
    let [rival] = &drag.rivals[..] else { panic!("{:?}", drag.rivals) };
    // v²/(g·√A) over these ranges.
    assert!((rival.span / (144.0 * 50f64.sqrt()) - 1.0).abs() < 1e-9);
    assert_eq!(rival.settings[0][..3], [None, Some(5000.0), Some(18.0)]);
    assert!(drag.rows_needed[0].dimensional.unwrap() < drag.rows_needed[0].raw.unwrap());

    // No number of rows shows the exponent of an input that never varies.
    let pendulum = &own("T = 2*pi*sqrt(L/g)", &["L = 20..200 cm", "g = 9.81 m/s^2"]).unwrap().benchmarks[0];
    assert_eq!((pendulum.recovery_raw, pendulum.recovery_dimensional), (0.0, 1.0));
    assert_eq!(own("L = V^(1/3)", &["V = 1..100 L"]).unwrap().benchmarks[0].candidates_raw, 9);
    assert_eq!(own("V = L^3", &["L = 1..2 m"]).unwrap().benchmarks[0].candidates_raw, 11, "−3/2 to 7/2");
}

#[test]
fn a_law_that_cannot_be_studied_is_refused_with_the_cause() {
    for (law, inputs, cause) in [
        ("y = a + a^2", &["a = 1..2"][..], "needs a power law"),
        ("y = a - a", &["a = 1..2"], "needs a power law"),
        ("y = a*b", &["a = 1..2"], "`b`, which has no range"),
        ("a^2", &["a = 1..2"], "target"),
        ("y = a", &["a = 2..1"], "low end first"),
        ("y = a", &["a = -1..1"], "positive"),
        ("y = a", &["a = 1 m..2 m"], "unit after the range"),
        ("y = a", &["a = 1..2 kgg"], "kgg"),
        ("y = a", &["a = 1..2", "a = 3"], "two quantities"),
        ("y = a^40", &["a = 1..1e9"], "too extreme"),
        ("y = a^0.687", &["a = 1..2"], "simple fraction"),
        ("y = 2", &[], "at least one input"),
    ] {
        let refusal = own(law, inputs).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{law}: {refusal}");
    }
}

#[test]
fn the_monomial_search_needs_dimensions_to_see_a_constant_column() {
    let lengths: Vec<f64> = (1..=12).map(|k| 15.0 * f64::from(k)).collect();
    let periods = lengths.iter().map(|cm| std::f64::consts::TAU * (cm / 981.0).sqrt()).collect();
    let table = Table::from_headers(
        [("L [cm]", lengths), ("g [m/s^2]", vec![9.81; 12]), ("T [s]", periods)],
        &Default::default(),
    )
    .unwrap();
    let search = |options| fit(&table, &FitOptions { monomial: true, ..options }, &Control::default());

    let dimensional = search(FitOptions::default()).unwrap();
    assert_eq!((dimensional.stop, &*dimensional.best().formula), (Stop::Enumerated(1), "k1*sqrt(L)/sqrt(g)"));
    assert!((dimensional.best().constants[0].value - std::f64::consts::TAU).abs() < 1e-12);
    let raw = search(FitOptions { ignore_units: true, ..FitOptions::default() }).unwrap();
    assert_eq!((raw.stop, &*raw.best().formula), (Stop::Enumerated(64), "k1*sqrt(L)"));
    let whole = Some([-1, 0, 1].map(Rational::from_integer).to_vec());
    assert!(
        search(FitOptions { exponents: whole, ..FitOptions::default() })
            .unwrap_err()
            .to_string()
            .contains("no monomial")
    );
}
