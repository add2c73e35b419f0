//! What every task of a round sees.

use super::pool::Pool;
use crate::evidence::{Lens, Prior};
use crate::law::{Logs, Space};
use crate::search::Settings;
use crate::search::library::Library;

/// Stays fixed during a round, so that its tasks can run in any order.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Context<'a> {
    pub prior: &'a Prior,
    pub settings: &'a Settings,
    pub lens: Lens<'a>,
    pub logs: &'a Logs,
    pub library: Option<&'a Library>,
    pub pool: &'a Pool,
    /// What the pool's closest law leaves.
    pub scatter: f64,
}

impl Context<'_> {
    pub fn space(&self) -> &Space {
        &self.prior.space
    }
}
