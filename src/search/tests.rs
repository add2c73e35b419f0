//! Properties of random laws: no step between a scan and the page may change a law's values.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::problem::Problem;
use crate::data::{Column, Sample};
use crate::evidence::Prior;
use crate::formula::{Expr, Function};
use crate::groups::{HALF, Monomial, ONE};
use crate::law::{Factor, Rows, Shape, Tape, Term, write};
use crate::run::{Random, random};
use crate::units::Unit;

const ROWS: usize = 16;
const CASES: u64 = 1500;

/// Two lengths of different scales, a time, and a pure number of either sign.
fn sample(random: &mut Random) -> Sample {
    let mut column = |name: &str, unit: &str, low: f64, high: f64| {
        Column::new(name, Unit::parse(unit).unwrap(), (0..ROWS).map(|_| random.random_range(low..high)).collect())
    };
    let inputs = vec![
        column("a", "m", 1.0, 3.0),
        column("b", "m", 4.0, 9.0),
        column("t", "ms", 1.0, 4.0),
        column("n", "1", -2.0, 2.0),
    ];
    Sample { inputs, target: column("y", "km", 1.0, 2.0) }
}

fn term(random: &mut Random, depth: usize) -> Term {
    let mut monomial = Monomial::EMPTY;
    for variable in 0..4 {
        monomial[variable] = *[0, 0, 0, 0, 0, ONE, -ONE, 2 * ONE, HALF, ONE / 3].choose(random).unwrap();
    }
    // Variables go by size, so this is the one that changes sign, and has no square root.
    monomial[1] *= if monomial[1] == HALF { 2 } else { 1 };
    let factors = (0..random.random_range(0..=depth)).map(|_| factor(random, depth - 1)).collect();
    Term::new(random.random_range(0.3..2.0) * if random.random_bool(0.25) { -1.0 } else { 1.0 }, monomial, factors)
}

fn factor(random: &mut Random, depth: usize) -> Factor {
    use Function::{Abs, Atan, Cos, Exp, Expm1, Log, Sin, Tanh};
    let power = *[ONE, ONE, -ONE, 2 * ONE, HALF, -HALF].choose(random).unwrap();
    match random.random_range(0..8) {
        0 => Factor { shape: Shape::Fitted(0.687), power: ONE, terms: vec![term(random, 0)] },
        1 | 2 => {
            let function = *[Abs, Atan, Cos, Exp, Expm1, Log, Sin, Tanh].choose(random).unwrap();
            Factor::call(function, term(random, depth)).raised_to(power)
        }
        _ => Factor::sum((0..random.random_range(2..4)).map(|_| term(random, depth)).collect()).raised_to(power),
    }
}

/// `None` unless the law is real, and of a moderate size, on every row.
fn values(law: &Term, rows: &Rows) -> Option<Vec<f64>> {
    let mut tape = Tape::new(law, rows);
    tape.forward(None);
    let is_moderate = (0..tape.nodes.len()).flat_map(|node| tape.value(node)).all(|x| (1e-4..1e4).contains(&x.abs()));
    (tape.is_real() && is_moderate).then(|| tape.output().to_vec())
}

fn agree(a: &[f64], b: &[f64], tolerance: f64) -> bool {
    a.iter().zip(b).all(|(a, b)| (a - b).abs() <= tolerance * (1.0 + a.abs()))
}

#[test]
fn a_law_keeps_its_values_when_tidied_arranged_written_and_parsed() {
    let sample = sample(&mut random(0, 0));
    let problem = Problem::new(&sample).unwrap();
    let (prior, rows) = (Prior::new(problem.space.clone()), problem.measurements(ROWS).rows);
    let names: Vec<String> = problem.columns.iter().map(|column| column.name.clone()).collect();
    let mut tested = 0;
    for case in 0..10 * CASES {
        let law = term(&mut random(1, case), 2);
        let Some((before, tidy)) = values(&law, &rows).zip(law.clone().canonical(&problem.space)) else { continue };
        let (arranged, ..) = prior.arrange(tidy.clone());
        let Some(after) = values(&arranged, &rows) else { continue };
        // Tidying merges factors whose constants nearly agree, and takes `√(n²)` for `n`. The fit comes after it.
        let may_move = tidy.size() < law.size() || law.terms().iter().any(|term| term.monomial[1] != 0);
        assert!(may_move || agree(&before, &Tape::evaluate(&tidy, &rows), 1e-7), "{law:?}");
        assert!(agree(&Tape::evaluate(&tidy, &rows), &after, 1e-7), "{tidy:?}");

        let (formula, constants) = write(&arranged, &problem.space, &names);
        let number = |name: &str| constants.iter().find(|k| k.name == name).map(|k| Expr::Number(k.value));
        let parsed: Expr = formula.to_string().parse().unwrap();
        let in_si =
            parsed.substitute(number).evaluate(ROWS, |name| sample.column(name).map(|c| &c.values[..])).unwrap();
        let scaled: Vec<f64> = problem.order.iter().map(|&row| in_si[row] / problem.scale(4)).collect();
        assert!(agree(&after, &scaled, 1e-7), "{formula} from {arranged:?}");
        tested += 1;
    }
    assert!(tested > CASES);
}

#[test]
fn the_tape_has_the_slopes_that_finite_differences_give() {
    const STEP: f64 = 1e-7;
    let sample = sample(&mut random(0, 0));
    let rows = Problem::new(&sample).unwrap().measurements(ROWS).rows;
    let laws = (0..CASES).map(|case| term(&mut random(2, case), 2)).filter(|law| values(law, &rows).is_some());
    let (mut tested, mut agreeing) = (0, 0);
    for law in laws {
        let mut tape = Tape::new(&law, &rows);
        tape.forward(None);
        tape.backward(&[1.0; ROWS]);
        for (index, &node) in tape.terms.iter().enumerate() {
            let moved = |by: f64| Tape::evaluate(&law.edited(index, |term| term.coefficient *= by.exp()), &rows);
            let differences: Vec<f64> =
                moved(STEP).iter().zip(moved(-STEP)).map(|(a, b)| (a - b) / (2.0 * STEP)).collect();
            tested += 1;
            agreeing += usize::from(agree(tape.slope(node), &differences, 1e-4));
        }
    }
    assert!(tested > 1000 && agreeing == tested, "{agreeing} of {tested}");
}
