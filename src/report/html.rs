//! A result as HTML: one page that needs nothing else, or a fragment for a notebook. Neither holds a script.

use super::export::statement::{Fixed, Statement};
use super::export::typeset::MathMl;
use super::figures::curve::Figure;
use super::figures::fit::accuracy_against_complexity;
use super::figures::rows::Rows;
use super::markup::escape;
use super::notation::{raised_parts, split_power};
use super::text::fit::{probability, scatter, stop};
use crate::data::{Column, Table};
use crate::discover::{Selection, select};
use crate::error::{Error, Result};
use crate::formula::Dialect;
use crate::result::{FitResult, Law, Measured, data_hash};
use crate::verdict::words::{quantity, span, with_unit};
use crate::verdict::{Filter, Verdict};

const STYLE: &str = include_str!("report.css");
/// Shared among the plots against each input, so that a wide table gives a small page too.
const RESIDUAL_DOTS: usize = 3600;

/// A result together with a few of its rows, from which plots can be drawn.
#[derive(Debug, Clone)]
pub struct Report {
    result: FitResult,
    rows: Rows,
    /// The table's name without its folder, which is no business of the page's readers.
    source: String,
}

impl Report {
    /// `table` and `selection` are those that `result` was fitted with.
    pub fn new(result: &FitResult, table: &Table, selection: &Selection) -> Result<Self> {
        let sample = select(table, selection)?.sample;
        if data_hash(&sample) != result.data_hash || sample.target.values.len() != result.rows_used {
            return Err(Error::new("this result was fitted on other rows: give the same table and the same selection"));
        }
        let source = table.source.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
        Ok(Self { result: result.clone(), rows: Rows::new(&sample, result.best().found())?, source })
    }

    /// The main plot as SVG: the rows, with the answer's curve and its bands where there is an answer.
    pub fn plot(&self) -> String {
        self.main_figure().svg
    }

    /// For a notebook: the typeset law, its constants, the verdict and the main plot.
    pub fn fragment(&self) -> String {
        fragment(&(self.result.answer() + &self.plot()))
    }

    /// A whole page, which works offline and prints.
    pub fn page(&self) -> String {
        let result = &self.result;
        let title = escape(&format!("{} in {}", result.target, self.source));
        let mut body = format!("<h1>{title}</h1>\n{}", result.answer());
        body += &list(result.remarks.iter().map(|remark| &remark.text));
        if let Some(next) = &result.next_measurement {
            body += &format!("<h2>Next measurement</h2>\n<p>{}</p>\n", prose(&next.text));
        }
        body += &if result.verdict == Verdict::None { self.data_section() } else { self.fit_sections() };
        body += "<h2>Columns</h2>\n";
        body += &table(
            "Name|Header|Range",
            result.columns.iter().map(|column| {
                let range = span((column.min, column.max), &column.unit);
                let range = if column.min < column.max { range } else { quantity(column.min, &column.unit) };
                vec![math(&MathMl.name(&column.name).text), escape(&column.header), prose(&range)]
            }),
        );
        body += &list(&result.notes);
        let (drawn, rows) = (self.rows.count(), result.rows_used);
        let thinned =
            if drawn < rows { format!("The plots show at most {drawn} of the {rows} rows. ") } else { String::new() };
        format!(
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
             <title>{title}</title>\n<style>\nbody {{ max-width: 840px; margin: 1.5em auto; }}\n{STYLE}</style>\n</head>\n\
             <body class=\"similitude\">\n{body}<p class=\"aside\">{thinned}Made by similitude {}.</p>\n</body>\n</html>\n",
            env!("CARGO_PKG_VERSION")
        )
    }

    fn varied(&self) -> Vec<&Column> {
        self.rows.sample.inputs.iter().filter(|input| input.varies()).collect()
    }

    fn main_figure(&self) -> Figure {
        let plain = |svg| Figure { svg, caption: String::new() };
        match (self.result.verdict, self.varied().first()) {
            (Verdict::None, Some(input)) => plain(self.rows.target_against(input, usize::MAX)),
            _ => self.rows.curve().unwrap_or_else(|| plain(self.rows.predicted_against_observed())),
        }
    }

    fn against_each_input(&self, plot: fn(&Rows, &Column, usize) -> String) -> String {
        let varied = self.varied();
        varied.iter().map(|input| plot(&self.rows, input, RESIDUAL_DOTS.div_ceil(varied.len()))).collect()
    }

    fn data_section(&self) -> String {
        format!("<h2>The rows</h2>\n{}", plots(&self.against_each_input(Rows::target_against), ""))
    }

    fn fit_sections(&self) -> String {
        let result = &self.result;
        let main = self.rows.curve().map_or(String::new(), |Figure { svg, caption }| {
            format!("<figure>{svg}<figcaption>{}</figcaption></figure>\n", prose(&caption))
        });
        let residuals = plots(
            &(self.rows.predicted_against_observed() + &self.against_each_input(Rows::residuals_against)),
            "A residual is the observed value less the predicted one. The dashed lines should hold 95 % of them, with \
             no pattern. A far outlier stands at the edge.",
        );
        let filters = &result.best().filters;
        let filters = table(
            "Filter||Finding",
            Filter::ALL.map(|filter| {
                let outcome = if filters.passes(filter) {
                    r#"<b class="pass">passes</b>"#
                } else {
                    r#"<b class="fail">fails</b>"#
                };
                let hidden = result.best().constants.iter().filter(|k| filter == Filter::Dimensions && k.unit != "1");
                let hidden: String = hidden.map(|k| format!(", {} in {}", k.name, k.unit)).collect();
                vec![filter.name().to_owned(), outcome.to_owned(), prose(&(filters.finding(filter) + &hidden))]
            }),
        );
        let rival = |(rank, law): (usize, &Law)| {
            let figures = [
                probability(law.probability),
                scatter(law.noise, result.target_column()),
                law.filters.error_in_words(),
            ];
            let figures = figures.map(|figure| format!("<span class=\"tight\">{}</span>", prose(&figure)));
            [vec![(rank + 1).to_string(), math(&Statement::new(result, law).formula.print(&MathMl))], figures.into()]
                .concat()
        };
        let rivals = match result.laws.len() {
            1 => String::new(),
            _ => format!(
                "<h2>Rivals</h2>\n{}{}",
                table("|Formula|Probability|Scatter|Held-out error", result.laws.iter().enumerate().map(rival)),
                plots(&accuracy_against_complexity(result), "No simpler formula beats one on the dashed steps.")
            ),
        };
        format!("{main}<h2>Residuals</h2>\n{residuals}<h2>The four filters</h2>\n{filters}{rivals}")
    }
}

impl FitResult {
    /// For a notebook, when the rows are not at hand: the typeset law, its constants and the verdict.
    pub fn to_html(&self) -> String {
        fragment(&self.answer())
    }

    fn answer(&self) -> String {
        let kind = match self.verdict {
            Verdict::Law => " is-law",
            Verdict::None => " is-none",
            _ => "",
        };
        let summary = [Some(self.summary()), stop(self.stop)].into_iter().flatten().collect::<Vec<_>>().join(" ");
        let verdict = format!("<p class=\"verdict{kind}\">{}</p>\n", prose(&summary));
        if self.verdict == Verdict::None {
            return verdict;
        }
        let law = self.best();
        let Statement { formula, constants, .. } = Statement::new(self, law);
        let equation = math(&format!("{}<mo>=</mo>{}", MathMl.name(&self.target).text, formula.print(&MathMl)));
        let constant = |Fixed { name, si, own }: &Fixed| {
            let values: String = [Some(si), own.as_ref()].into_iter().flatten().map(measured).collect();
            let recognized = law.constants.iter().find(|k| k.name == *name).and_then(|k| k.recognized.as_ref());
            let remark =
                recognized.map_or(String::new(), |it| format!("<div class=\"aside\">{}</div>", prose(&it.text)));
            format!("<tr><td>{}</td><td>{values}{remark}</td></tr>\n", math(&MathMl.name(name).text))
        };
        let constants: String = constants.iter().map(constant).collect();
        let plain: String =
            law.in_table_units.iter().map(|text| format!("<p>That is {}.</p>\n", prose(text))).collect();
        format!("<div class=\"law\">{equation}</div>\n<table>\n{constants}</table>\n{plain}{verdict}")
    }
}

/// The class `tex2jax_ignore` keeps a notebook from typesetting what a user's text holds between dollar signs.
fn fragment(body: &str) -> String {
    format!("<div class=\"similitude tex2jax_ignore mathjax_ignore\">\n<style>\n{STYLE}</style>\n{body}</div>\n")
}

fn math(content: &str) -> String {
    format!("<math displaystyle=\"true\"><mrow>{content}</mrow></math>")
}

fn measured(value: &Measured) -> String {
    let amount = value.amount();
    let amount = match split_power(&amount) {
        (front, Some(power)) => format!("{front} × 10^({power})"),
        (front, None) if front.contains('±') && value.unit != "1" => format!("({front})"),
        (front, None) => front.to_owned(),
    };
    format!("<span class=\"tight\">= {}</span>&ensp;", prose(&with_unit(&amount.replace('-', "−"), &value.unit)))
}

/// Escaped, with its exponents raised.
fn prose(text: &str) -> String {
    let part = |(text, exponent): (&str, &str)| match exponent {
        "" => escape(text).replace(" %", "&nbsp;%"),
        _ => format!("<sup>{}</sup>", escape(&exponent.replace('-', "−"))),
    };
    raised_parts(text).into_iter().map(part).collect()
}

fn list<'a>(items: impl IntoIterator<Item = &'a String>) -> String {
    let items: String = items.into_iter().map(|item| format!("<li>{}</li>\n", prose(item))).collect();
    if items.is_empty() { items } else { format!("<ul>\n{items}</ul>\n") }
}

/// The header's cells are separated by `|`. All cells are markup already.
fn table(header: &str, rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let row = |cells: Vec<String>| format!("<tr><td>{}</td></tr>\n", cells.join("</td><td>"));
    let (header, rows) = (header.replace('|', "</th><th>"), rows.into_iter().map(row).collect::<String>());
    format!("<div class=\"ruled\"><table>\n<tr><th>{header}</th></tr>\n{rows}</table></div>\n")
}

fn plots(svgs: &str, caption: &str) -> String {
    format!("<div class=\"plots\">{}</div>\n<p class=\"aside\">{caption}</p>\n", svgs.replace("</svg>\n", "</svg>"))
}
