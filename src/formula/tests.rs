use proptest::prelude::*;

use super::*;
use crate::units::Dimension;

fn parse(text: &str) -> Expr {
    text.parse().unwrap()
}

fn value(expr: &Expr, x: f64, y: f64) -> f64 {
    let (x, y) = ([x], [y]);
    expr.evaluate(1, |name| Some(if name == "x" { &x } else { &y })).unwrap()[0]
}

#[test]
fn prints_as_a_person_writes() {
    for (python, text) in [
        ("k1*a**(3/2)", "k1 · a^(3/2)"),
        ("(m1 - m2)/(m1 + m2)", "(m1 − m2)/(m1 + m2)"),
        ("2*pi*sqrt(L/g)", "2π·√(L/g)"),
        ("q/(4*pi*(x2 - x1)**2)", "q/(4π·(x2 − x1)²)"),
        ("-a/expm1(x) + log1p(-y)", "−a/(exp(x) − 1) + log(1 − y)"),
        ("1/sqrt(1 - v**2/c**2)", "1/√(1 − v²/c²)"),
        ("m*v**2/2 - 1.5e-10*x**(-0.25)", "m·v²/2 − 1.5e-10·x^(−0.25)"),
    ] {
        assert_eq!(parse(python).print(&Python), python);
        assert_eq!(parse(python).to_string(), text);
    }
}

#[test]
fn follows_pythons_precedence() {
    for (text, expected) in [
        ("-x**2", -9.0),
        ("2^-x", 0.125),
        ("2**x**2", 512.0),
        ("x/y/2", 0.75),
        ("x - -y", 5.0),
        ("x⁻² · 9", 1.0),
        ("log10(1e3) + ln(1)", 3.0),
        ("(-8)^(1/3) + cbrt(-8) + (-32)**(3/5) + (-32)^(2/5)", -8.0),
    ] {
        assert!((value(&parse(text), 3.0, 2.0) - expected).abs() < 1e-14, "{text}");
    }
}

#[test]
fn errors_point_at_the_fault() {
    let error = |text: &str| Parsed::new(text).unwrap_err().to_string();
    assert!(error("F = c*(v + 1").ends_with("  F = c*(v + 1\n        ^ this bracket is never closed"));
    assert!(error("ρ·erf(x)").contains("\n    ^^^ unknown function"));
    assert!(error("2 x").contains("expected an operator"));
    assert!(error("1/2π").contains("Add brackets"));
    assert!(error(&"(".repeat(500)).contains("nested more than"));
    assert!(error(&"x+".repeat(5000)).contains("longer than"));
}

#[test]
fn odd_roots_are_spelled_out_only_where_needed() {
    let real = parse("x^(2/3)*x^(3/5)*y^(3/5)").with_real_roots(|base| *base == Expr::name("x"));
    assert_eq!(real.print(&Python), "cbrt(x)**2*sign(x)*abs(x)**(3/5)*y**(3/5)");
}

#[test]
fn dimensions_follow_the_formula() {
    let dimension =
        |text: &str| parse(text).dimension(|name| Some(Dimension::base(if name == "t" { "s" } else { "m" })));
    assert_eq!(dimension("abs(x - y)^0.5*sqrt(x)/t*exp(x/y)"), Ok(&Dimension::base("m") / &Dimension::base("s")));
    assert_eq!(dimension("x + t").unwrap_err().to_string(), "`t` is in s, but it is added to `x`, which is in m");
    assert!(dimension("sin(t)").is_err() && dimension("x^(x/y)").is_err());
    assert!(dimension("((x^9999999)^9999999)^9999999").is_err());
}

#[test]
fn long_columns_are_evaluated_row_by_row() {
    let x: Vec<f64> = (0..40_001).map(f64::from).collect();
    let program = Program::compile(&[parse("k*x^(3/2) + 1"), parse("k")], &["x"], &["k"]).unwrap();
    let outputs = program.evaluate(&[&x], &[2.0], x.len());
    assert!(outputs[0].iter().zip(&x).all(|(y, x)| (y / (2.0 * x.powf(1.5) + 1.0) - 1.0).abs() < 1e-14));
    assert!(outputs[1].iter().all(|&k| k == 2.0));
}

fn expressions() -> impl Strategy<Value = Expr> {
    let fraction = || (-6i64..7, 1i64..6).prop_map(|(p, q)| Expr::ratio(if p == 0 { 7 } else { p }, q));
    let leaf = prop_oneof![
        (-3.0..3.0).prop_map(Expr::Number),
        fraction(),
        Just(Expr::Pi),
        Just(Expr::name("x")),
        Just(Expr::name("y")),
    ];
    leaf.prop_recursive(3, 16, 3, move |inner| {
        let positive = |base| Expr::call(Function::Cosh, base);
        prop_oneof![
            prop::collection::vec(inner.clone(), 2..4).prop_map(Expr::Sum),
            prop::collection::vec(inner.clone(), 2..4).prop_map(Expr::Product),
            (inner.clone(), fraction()).prop_map(|(base, power)| base.pow(power)),
            (inner.clone(), inner.clone()).prop_map(move |(base, power)| positive(base).pow(power)),
            (prop::sample::select(&Function::ALL), inner).prop_map(|(function, x)| Expr::call(function, x)),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn printed_formulas_parse_back(expr in expressions(), x in -2.0..2.0, y in 0.1..2.0) {
        let expected = value(&expr, x, y);
        for text in [expr.print(&Python), expr.to_string(), expr.with_real_roots(|_| true).print(&Python)] {
            let found = value(&parse(&text), x, y);
            let agrees = (found - expected).abs() <= 1e-7 * (1.0 + expected.abs());
            prop_assert!(agrees || !expected.is_finite(), "{text}: {found} for {expected}");
        }
    }

    #[test]
    fn derivatives_match_differences(expr in expressions(), x in -2.0..2.0, y in 0.1..2.0) {
        let difference = |step: f64| (value(&expr, x + step, y) - value(&expr, x - step, y)) / (2.0 * step);
        let (expected, found) = (difference(1e-6), value(&expr.derivative("x"), x, y));
        let tolerance = 1e-5 * (1.0 + expected.abs() + value(&expr, x, y).abs());
        if (difference(1e-5) - expected).abs() < tolerance && value(&expr, x, y).is_finite() && !found.is_nan() {
            prop_assert!((found - expected).abs() < tolerance, "{expr}: {found} for {expected}");
        }
    }

    #[test]
    fn no_text_panics(text in "[-+*/^()=x0-9.eπ√²⁻· ]{0,24}") {
        if let Ok(parsed) = Parsed::new(&text) {
            let printed = parsed.expr.derivative("x").print(&Python);
            prop_assert!(printed.parse::<Expr>().is_ok(), "{printed}");
            let _ = parsed.expr.dimension(|_| Some(Dimension::base("m")));
        }
    }
}
