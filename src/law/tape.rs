//! A law laid out flat for evaluation: values forward, derivatives backward.

use super::{Rows, Shape, Term};
use crate::formula::Function;
use crate::groups::{Exponent, ONE, is_odd, is_real_root, to_float};
use crate::kernels::{add_scaled, apply, log_abs, multiply_by_power, times_log_slope};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Term,
    Factor { function: Option<Function>, power: Exponent },
    Fitted,
}

/// A term or a factor. A parent comes before its children.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Node {
    pub kind: Kind,
    pub parent: usize,
    /// A term's coefficient, or a fitted exponent.
    pub number: f64,
}

/// Every node has three columns. An even root is taken of the magnitude; see [`Tape::is_real`].
#[derive(Debug)]
pub(crate) struct Tape {
    pub nodes: Vec<Node>,
    /// The node of each term.
    pub terms: Vec<usize>,
    rows: usize,
    /// A term's monomial, or a factor's argument.
    inner: Vec<f64>,
    values: Vec<f64>,
    /// The derivative of the output by the logarithm of a term, or by a factor's argument.
    slopes: Vec<f64>,
}

impl Tape {
    pub fn new(law: &Term, rows: &Rows) -> Self {
        let (mut count, len) = (0, rows.len());
        law.walk(&mut |term| count += 1 + term.factors.len());
        let (inner, values, slopes) = (vec![1.0; count * len], vec![0.0; count * len], vec![0.0; count * len]);
        let (nodes, terms) = (Vec::with_capacity(count), Vec::with_capacity(count));
        let mut tape = Self { nodes, terms, rows: len, inner, values, slopes };
        tape.record(law, 0, rows);
        tape
    }

    /// The values of a law on the rows.
    pub fn evaluate(law: &Term, rows: &Rows) -> Vec<f64> {
        let mut tape = Self::new(law, rows);
        tape.forward(None);
        tape.values.truncate(tape.rows);
        tape.values
    }

    fn record(&mut self, term: &Term, parent: usize, rows: &Rows) {
        let node = self.nodes.len();
        self.terms.push(node);
        self.nodes.push(Node { kind: Kind::Term, parent, number: term.coefficient });
        rows.multiply(&term.monomial, &mut self.inner[node * self.rows..][..self.rows]);
        for factor in &term.factors {
            let (kind, number) = match factor.shape {
                Shape::Sum => (Kind::Factor { function: None, power: factor.power }, 0.0),
                Shape::Call(function) => (Kind::Factor { function: Some(function), power: factor.power }, 0.0),
                Shape::Fitted(exponent) => (Kind::Fitted, exponent),
            };
            let parent = self.nodes.len();
            self.nodes.push(Node { kind, parent: node, number });
            factor.terms.iter().for_each(|inner| self.record(inner, parent, rows));
        }
    }

    /// Copies the tape's numbers into the law that it was made from.
    pub fn store(&self, law: &mut Term) {
        fn visit(term: &mut Term, numbers: &mut impl Iterator<Item = f64>) {
            term.coefficient = numbers.next().unwrap_or_default();
            for factor in &mut term.factors {
                if let (Some(number), Shape::Fitted(exponent)) = (numbers.next(), &mut factor.shape) {
                    *exponent = number;
                }
                factor.terms.iter_mut().for_each(|inner| visit(inner, numbers));
            }
        }
        visit(law, &mut self.nodes.iter().map(|node| node.number));
    }

    pub fn output(&self) -> &[f64] {
        self.value(0)
    }

    /// A term's value, or a factor's before its power.
    pub fn value(&self, node: usize) -> &[f64] {
        &self.values[node * self.rows..][..self.rows]
    }

    pub fn argument(&self, factor: usize) -> &[f64] {
        &self.inner[factor * self.rows..][..self.rows]
    }

    pub fn children(&self, node: usize) -> impl Iterator<Item = usize> {
        (node + 1..self.nodes.len()).filter(move |&child| self.nodes[child].parent == node)
    }

    pub fn is_inside(&self, mut node: usize, ancestor: usize) -> bool {
        while node > ancestor {
            node = self.nodes[node].parent;
        }
        node == ancestor
    }

    /// Evaluates every node. `forced` gives one term other values than its own.
    pub fn forward(&mut self, forced: Option<(usize, &[f64])>) {
        let rows = self.rows;
        for ((node, inner), values) in
            self.nodes.iter().zip(self.inner.chunks_exact_mut(rows)).zip(self.values.chunks_exact_mut(rows))
        {
            if node.kind == Kind::Term {
                values.iter_mut().zip(inner).for_each(|(value, monomial)| *value = node.number * *monomial);
            } else {
                inner.fill(0.0);
            }
        }
        for (index, node) in self.nodes.iter().enumerate().rev() {
            let (before, rest) = self.values.split_at_mut(index * rows);
            let (own, parent) = (&mut rest[..rows], node.parent * rows..(node.parent + 1) * rows);
            if node.kind == Kind::Term {
                if let Some((_, values)) = forced.filter(|forced| forced.0 == index) {
                    own.copy_from_slice(values);
                }
                if index > 0 {
                    add_scaled(1.0, own, &mut self.inner[parent]);
                }
                continue;
            }
            own.copy_from_slice(&self.inner[index * rows..][..rows]);
            if let Kind::Factor { function, power } = node.kind {
                function.inspect(|&function| apply(function, own));
                multiply_by_power(own, to_float(power), is_odd(power), &mut before[parent]);
            } else {
                multiply_by_power(own, node.number, false, &mut before[parent]);
            }
        }
    }

    /// After [`forward`](Self::forward), carries `seed`, a derivative by the output, down to every node.
    pub fn backward(&mut self, seed: &[f64]) {
        let rows = self.rows;
        for (index, node) in self.nodes.iter().enumerate() {
            let (before, rest) = self.slopes.split_at_mut(index * rows);
            let carried = if index == 0 { seed } else { &before[node.parent * rows..][..rows] };
            let (own, argument) = (&mut rest[..rows], &self.inner[index * rows..][..rows]);
            match node.kind {
                Kind::Term => {
                    let values = &self.values[index * rows..][..rows];
                    own.iter_mut()
                        .zip(carried)
                        .zip(values)
                        .for_each(|((slope, carried), value)| *slope = carried * value);
                }
                Kind::Factor { function, power } => times_log_slope(function, to_float(power), argument, carried, own),
                Kind::Fitted => times_log_slope(None, node.number, argument, carried, own),
            }
        }
    }

    pub fn slope(&self, node: usize) -> &[f64] {
        &self.slopes[node * self.rows..][..self.rows]
    }

    /// After [`backward`](Self::backward), the derivative by the logarithm of a node's number.
    pub fn sensitivity(&self, node: usize, out: &mut [f64]) {
        let Node { kind, parent, number } = self.nodes[node];
        if kind == Kind::Term {
            return out.copy_from_slice(self.slope(node));
        }
        out.copy_from_slice(self.argument(node));
        log_abs(out);
        out.iter_mut().zip(self.slope(parent)).for_each(|(log, slope)| *log *= number * slope);
    }

    /// Whether no even or empirical power met a negative base.
    pub fn is_real(&self) -> bool {
        (0..self.nodes.len()).all(|node| !self.needs_positive_base(node) || self.value(node).iter().all(|&x| x >= 0.0))
    }

    pub fn needs_positive_base(&self, node: usize) -> bool {
        match self.nodes[node].kind {
            Kind::Term => false,
            Kind::Factor { power, .. } => !is_real_root(power),
            Kind::Fitted => true,
        }
    }

    /// How many functions never leave the neighbourhood of zero, counting a near miss in part.
    pub fn unbent_functions(&self) -> f64 {
        const BEND: f64 = 1.5;
        let bends = |node: &usize| matches!(self.nodes[*node].kind, Kind::Factor { function: Some(f), .. } if !matches!(f, Function::Log | Function::Abs));
        let reach = |node: usize| self.argument(node).iter().fold(0.0, |most, x| x.abs().max(most));
        (0..self.nodes.len()).filter(bends).map(|node| (BEND - reach(node)).clamp(0.0, 1.0)).sum()
    }

    /// How many sums have a first term that is negligible on every row.
    pub fn lopsided_sums(&self) -> usize {
        const NEGLIGIBLE: f64 = 0.02;
        let is_lopsided = |&node: &usize| {
            matches!(self.nodes[node].kind, Kind::Factor { function: None, .. })
                && self.value(node + 1).iter().zip(self.value(node)).all(|(a, sum)| a.abs() < NEGLIGIBLE * sum.abs())
        };
        (0..self.nodes.len()).filter(is_lopsided).count()
    }

    /// How many denominators pass through zero between the rows.
    pub fn poles(&self) -> usize {
        let crosses = |values: &[f64]| values.iter().any(|&x| x > 0.0) && values.iter().any(|&x| x < 0.0);
        let has_pole = |node: usize| match self.nodes[node].kind {
            Kind::Factor { function: Some(Function::Tan), power: ONE.. } => {
                self.argument(node).iter().any(|x| x.abs() > std::f64::consts::FRAC_PI_2)
            }
            Kind::Factor { power: ..0, .. } => crosses(self.value(node)),
            _ => false,
        };
        (0..self.nodes.len()).filter(|&node| has_pole(node)).count()
    }
}
