//! The one error type: what was wrong with a request, and what to do about it.

/// A request that cannot be met. The message names the file, row or column, and the cure.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    message: String,
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into() }
    }
}

/// The result of anything that takes a user's input.
pub type Result<T> = std::result::Result<T, Error>;

/// The candidate that `typed` is most likely a slip for, if any is close.
pub(crate) fn nearest<T: AsRef<str>>(typed: &str, candidates: impl IntoIterator<Item = T>) -> Option<String> {
    let lower = typed.to_lowercase();
    let ranked = candidates.into_iter().map(|candidate| {
        let candidate = candidate.as_ref();
        let slips = strsim::damerau_levenshtein(&lower, &candidate.to_lowercase());
        (slips, strsim::damerau_levenshtein(typed, candidate), !typed.starts_with(candidate), candidate.to_owned())
    });
    ranked.min().filter(|best| best.0 <= typed.chars().count() / 3).map(|best| best.3)
}

/// `1 row`, `2 rows`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A user's text, cut to fit in a message.
pub(crate) fn shortened(text: &str) -> String {
    const LONGEST: usize = 60;
    let kept = text.chars().take(LONGEST).map(|letter| if letter.is_control() { ' ' } else { letter });
    kept.chain(text.chars().nth(LONGEST).map(|_| '…')).collect()
}
