//! Column names that stand as they are in a formula and in Python.

/// Python's keywords, and the names that a formula gives a meaning.
const TAKEN: &str = "False None True and as assert async await break class continue def del elif else except finally \
    for from global if import in is lambda nonlocal not or pass raise return try while with yield \
    pi sqrt cbrt sign exp expm1 log log1p abs sin cos tan asin acos atan sinh cosh tanh ln log10";

/// An identifier close to `label` that is neither reserved nor `in_use`.
pub(crate) fn free_name(label: &str, in_use: impl Fn(&str) -> bool) -> String {
    let mut name = String::new();
    for letter in label.chars().map(plain_letter) {
        if is_name_letter(letter) {
            name.push(letter);
        } else if !name.is_empty() && !name.ends_with('_') {
            name.push('_');
        }
    }
    if !label.ends_with('_') {
        name.truncate(name.trim_end_matches('_').len());
    }
    if !name.starts_with(|first: char| first.is_alphabetic() || first == '_') {
        name.insert(0, 'x');
    }
    if TAKEN.split_whitespace().any(|word| word == name) {
        name.push('_');
    }
    let numbered = (2..).map(|number| format!("{}_{number}", name.trim_end_matches('_')));
    std::iter::once(name.clone()).chain(numbered).find(|name| !in_use(name)).unwrap_or(name)
}

/// Python folds look-alikes in a name, so two spellings must not stay apart here.
fn plain_letter(letter: char) -> char {
    const LOOK_ALIKES: &str = "µϕϑϵϱ\u{2126}\u{212b}∆ℓ₀₁₂₃₄₅₆₇₈₉⁰¹²³⁴⁵⁶⁷⁸⁹";
    const PLAIN: &str = "μφθερΩÅΔl01234567890123456789";
    LOOK_ALIKES.chars().zip(PLAIN.chars()).find(|&(odd, _)| odd == letter).map_or(letter, |(_, plain)| plain)
}

/// Letters of the scripts that Python leaves unchanged.
fn is_name_letter(letter: char) -> bool {
    let stable = matches!(letter, 'À'..='ı' | 'Ĵ'..='ľ' | 'Ł'..='ň' | 'Ŋ'..='ž' | 'Ά'..='ώ' | 'Ѐ'..='ӿ' | 'ぁ'..='ゖ' | 'ァ'..='ヺ' | '一'..='鿿' | '가'..='힣');
    letter.is_ascii_alphanumeric() || letter == '_' || (stable && letter.is_alphabetic())
}
