//! What a stage works with during one round: the pool of laws, one term of a law, and a worker that fits its offers.

pub(super) mod context;
pub(super) mod pool;
pub(super) mod site;
pub(super) mod worker;
