use std::process::ExitCode;

/// The search makes many small, short-lived vectors, which this serves faster than the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    ExitCode::from(similitude::cli::run(std::env::args_os()))
}
