//! The HTML report, on simulated rows.
//!
//! The ignored test needs a browser: `cargo test --test report -- --include-ignored`.

use similitude::{Control, FitOptions, Report, Selection, Table, fit};

const MARKUP: &str = "</title><script>document.title='ran'</script><img src=x>";

/// Simulated: `s = v·t`, off by up to 2 %.
fn journeys(rows: usize, speed: &str) -> Table {
    let wave = |rate: f64| (1..=rows).map(move |row| (rate * row as f64).sin());
    let (v, t): (Vec<f64>, Vec<f64>) =
        (wave(1.0).map(f64::exp).collect(), wave(2.3).map(|x| (3.0 * x).exp()).collect());
    let s = wave(7.9).enumerate().map(|(row, noise)| v[row] * t[row] * (1.0 + 0.02 * noise)).collect();
    Table::from_columns([(speed, "km/h", v), ("t", "h", t), ("s", "km", s)]).unwrap()
}

fn report(table: &Table) -> Report {
    let result = fit(table, &FitOptions { monomial: true, ..FitOptions::default() }, &Control::default()).unwrap();
    Report::new(&result, table, &Selection::default()).unwrap()
}

#[test]
fn the_page_has_its_plots_in_the_tables_units() {
    let report = report(&journeys(30, "v"));
    let page = report.page();
    for part in ["<math", "v·t [km]", "s [km]", "v [km/h]", "t [h]", "95 % for a new row", "Bootstrap stability"] {
        assert!(page.contains(part), "{part}");
    }
    // The main plot, predicted against observed, and the residuals against two inputs.
    assert_eq!(page.matches("<svg").count(), 4);
    assert_eq!(report.plot().matches("<circle").count(), 30 + 1, "each row, and the key");
    assert_eq!(report.fragment().matches("<svg").count(), 1);
    assert!(["NaN", "href", "src=", "url("].iter().all(|unwanted| !page.contains(unwanted)));
}

#[test]
fn a_header_stays_text() {
    let report = report(&journeys(30, MARKUP));
    assert!(report.page().contains("&lt;script&gt;"));
    assert!([report.page(), report.fragment()].iter().all(|html| !html.contains("<script") && !html.contains("<img")));
}

#[test]
fn many_rows_give_a_small_page() {
    assert!(report(&journeys(60_000, "v")).page().len() < 250_000);
}

#[test]
fn a_report_refuses_other_rows() {
    let options = FitOptions { monomial: true, ..FitOptions::default() };
    let result = fit(&journeys(30, "v"), &options, &Control::default()).unwrap();
    assert!(Report::new(&result, &journeys(20, "v"), &Selection::default()).is_err());
}

#[test]
#[cfg(unix)]
#[ignore = "needs chromium"]
fn a_browser_shows_the_header_as_text() {
    use std::os::unix::fs::MetadataExt;

    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("page.html");
    std::fs::write(&page, report(&journeys(30, MARKUP)).page()).unwrap();
    // Chromium will not start its sandbox as root.
    let is_root = page.metadata().unwrap().uid() == 0;
    let output = std::process::Command::new("chromium")
        .args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"])
        .args(["--disable-component-update", "--disable-sync", "--dump-dom"])
        .args(is_root.then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}", folder.path().join("profile").display()))
        .arg(&page)
        .output()
        .unwrap();
    let dom = String::from_utf8(output.stdout).unwrap();
    assert_eq!(dom.matches("<svg").count(), 4);
    assert!(dom.contains("&lt;script&gt;") && !dom.contains("<script") && !dom.contains("<title>ran"));
}
