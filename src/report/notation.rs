//! How names, numbers and units are typeset, whatever the markup.

/// Those that LaTeX has a command for.
const GREEK: &str = "alpha α beta β gamma γ delta δ epsilon ε zeta ζ eta η theta θ iota ι kappa κ lambda λ mu μ nu ν \
    xi ξ pi π rho ρ sigma σ tau τ upsilon υ phi φ chi χ psi ψ omega ω Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ Pi Π \
    Sigma Σ Phi Φ Psi Ψ Omega Ω";

fn greek() -> impl Iterator<Item = (&'static str, &'static str)> {
    GREEK.split(' ').step_by(2).zip(GREEK.split(' ').skip(1).step_by(2))
}

/// `rho` for `ρ`.
pub(super) fn greek_name(letter: char) -> Option<&'static str> {
    greek().find(|(_, greek)| greek.starts_with(letter)).map(|(name, _)| name)
}

/// A name as a symbol and its subscript: `rho_air` is ρ and `air`, and `k1` is `k` and `1`.
pub(super) fn symbol(name: &str) -> (&str, &str) {
    let trimmed = name.trim_end_matches('_');
    let digits = trimmed.trim_end_matches(|c: char| c.is_ascii_digit()).len();
    let (stem, subscript) = trimmed.split_once('_').unwrap_or(trimmed.split_at(digits));
    match greek().find(|&(spelled, _)| spelled == stem && stem != "pi") {
        Some((_, letter)) => (letter, subscript),
        None if stem.is_empty() => (name, ""),
        None => (stem, subscript),
    }
}

/// `ρ_air` for `rho_air`, and any other name as it is.
pub(super) fn in_greek(name: &str) -> String {
    let stem = name.split(|c: char| c == '_' || c.is_ascii_digit()).next().unwrap_or_default();
    let letter = greek().find(|&(spelled, _)| spelled == stem && stem != "pi");
    letter.map_or(name.to_owned(), |(_, letter)| letter.to_owned() + name[stem.len()..].trim_end_matches('_'))
}

/// `5.4e-10` or `(5.4 ± 0.1)e-10` as its front and its power of ten.
pub(super) fn split_power(number: &str) -> (&str, Option<&str>) {
    let is_power = |(_, power): &(&str, &str)| power.parse::<i32>().is_ok();
    number.rsplit_once('e').filter(is_power).map_or((number, None), |(front, power)| (front, Some(power)))
}

/// `s/m^(3/2)` in parts. Each is a stretch of text or an exponent, and the other of the pair is empty.
pub(super) fn raised_parts(text: &str) -> Vec<(&str, &str)> {
    let mut stretches = text.split('^');
    let mut parts = vec![(stretches.next().unwrap_or(""), "")];
    for stretch in stretches {
        let length = stretch.find(|c: char| !c.is_ascii_digit() && !"-−.".contains(c)).unwrap_or(stretch.len());
        let length = stretch[..length].trim_end_matches(['.', '-']).len();
        let bracketed = stretch.strip_prefix('(').and_then(|inner| inner.split_once(')'));
        match bracketed.filter(|(inner, _)| !inner.contains('(')).unwrap_or(stretch.split_at(length)) {
            // An exponent that is no plain number stays as it is written.
            ("", _) => parts.extend([("^", ""), (stretch, "")]),
            (exponent, rest) => parts.extend([("", exponent), (rest, "")]),
        }
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_numbers_and_units_come_apart() {
        let symbols = ["rho_air", "k1", "lambda_", "Re", "_x", "pi_", "T_1_max"].map(symbol);
        assert_eq!(symbols, [("ρ", "air"), ("k", "1"), ("λ", ""), ("Re", ""), ("_x", ""), ("pi", ""), ("T", "1_max")]);
        assert_eq!(split_power("(5.4 ± 0.1)e-10"), ("(5.4 ± 0.1)", Some("-10")));
        assert_eq!(split_power("1.2 (undetermined)").1, None);
        assert_eq!(raised_parts("m^(3/2) s^-1"), [("m", ""), ("", "3/2"), (" s", ""), ("", "-1"), ("", "")]);
    }
}
