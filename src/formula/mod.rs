//! Any expression, coherent or not: parse, evaluate, differentiate, print.

mod deduce;
mod derivative;
mod dialects;
mod dimension;
mod expr;
mod parse;
mod print;
mod program;
#[cfg(test)]
mod tests;

pub use crate::kernels::Function;
pub(crate) use deduce::Relations;
pub(crate) use dialects::Python;
pub(crate) use dimension::{Requirement, Role};
pub use expr::Expr;
pub(crate) use parse::Parsed;
pub(crate) use print::{Binding, Dialect, Piece};
pub(crate) use program::Program;
