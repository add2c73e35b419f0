//! Outlines of laws with one term left open. Solving an outline for that term turns `y = a + T` or
//! `y = asin(T)` into a new target, in which the scans can see what the outline hid.

use crate::data::range;
use crate::evidence::{Lens, Prior, median};
use crate::formula::Function;
use crate::groups::{Exponent, HALF, Monomial, ONE, cheapest};
use crate::law::{Factor, Simple, Term};

/// A law whose last term is open.
#[derive(Debug)]
pub(crate) struct Outline {
    pub law: Term,
    /// Whether the open term is likely to need no hidden constant.
    pub coherent: bool,
}

/// The cheapest monomials with the target's dimension, each with the coefficient 1 in SI.
fn plain_terms(prior: &Prior, count: usize) -> Vec<Term> {
    const CHOICES: [Exponent; 5] = [0, ONE, -ONE, 2 * ONE, -2 * ONE];
    let space = &prior.space;
    let listed = |origin| cheapest(&space.lattice.coherent, origin, &CHOICES, |_, e| prior.step(e), count);
    let term =
        |(monomial, _): (Monomial, f32)| Term::new(space.scale(&(monomial - space.target())), monomial, Vec::new());
    space.lattice.of_target.iter().flat_map(listed).map(term).collect()
}

/// The target's least, middle and greatest value.
fn extent(lens: &Lens) -> [f64; 3] {
    let target = &lens.target[..lens.rows.count];
    let (low, high) = range(target);
    [low, median(target.to_vec()), high]
}

/// `y = offset + T`, for a simple term or a level near the target's range.
pub(crate) fn offsets(prior: &Prior, lens: &Lens) -> Vec<Outline> {
    const MONOMIALS: usize = 6;
    const PAIRED: usize = 4;
    let multiples =
        |term: Term| [1.0, -1.0, 0.5, -0.5].map(|number| term.clone().with_coefficient(number * term.coefficient));
    let plain = plain_terms(prior, MONOMIALS);
    let mut offsets: Vec<(Term, bool)> = plain.iter().cloned().flat_map(multiples).map(|term| (term, true)).collect();
    // The root of a quadratic starts from the mean of two terms.
    for (k, first) in plain.iter().enumerate().take(PAIRED) {
        let exact = |term: &Term| Term { exact: Some(Simple::ONE), ..term.clone() };
        let mean = |second| (Term::sum(vec![exact(first), exact(second)]).with_coefficient(0.5), true);
        offsets.extend(plain[..k].iter().map(mean));
    }
    let [low, middle, high] = extent(lens);
    let outside =
        [0.03, 0.3].into_iter().flat_map(|margin| [low - margin * (middle - low), high + margin * (high - middle)]);
    offsets.extend(outside.chain([0.5 * (low + high)]).map(|level| (Term::constant(level), false)));
    let outline = |(offset, coherent): (Term, bool)| {
        let open = Term::new(1.0, offset.lead(), Vec::new());
        Outline { law: Term::sum(vec![Term { exact: Some(Simple::ONE), ..offset }, open]), coherent }
    };
    offsets.into_iter().map(outline).collect()
}

/// `y = amplitude · f(T)`, for a simple term or the target's greatest value.
pub(crate) fn wrappers(prior: &Prior, lens: &Lens) -> Vec<Outline> {
    use Function::{Acos, Asin, Atan, Exp, Expm1, Log, Tanh};
    const MONOMIALS: usize = 2;
    const HEADROOM: f64 = 1.03;
    let open = || Term::constant(0.5);
    let one_plus = |term: Term| Factor::sum(vec![Term::constant(1.0), term]);
    let call = |function: Function| Factor::call(function, open());
    let logistic =
        one_plus(Term { exact: Some(Simple::ONE), ..Term::new(1.0, Monomial::EMPTY, vec![call(Exp)]) }).raised_to(-ONE);
    let bounded =
        [call(Exp), call(Tanh), logistic, one_plus(open()).raised_to(-ONE), one_plus(open()).raised_to(-HALF)];
    let others = [call(Expm1), call(Log), call(Asin), call(Acos), call(Atan), one_plus(open()).raised_to(HALF)];
    let outline = |amplitude: &Term, factor: &Factor, coherent: bool| Outline {
        law: Term { factors: vec![factor.clone()], ..amplitude.clone() },
        coherent,
    };
    let mut outlines = Vec::new();
    for amplitude in plain_terms(prior, MONOMIALS) {
        let charts = [true, false].into_iter();
        outlines.extend(
            charts
                .flat_map(|coherent| bounded.iter().chain(&others).map(move |f| (f, coherent)))
                .map(|(f, c)| outline(&amplitude, f, c)),
        );
    }
    let ceiling = Term::constant(HEADROOM * extent(lens)[2]);
    outlines.extend(bounded.iter().map(|factor| outline(&ceiling, factor, false)));
    outlines
}
