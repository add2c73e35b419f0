//! Runs the library's jobs without the GIL, on threads of this module's own.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use pyo3::exceptions::PyBaseException;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use similitude::Control;

use crate::{Error, refused};

/// Soon enough for Ctrl-C to feel immediate.
const LOOK_UP_EVERY: Duration = Duration::from_millis(80);
/// What the command's main thread has.
const STACK_BYTES: usize = 8 << 20;

/// A job's output, and the exception that cut it short.
pub type Watched<T> = (T, Option<Py<PyBaseException>>);

/// Lends `job` a pool of its own, so that searches on several Python threads never wait for each other.
///
/// Rayon's global pool would hang in a forked child, which has none of its threads: hence the process's id. The
/// lock is only taken under the GIL, so that no fork finds it held.
fn with_pool<T>(_gil: Python, threads: Option<usize>, job: impl FnOnce(&ThreadPool) -> PyResult<T>) -> PyResult<T> {
    static IDLE: Mutex<Vec<((u32, usize), ThreadPool)>> = Mutex::new(Vec::new());
    let idle = || IDLE.lock().unwrap_or_else(PoisonError::into_inner);
    // Zero asks for all cores. Only one other size is kept, and the library starts any further one itself.
    let kind = (std::process::id(), usize::from(threads == Some(1)));
    let kept = idle().extract_if(.., |(other, _)| *other == kind).next();
    let start = || ThreadPoolBuilder::new().num_threads(kind.1).stack_size(STACK_BYTES).build();
    let pool = kept.map_or_else(start, |(_, pool)| Ok(pool));
    let pool = pool.map_err(|cause| Error::new_err(format!("cannot start threads: {cause}")))?;
    let output = job(&pool);
    idle().push((kind, pool));
    output
}

/// For a short job.
pub fn detached<T: Send>(py: Python, job: impl FnOnce() -> similitude::Result<T> + Send) -> PyResult<T> {
    with_pool(py, None, |pool| py.detach(|| pool.install(job)).map_err(refused))
}

/// For a long job. Calls `watch` with the share done, and cancels the job if that or a signal handler raises.
pub fn watched<T: Send>(
    watch: &Bound<PyAny>,
    threads: Option<usize>,
    job: impl FnOnce(&Control) -> similitude::Result<T> + Send,
) -> PyResult<Watched<T>> {
    let (py, watch, control) = (watch.py(), watch.as_unbound(), &Control::default());
    let look_up =
        || Python::attach(|py| py.check_signals().and_then(|()| watch.call1(py, (control.progress(),))).err());
    let (mut output, mut raised) = (None, None);
    with_pool(py, threads, |pool| {
        py.detach(|| {
            pool.in_place_scope(|scope| {
                let (running, done) = mpsc::channel::<()>();
                scope.spawn(|_| {
                    let _running = running;
                    output = Some(job(control));
                });
                while raised.is_none() && done.recv_timeout(LOOK_UP_EVERY) == Err(RecvTimeoutError::Timeout) {
                    raised = look_up().inspect(|_| control.cancel());
                }
            });
        });
        Ok(())
    })?;
    match output.expect("the scope waits for the job") {
        Ok(output) => Ok((output, raised.map(|error| error.into_value(py)))),
        Err(error) => Err(raised.unwrap_or_else(|| refused(error))),
    }
}
