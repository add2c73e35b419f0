//! Any expression, coherent or not: parse, evaluate, print.

mod expr;

pub use expr::{Expr, Function};
