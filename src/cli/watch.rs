//! Watches over a long job: a progress bar on a terminal, and Ctrl-C.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::INTERRUPTED;
use crate::run::Control;

/// A job that ends sooner shows no bar.
const QUIET: Duration = Duration::from_millis(400);
const REDRAW: Duration = Duration::from_millis(80);
const STEPS: f32 = 1000.0;

/// The job that Ctrl-C stops. A process has one handler, however many commands it runs.
fn running() -> MutexGuard<'static, Option<Control>> {
    static RUNNING: Mutex<Option<Control>> = Mutex::new(None);
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `job`, and says whether Ctrl-C cut it short. A second Ctrl-C ends the process at once.
pub(super) fn watched<T>(job: impl FnOnce(&Control) -> T) -> (T, bool) {
    let control = Control::default();
    *running() = Some(control.clone());
    // This fails if a handler is set already, and then that one serves.
    let _ = ctrlc::set_handler(|| match running().take() {
        Some(control) => control.cancel(),
        None => std::process::exit(INTERRUPTED.into()),
    });
    let output = std::thread::scope(|scope| {
        let (_until_done, done) = mpsc::channel();
        if io::stderr().is_terminal() {
            scope.spawn(|| show_progress(&control, done));
        }
        job(&control)
    });
    *running() = None;
    (output, control.is_cancelled())
}

fn show_progress(control: &Control, done: Receiver<()>) {
    let still_runs_after = |wait| done.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
    if !still_runs_after(QUIET) {
        return;
    }
    let style = ProgressStyle::with_template("{bar:30} {percent:>3} %  Ctrl-C stops, and shows the best so far");
    let bar = ProgressBar::new(STEPS as u64).with_style(style.expect("the template is well formed"));
    while still_runs_after(REDRAW) {
        bar.set_position((control.progress() * STEPS) as u64);
    }
    bar.finish_and_clear();
}
