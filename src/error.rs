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
