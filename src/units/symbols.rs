//! The table of unit symbols in `units.txt`, and the prefixes that go before them.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// Symbol, spelled-out name and power of ten. A capital K is how many people type kilo.
const PREFIXES: [(&str, &str, i64); 23] = [
    ("k", "kilo", 3),
    ("m", "milli", -3),
    ("c", "centi", -2),
    ("µ", "micro", -6),
    ("u", "mikro", -6),
    ("n", "nano", -9),
    ("M", "mega", 6),
    ("G", "giga", 9),
    ("p", "pico", -12),
    ("da", "deca", 1),
    ("d", "deci", -1),
    ("h", "hecto", 2),
    ("T", "tera", 12),
    ("f", "femto", -15),
    ("P", "peta", 15),
    ("a", "atto", -18),
    ("E", "exa", 18),
    ("z", "zepto", -21),
    ("Z", "zetta", 21),
    ("y", "yocto", -24),
    ("Y", "yotta", 24),
    ("K", "kilo", 3),
    ("c", "zenti", -2),
];

/// Units that people write with nothing between them, as in `Nm`, `mPas` and `J/kgK`.
const JOINED_FIRST: [&str; 16] =
    ["N", "W", "V", "A", "J", "Pa", "g", "m", "Ω", "Ohm", "ohm", "mol", "T", "Wb", "eV", "L"];
const JOINED_LATER: [&str; 12] = ["mol", "kg", "cm", "mm", "°C", "Hz", "sr", "m", "s", "h", "K", "L"];

/// Shorter words are symbols, in which case and a final s matter.
const SHORTEST_WORD: usize = 4;

struct Symbols {
    /// The definition of each spelling, and whether it takes prefixes.
    spellings: FxHashMap<&'static str, (&'static str, bool)>,
    /// The spellings that hold more than letters, longest first.
    phrases: Vec<&'static str>,
}

static SYMBOLS: LazyLock<Symbols> = LazyLock::new(|| {
    let lines = include_str!("units.txt").lines().filter(|line| !line.starts_with('#'));
    let mut spellings = FxHashMap::with_capacity_and_hasher(1024, Default::default());
    let mut phrases = Vec::new();
    for (names, definition) in lines.filter_map(|line| line.split_once(" = ")) {
        for name in names.split(", ") {
            let bare = name.trim_end_matches('*');
            spellings.insert(bare, (definition, bare != name));
            if !bare.chars().all(is_symbol_letter) {
                phrases.push(bare);
            }
        }
    }
    phrases.sort_by_key(|phrase| std::cmp::Reverse(phrase.len()));
    Symbols { spellings, phrases }
});

/// What a spelling stands for: `10^power_of_ten` of the unit that `definition` gives.
#[derive(Debug, Clone, Copy)]
pub(super) struct Entry {
    pub definition: &'static str,
    pub power_of_ten: i64,
}

pub(super) fn is_symbol_letter(letter: char) -> bool {
    letter.is_alphabetic() || "_°%‰℃℉℧☉⊙⊕′″".contains(letter)
}

/// The spelling with spaces, dots or digits in it that `text` starts with.
pub(super) fn leading_phrase(text: &str) -> Option<&'static str> {
    let ends_there = |rest: &str| !rest.starts_with(|next: char| is_symbol_letter(next) || next.is_ascii_digit());
    SYMBOLS.phrases.iter().copied().find(|phrase| text.strip_prefix(phrase).is_some_and(ends_there))
}

pub(super) fn look_up(spelling: &str) -> Option<Entry> {
    let table = &SYMBOLS.spellings;
    if let Some(&(definition, _)) = table.get(spelling) {
        return Some(Entry { definition, power_of_ten: 0 });
    }
    let prefixed = PREFIXES.iter().find_map(|&(prefix, _, power_of_ten)| {
        let &(definition, takes_prefixes) = table.get(spelling.strip_prefix(prefix)?)?;
        takes_prefixes.then_some(Entry { definition, power_of_ten })
    });
    prefixed.or_else(|| look_up_word(&spelling.to_lowercase()))
}

fn look_up_word(word: &str) -> Option<Entry> {
    let whole = |word: &str, power_of_ten| {
        let forms = [Some(word), word.strip_suffix('s')].into_iter().flatten();
        let mut words = forms.filter(|form| form.len() >= SHORTEST_WORD || ["ohm", "bar", "amp", "sec"].contains(form));
        words.find_map(|form| SYMBOLS.spellings.get(form)).map(|&(definition, _)| Entry { definition, power_of_ten })
    };
    whole(word, 0).or_else(|| PREFIXES.iter().find_map(|&(_, name, power)| whole(word.strip_prefix(name)?, power)))
}

/// Splits `kgm` into `kg` and `m`.
pub(super) fn split_joined(spelling: &str) -> Option<Vec<&str>> {
    let can_lead = |first: &str| {
        let bare = PREFIXES[..8].iter().filter_map(|(prefix, ..)| first.strip_prefix(prefix));
        bare.chain([first]).any(|bare| JOINED_FIRST.contains(&bare))
    };
    let mut pieces = Vec::new();
    let mut rest = spelling;
    while pieces.is_empty() || !can_lead(rest) {
        let last = JOINED_LATER.iter().find(|last| rest.ends_with(**last) && !pieces.contains(*last))?;
        rest = &rest[..rest.len() - last.len()];
        pieces.insert(0, *last);
    }
    // `kgms` is kg·m·s and `cms` is cm·s, but `mmm` is nothing.
    (pieces.len() <= 2 && !(rest.ends_with('m') && pieces[0].ends_with('m'))).then(|| [vec![rest], pieces].concat())
}

/// The known spelling that `unknown` is most likely a slip for.
pub(super) fn nearest(unknown: &str) -> Option<String> {
    let prefixed = SYMBOLS.spellings.iter().filter(|(_, (_, takes_prefixes))| *takes_prefixes);
    let prefixed =
        prefixed.flat_map(|(name, _)| PREFIXES[..8].iter().map(move |(prefix, ..)| format!("{prefix}{name}")));
    let known = SYMBOLS.spellings.keys().map(|name| name.to_string()).chain(prefixed);
    crate::error::nearest(unknown, known)
}
