use std::process::ExitCode;

fn main() -> ExitCode {
    ExitCode::from(similitude::cli::run(std::env::args_os()))
}
