//! `similitude study`, and the options of the monomial search that `fit` shares with it.

use std::path::PathBuf;

use clap::Args;

use super::watch::watched;
use super::{INTERRUPTED, SUCCESS, print};
use crate::error::Result;
use crate::formula::Expr;
use crate::study::{OwnLaw, StudyOptions, study};
use crate::units::Rational;

#[derive(Debug, Args)]
pub(super) struct StudyArguments {
    /// Print every figure as JSON
    #[arg(long)]
    json: bool,
    /// Also write the data as CSV, and the figures as SVG, into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Also sweep until both methods fail, show the coherent rivals, and run the default `fit`
    #[arg(long)]
    full: bool,
    /// Study your own power law, such as "T = 2*pi*sqrt(L/g)", to learn how many rows it needs
    #[arg(long, value_name = "FORMULA", requires = "input")]
    law: Option<String>,
    /// An input of your law: a range, "L = 20..200 cm", or a fixed value, "g = 9.81 m/s^2"
    #[arg(long, value_name = "RANGE", requires = "law")]
    input: Vec<String>,
    /// Noise levels, such as 1%,3% [default: 5%,10%,20%,40%]
    #[arg(long, value_name = "LEVELS", value_delimiter = ',', value_parser = share)]
    noise: Option<Vec<f64>>,
    /// The exponents to try, such as -1,0,1/3,1 [default: -3/2 to 2 in steps of 1/2, widened to hold the law]
    #[arg(long, value_name = "LIST", value_delimiter = ',', allow_hyphen_values = true, value_parser = exponent)]
    exponents: Option<Vec<Rational>>,
    /// Seeds the simulated rows
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,
    /// The result is the same on any number of threads [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
}

/// A bare 5 is more likely to mean 5 % than 500 %, so it is refused.
fn share(text: &str) -> std::result::Result<f64, &'static str> {
    let share = match text.trim().strip_suffix('%') {
        Some(percent) => format!("{}e-2", percent.trim()).parse().ok(),
        None => text.trim().parse().ok().filter(|&share| share < 1.0),
    };
    share.ok_or("expected a percentage, such as 5%")
}

pub(super) fn exponent(text: &str) -> std::result::Result<Rational, &'static str> {
    text.parse::<Expr>().ok().and_then(|number| number.as_exponent()).ok_or("expected a number such as -1, 0.5 or 1/3")
}

pub(super) fn run(arguments: StudyArguments) -> Result<u8> {
    let StudyArguments { json, out, full, law, input, noise, exponents, seed, threads } = arguments;
    let law = law.map(|law| OwnLaw { law, inputs: input });
    let options = StudyOptions { full, law, noise, exponents, seed, threads };
    let (outcome, interrupted) = watched(|control| study(&options, control));
    if interrupted {
        return Ok(INTERRUPTED);
    }
    let study = outcome?;
    out.map(|folder| study.save(folder)).transpose()?;
    if json { print(study.to_json()) } else { print(&study) }?;
    Ok(SUCCESS)
}
