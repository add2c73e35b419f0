//! Evaluates expressions over columns.
//!
//! They are compiled once into steps that share common parts. The steps run over blocks of rows
//! that stay in cache, and large tables are split among threads.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Expr, Function};
use crate::error::{Error, Result};
use crate::kernels::{self, Operation, WIDEST_LANES};
use crate::units::{Rational, to_float};

/// Rows that one step handles at a time: 4 kB, so that a law's steps fit in the first-level cache.
const BLOCK: usize = 512;
/// Rows that repay handing a task to another thread.
const TASK: usize = 32 * BLOCK;
/// Above this, repeated multiplication loses more digits than `powf`.
const LARGEST_MULTIPLIED_POWER: u64 = 64;

/// Operands are the indices of earlier steps.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
enum Step {
    Column(usize),
    Parameter(usize),
    Literal {
        bits: u64,
    },
    /// The first operand, combined with each of the others in turn.
    Chain(usize, Vec<(Operation, usize)>),
    Power(usize, usize),
    SquareRoot(usize),
    CubeRoot(usize),
    Call(Function, usize),
}

/// Expressions compiled for evaluation on many rows, with parameters that may change between runs.
#[derive(Debug, Clone)]
pub(crate) struct Program {
    steps: Vec<Step>,
    /// Whether each step depends on a column. The others are computed once.
    varies: Vec<bool>,
    outputs: Vec<usize>,
}

impl Program {
    /// Fails if an expression uses a name that is in neither list.
    pub fn compile(outputs: &[Expr], columns: &[&str], parameters: &[&str]) -> Result<Self> {
        let program = Self { steps: Vec::new(), varies: Vec::new(), outputs: Vec::new() };
        let mut compiler = Compiler { program, known: FxHashMap::default(), columns, parameters };
        let outputs = outputs.iter().map(|expr| compiler.expr(expr)).collect::<Result<_>>()?;
        Ok(Self { outputs, ..compiler.program })
    }

    /// One vector of `rows` values for each compiled expression.
    pub fn evaluate(&self, columns: &[&[f64]], parameters: &[f64], rows: usize) -> Vec<Vec<f64>> {
        let mut outputs: Vec<_> = self.outputs.iter().map(|_| vec![0.0; rows]).collect();
        self.evaluate_into(columns, parameters, outputs.iter_mut().map(Vec::as_mut_slice).collect());
        outputs
    }

    /// Fills one slice for each of the first expressions. All have the columns' length.
    pub fn evaluate_into(&self, columns: &[&[f64]], parameters: &[f64], mut outputs: Vec<&mut [f64]>) {
        let rows = outputs.first().map_or(0, |output| output.len());
        if rows <= TASK {
            return self.run(columns, parameters, 0, &mut outputs);
        }
        let mut tasks: Vec<Vec<&mut [f64]>> = (0..rows.div_ceil(TASK)).map(|_| Vec::new()).collect();
        for output in outputs {
            tasks.iter_mut().zip(output.chunks_mut(TASK)).for_each(|(task, part)| task.push(part));
        }
        tasks.par_iter_mut().enumerate().for_each(|(k, task)| self.run(columns, parameters, k * TASK, task));
    }

    fn run(&self, columns: &[&[f64]], parameters: &[f64], first_row: usize, outputs: &mut [&mut [f64]]) {
        let rows = outputs.first().map_or(0, |output| output.len());
        let needed = self.outputs[..outputs.len()].iter().max().map_or(0, |last| last + 1);
        let width = rows.min(BLOCK);
        let mut memory = vec![0.0; needed * width + WIDEST_LANES];
        // A vector that straddles two cache lines takes twice as long.
        let skipped = memory.as_ptr().addr().wrapping_neg() / size_of::<f64>() % WIDEST_LANES;
        let registers = &mut memory[skipped..];
        let is_written_in_place = needed > 0 && matches!(self.steps[needed - 1], Step::Chain(..));
        'blocks: for start in (0..rows).step_by(BLOCK) {
            let length = width.min(rows - start);
            let block = Block { program: self, columns, first_row: first_row + start, width };
            for index in 0..needed {
                let (earlier, rest) = registers.split_at_mut(index * width);
                if let (true, [only]) = (is_written_in_place && index + 1 == needed, &mut *outputs) {
                    block.execute(&self.steps[index], parameters, earlier, &mut only[start..start + length]);
                    continue 'blocks;
                } else if self.varies[index] {
                    block.execute(&self.steps[index], parameters, earlier, &mut rest[..length]);
                } else if start == 0 {
                    block.execute(&self.steps[index], parameters, earlier, &mut rest[..1]);
                    let value = rest[0];
                    rest[..width].fill(value);
                }
            }
            for (output, &index) in outputs.iter_mut().zip(&self.outputs) {
                output[start..start + length].copy_from_slice(&block.values(index, registers)[..length]);
            }
        }
    }
}

struct Block<'a> {
    program: &'a Program,
    columns: &'a [&'a [f64]],
    first_row: usize,
    width: usize,
}

impl<'a> Block<'a> {
    fn values(&self, index: usize, registers: &'a [f64]) -> &'a [f64] {
        match self.program.steps[index] {
            Step::Column(column) => &self.columns[column][self.first_row..],
            _ => &registers[index * self.width..],
        }
    }

    fn execute(&self, step: &Step, parameters: &[f64], registers: &'a [f64], out: &mut [f64]) {
        fn unary(out: &mut [f64], a: &[f64], f: impl Fn(f64) -> f64) {
            kernels::vectorized(
                #[inline(always)]
                || out.iter_mut().zip(a).for_each(|(out, &a)| *out = f(a)),
            );
        }
        let of = |index| self.values(index, registers);
        match *step {
            Step::Column(_) => {}
            Step::Parameter(index) => out.fill(parameters[index]),
            Step::Literal { bits } => out.fill(f64::from_bits(bits)),
            Step::Chain(first, ref links) => {
                let mut operands = SmallVec::<[_; 8]>::new();
                links.iter().for_each(|&(operation, next)| operands.push((operation, of(next))));
                kernels::chain(of(first), &operands, out);
            }
            Step::Power(a, b) if !self.program.varies[b] && of(b)[0].fract().abs() > 0.0 => {
                unary(out, of(a), |a| if a < 0.0 { f64::NAN } else { 1.0 });
                kernels::multiply_by_power(&of(a)[..out.len()], of(b)[0], false, out);
            }
            Step::Power(a, b) => {
                out.iter_mut().zip(of(a).iter().zip(of(b))).for_each(|(out, (a, b))| *out = a.powf(*b))
            }
            Step::SquareRoot(a) => unary(out, of(a), f64::sqrt),
            Step::CubeRoot(a) => unary(out, of(a), f64::cbrt),
            Step::Call(function, a) => {
                unary(out, of(a), |a| a);
                kernels::apply(function, out);
            }
        }
    }
}

struct Compiler<'a> {
    program: Program,
    known: FxHashMap<Step, usize>,
    columns: &'a [&'a str],
    parameters: &'a [&'a str],
}

impl Compiler<'_> {
    fn emit(&mut self, step: Step) -> usize {
        let Program { steps, varies, .. } = &mut self.program;
        *self.known.entry(step).or_insert_with_key(|step| {
            varies.push(match *step {
                Step::Column(_) => true,
                Step::Parameter(_) | Step::Literal { .. } => false,
                Step::Chain(first, ref links) => varies[first] || links.iter().any(|&(_, next)| varies[next]),
                Step::Power(a, b) => varies[a] || varies[b],
                Step::SquareRoot(a) | Step::CubeRoot(a) | Step::Call(_, a) => varies[a],
            });
            steps.push(step.clone());
            steps.len() - 1
        })
    }

    /// Combines `neutral` with each link in turn.
    fn chain(&mut self, neutral: f64, mut links: Vec<(Operation, usize)>) -> usize {
        let first = match links.first() {
            None | Some((Operation::Divide | Operation::Subtract, _)) => self.literal(neutral),
            Some(_) => links.remove(0).1,
        };
        if links.is_empty() { first } else { self.emit(Step::Chain(first, links)) }
    }

    fn multiply(&mut self, factors: &[usize]) -> usize {
        self.chain(1.0, factors.iter().map(|&factor| (Operation::Multiply, factor)).collect())
    }

    fn literal(&mut self, value: f64) -> usize {
        self.emit(Step::Literal { bits: value.to_bits() })
    }

    fn expr(&mut self, expr: &Expr) -> Result<usize> {
        Ok(match expr {
            Expr::Number(value) => self.literal(*value),
            Expr::Exact(number) => self.literal(to_float(*number)),
            Expr::Pi => self.literal(std::f64::consts::PI),
            Expr::Name(name) => {
                let place = |names: &[&str]| names.iter().position(|known| known == name);
                let step = place(self.columns).map(Step::Column).or(place(self.parameters).map(Step::Parameter));
                self.emit(step.ok_or_else(|| Error::new(format!("no column or constant is called `{name}`")))?)
            }
            Expr::Sum(terms) => {
                let link = |term: &Expr| match term.has_minus() {
                    true => Ok((Operation::Subtract, self.expr(&term.clone().negated())?)),
                    false => Ok((Operation::Add, self.expr(term)?)),
                };
                let links = terms.iter().map(link).collect::<Result<_>>()?;
                self.chain(0.0, links)
            }
            Expr::Product(factors) => self.product(factors)?,
            Expr::Power(base, exponent) => match exponent.exact() {
                Some(power) if *power.numer() < 0 => self.product(std::slice::from_ref(expr))?,
                Some(power) => self.exact_power(base, power)?,
                None => {
                    let step = Step::Power(self.expr(base)?, self.expr(exponent)?);
                    self.emit(step)
                }
            },
            Expr::Call(function, argument) => {
                let argument = self.expr(argument)?;
                self.emit(Step::Call(*function, argument))
            }
        })
    }

    /// Multiplies and divides in the written order, so that it overflows no sooner than the printed formula.
    fn product(&mut self, factors: &[Expr]) -> Result<usize> {
        let mut links = Vec::with_capacity(factors.len());
        for factor in factors {
            let exact =
                if let Expr::Power(base, power) = factor { power.exact().map(|power| (base, power)) } else { None };
            match exact {
                Some((base, power)) if power < 0.into() => {
                    links.push((Operation::Divide, self.exact_power(base, -power)?))
                }
                // One more link is cheaper than a pass of its own.
                Some((base, power)) if power == 2.into() => links.extend([(Operation::Multiply, self.expr(base)?); 2]),
                _ => links.push((Operation::Multiply, self.expr(factor)?)),
            }
        }
        Ok(self.chain(1.0, links))
    }

    /// `power` is not negative.
    fn exact_power(&mut self, base: &Expr, power: Rational) -> Result<usize> {
        let base = self.expr(base)?;
        let (numerator, denominator) = (power.numer().unsigned_abs(), *power.denom());
        if numerator <= LARGEST_MULTIPLIED_POWER && denominator <= 4 {
            let root = match denominator {
                1 => base,
                2 => self.emit(Step::SquareRoot(base)),
                3 => self.emit(Step::CubeRoot(base)),
                _ => {
                    let square_root = self.emit(Step::SquareRoot(base));
                    self.emit(Step::SquareRoot(square_root))
                }
            };
            return Ok(self.whole_power(root, numerator));
        }
        let exponent = self.literal(to_float(power));
        if denominator % 2 == 0 {
            return Ok(self.emit(Step::Power(base, exponent)));
        }
        let magnitude = self.emit(Step::Call(Function::Abs, base));
        let magnitude = self.emit(Step::Power(magnitude, exponent));
        if numerator % 2 == 0 {
            return Ok(magnitude);
        }
        let sign = self.emit(Step::Call(Function::Sign, base));
        Ok(self.multiply(&[sign, magnitude]))
    }

    fn whole_power(&mut self, base: usize, power: u64) -> usize {
        match power {
            0 => self.literal(1.0),
            1 => base,
            _ => {
                let half = self.whole_power(base, power / 2);
                self.multiply(&[half, half, base][..2 + power as usize % 2])
            }
        }
    }
}

impl Expr {
    /// The value on each of `rows` rows. `column` gives the values of every name.
    pub(crate) fn evaluate<'a>(&self, rows: usize, column: impl Fn(&str) -> Option<&'a [f64]>) -> Result<Vec<f64>> {
        let (names, columns): (Vec<_>, Vec<_>) =
            self.names().into_iter().filter_map(|name| Some((name, column(name)?))).unzip();
        let program = Program::compile(std::slice::from_ref(self), &names, &[])?;
        Ok(program.evaluate(&columns, &[], rows).remove(0))
    }
}
