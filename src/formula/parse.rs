//! Reads a formula: Python's syntax, and also `^`, `·`, `−`, `√`, `π` and superscripts.

use std::ops::Range;
use std::str::FromStr;

use super::expr::LARGEST_EXACT;
use super::{Expr, Function};
use crate::error::{Error, Result};

/// In characters. Far beyond any law, and it bounds the size of a derivative.
const LONGEST: usize = 2000;
/// Of brackets, signs and powers. It bounds every recursion over the tree.
const DEEPEST: usize = 32;

pub(super) const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

/// An expression that remembers where its parts were typed.
#[derive(Debug, Clone)]
pub(crate) struct Parsed {
    /// The name before `=`, if there is one.
    pub left: Option<String>,
    pub expr: Expr,
    text: String,
    spans: Vec<(Expr, Range<usize>)>,
}

impl Parsed {
    /// Reads `expression` or `name = expression`.
    pub fn new(text: &str) -> Result<Self> {
        if text.chars().nth(LONGEST).is_some() {
            return Err(Error::new(format!("the formula is longer than {LONGEST} characters")));
        }
        let text: String = text.trim().chars().map(|c| if c.is_whitespace() { ' ' } else { c }).collect();
        let mut parser = Parser { text: &text, at: 0, depth: 0, spans: Vec::new() };
        let left = Some(parser.word().to_owned()).filter(|name| !name.is_empty() && parser.take(&["="]));
        if left.is_none() {
            parser.at = 0;
        }
        let expr = parser.sum()?;
        match parser.peek() {
            None => Ok(Self { left, expr, spans: parser.spans, text }),
            Some(')') => Err(parser.error_here("this bracket closes nothing")),
            Some('=') => Err(parser.error_here("only a column's name may stand before `=`")),
            Some(_) => Err(parser.error_here("expected an operator here, such as `*`")),
        }
    }

    /// The formula, and a line under it that marks `part` and carries `label`.
    pub fn point_at(&self, part: &Expr, label: &str) -> String {
        let found = self.spans.iter().find(|(expr, _)| expr == part);
        underline(&self.text, found.map_or(0..self.text.len(), |(_, span)| span.clone()), label)
    }
}

impl FromStr for Expr {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match Parsed::new(text)? {
            Parsed { left: None, expr, .. } => Ok(expr),
            Parsed { left: Some(name), .. } => Err(Error::new(format!("expected a formula without `{name} =`"))),
        }
    }
}

fn underline(text: &str, span: Range<usize>, label: &str) -> String {
    let indent = " ".repeat(text[..span.start].chars().count());
    let marks = "^".repeat(text[span].trim_end().chars().count().max(1));
    format!("  {text}\n  {indent}{marks} {label}")
}

fn is_in_word(c: char) -> bool {
    c == '_' || c.is_alphanumeric() && !SUPERSCRIPTS.contains(&c)
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    depth: usize,
    spans: Vec<(Expr, Range<usize>)>,
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// The next character that is not a space.
    fn peek(&mut self) -> Option<char> {
        self.take_while(|c| c == ' ');
        self.rest().chars().next()
    }

    fn take(&mut self, spellings: &[&str]) -> bool {
        self.peek();
        let found = spellings.iter().find(|spelling| self.rest().starts_with(**spelling));
        self.at += found.map_or(0, |spelling| spelling.len());
        found.is_some()
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|c| !wanted(c)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    fn word(&mut self) -> &'a str {
        self.take_while(is_in_word)
    }

    fn error(&self, span: Range<usize>, label: &str) -> Error {
        Error::new(format!("cannot read the formula\n{}", underline(self.text, span, label)))
    }

    fn error_here(&self, label: &str) -> Error {
        self.error(self.at..self.at, label)
    }

    /// Runs `rule`, and notes where its result stands.
    fn noted(&mut self, rule: impl FnOnce(&mut Self) -> Result<Expr>) -> Result<Expr> {
        self.peek();
        let start = self.at;
        let expr = rule(self)?;
        self.spans.push((expr.clone(), start..self.at));
        Ok(expr)
    }

    fn sum(&mut self) -> Result<Expr> {
        self.noted(|parser| {
            let mut terms = vec![parser.noted(Self::product)?];
            while matches!(parser.peek(), Some('+' | '-' | '−')) {
                terms.push(parser.noted(Self::product)?);
            }
            Ok(Expr::sum(terms))
        })
    }

    fn product(&mut self) -> Result<Expr> {
        let mut factors = vec![self.signed()?];
        let mut divided = false;
        loop {
            let implied = matches!(self.peek(), Some('π' | '√' | '∛'));
            if implied && divided {
                return Err(self.error_here("is this above or below the `/`? Add brackets"));
            } else if implied || self.take(&["*", "·", "⋅", "×"]) {
                factors.push(self.signed()?);
                divided = false;
            } else if self.take(&["/", "÷"]) {
                factors.push(self.signed()?.reciprocal());
                divided = true;
            } else {
                return Ok(Expr::product(factors));
            }
        }
    }

    fn nested(&mut self, rule: impl FnOnce(&mut Self) -> Result<Expr>) -> Result<Expr> {
        if self.depth == DEEPEST {
            return Err(self.error_here(&format!("nested more than {DEEPEST} deep")));
        }
        self.depth += 1;
        let expr = self.noted(rule);
        self.depth -= 1;
        expr
    }

    fn signed(&mut self) -> Result<Expr> {
        if self.take(&["-", "−"]) {
            Ok(self.nested(Self::signed)?.negated())
        } else if self.take(&["+"]) {
            self.nested(Self::signed)
        } else {
            self.noted(Self::power)
        }
    }

    fn power(&mut self) -> Result<Expr> {
        let base = self.noted(Self::atom)?;
        if self.take(&["**", "^"]) {
            return Ok(base.pow(self.nested(Self::signed)?));
        }
        let start = self.at;
        let negative = self.take(&["⁻"]);
        let raised = self.take_while(|c| SUPERSCRIPTS.contains(&c));
        if raised.is_empty() && !negative {
            return Ok(base);
        }
        let digit = |c| SUPERSCRIPTS.iter().position(|&s| s == c).map(|digit| digit.to_string());
        let power = raised.chars().filter_map(digit).collect::<String>().parse::<i32>();
        let power = power.map_err(|_| self.error(start..self.at, "this is no exponent"))?;
        Ok(base.pow(Expr::integer(i64::from(if negative { -power } else { power }))))
    }

    fn atom(&mut self) -> Result<Expr> {
        match self.peek() {
            Some('(') => self.bracketed(),
            Some(c) if c.is_ascii_digit() || c == '.' => self.number(),
            Some(c @ ('√' | '∛')) => {
                self.at += c.len_utf8();
                Ok(self.nested(Self::atom)?.pow(Expr::ratio(1, if c == '√' { 2 } else { 3 })))
            }
            Some(c) if is_in_word(c) => self.name_or_call(),
            _ => Err(self.error_here("expected a name, a number or `(`")),
        }
    }

    fn bracketed(&mut self) -> Result<Expr> {
        let open = self.at;
        self.at += 1;
        let inner = self.nested(Self::sum)?;
        match self.peek() {
            _ if self.take(&[")"]) => Ok(inner),
            None => Err(self.error(open..open + 1, "this bracket is never closed")),
            Some(_) => Err(self.error_here("expected `)` or an operator here, such as `*`")),
        }
    }

    fn number(&mut self) -> Result<Expr> {
        let start = self.at;
        self.take_while(|c| c.is_ascii_digit() || c == '.');
        if let Some(exponent) = self.rest().strip_prefix(['e', 'E']) {
            let digits = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
            if digits.starts_with(|c: char| c.is_ascii_digit()) {
                self.at = self.text.len() - digits.len();
                self.take_while(|c| c.is_ascii_digit());
            }
        }
        let literal = &self.text[start..self.at];
        match (literal.parse::<i64>(), literal.parse::<f64>()) {
            (Ok(whole), _) if whole.unsigned_abs() <= LARGEST_EXACT => Ok(Expr::integer(whole)),
            (_, Ok(decimal)) if decimal.is_finite() => Ok(Expr::Number(decimal)),
            (_, Ok(_)) => Err(self.error(start..self.at, "this number is too large")),
            (_, Err(_)) => Err(self.error(start..self.at, "this is no number")),
        }
    }

    fn name_or_call(&mut self) -> Result<Expr> {
        let start = self.at;
        let word = self.word();
        let span = start..self.at;
        if self.peek() != Some('(') {
            return Ok(if matches!(word, "pi" | "π") { Expr::Pi } else { Expr::name(word) });
        }
        let argument = self.bracketed()?;
        let log = |argument| Expr::call(Function::Log, argument);
        Ok(match word {
            "sqrt" => argument.pow(Expr::ratio(1, 2)),
            "cbrt" => argument.pow(Expr::ratio(1, 3)),
            "log10" => Expr::product([log(argument), log(Expr::integer(10)).reciprocal()]),
            "log2" => Expr::product([log(argument), log(Expr::integer(2)).reciprocal()]),
            _ => {
                let unknown = |_| self.error(span, &format!("unknown function; for a product, write `{word}*(…)`"));
                Expr::call(word.parse().map_err(unknown)?, argument)
            }
        })
    }
}
