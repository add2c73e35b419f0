//! `cargo bench --bench scan --features benchmark`

fn main() {
    similitude::time_the_scan();
}
