//! What a long computation shares with its caller: progress, cancellation, seeds and threads.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::SeedableRng;

use crate::error::{Error, Result};

const MOST_THREADS: usize = 1024;

/// A handle on a running search. Clones share their state, so another thread can watch or stop it.
#[derive(Debug, Clone, Default)]
pub struct Control {
    state: Arc<State>,
}

#[derive(Debug, Default)]
struct State {
    cancelled: AtomicBool,
    progress_bits: AtomicU32,
}

impl Control {
    /// Asks the search to return the best law so far.
    pub fn cancel(&self) {
        self.state.cancelled.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) was called.
    pub fn is_cancelled(&self) -> bool {
        self.state.cancelled.load(Ordering::Relaxed)
    }

    /// The share of the planned work that is done, from 0 to 1.
    pub fn progress(&self) -> f32 {
        f32::from_bits(self.state.progress_bits.load(Ordering::Relaxed))
    }

    pub(crate) fn set_progress(&self, share: f32) {
        self.state.progress_bits.store(share.clamp(0.0, 1.0).to_bits(), Ordering::Relaxed);
    }
}

/// A generator whose stream is fixed across releases.
pub(crate) type Random = Xoshiro256PlusPlus;

/// The generator of one task, independent of every other task's and of the thread that runs it.
pub(crate) fn random(seed: u64, task: u64) -> Random {
    const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
    Random::seed_from_u64(seed.wrapping_mul(GOLDEN_RATIO).rotate_left(32) ^ task)
}

/// Runs `job` with rayon limited to `threads` threads, or on all cores.
pub(crate) fn with_threads<T: Send>(threads: Option<usize>, job: impl FnOnce() -> T + Send) -> Result<T> {
    let is_at_hand =
        |&threads: &usize| rayon::current_thread_index().is_some() && rayon::current_num_threads() == threads;
    let Some(threads) = threads.filter(|threads| !is_at_hand(threads)) else { return Ok(job()) };
    if !(1..=MOST_THREADS).contains(&threads) {
        return Err(Error::new(format!("the number of threads must be from 1 to {MOST_THREADS}")));
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.map_err(|cause| Error::new(format!("cannot start {threads} threads: {cause}")))?;
    Ok(pool.install(job))
}
