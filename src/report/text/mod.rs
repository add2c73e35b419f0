//! What each command prints.

mod check;
pub(super) mod fit;
mod groups;
pub(super) mod inspection;
pub(super) mod layout;
mod study;
