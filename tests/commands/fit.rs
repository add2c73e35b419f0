use super::*;

#[test]
fn finds_keplers_law() {
    let desk = Desk::with(&[("planets.csv", PLANETS)]);
    let text = desk.output("fit planets.csv");
    assert!(text.starts_with("T = k1 · a^(3/2)\n"), "{text}");
    says(&text, &["s/m^(3/2)", "day/au^(3/2)", "2π/√(G·M_sun)", "Law: probability", "8 rows", "four filters"]);

    let result = desk.json("fit planets.csv --target T");
    assert_eq!((&result["format"], &result["verdict"], &result["rows_used"]), (&1.into(), &"law".into(), &8.into()));
    let (law, constant) = (&result["laws"][0], &result["laws"][0]["constants"][0]);
    assert_eq!(law["formula"], "k1*a**(3/2)");
    assert_eq!(law["si"], format!("{:?}*a**(3/2)", constant["value"].as_f64().unwrap()));
    assert!((constant["in_table_units"]["value"].as_f64().unwrap() - 365.2).abs() < 0.1);
}

#[test]
fn one_thread_and_two_print_the_same_bytes() {
    let enzyme = simulated("S [mmol/L],v [umol/s]", 12, |_, uniform| {
        let s = 0.1 + 5.0 * uniform();
        vec![s, 3.7 * s / (1.3 + s) * (0.95 + 0.1 * uniform())]
    });
    let desk = Desk::with(&[("enzyme.csv", &enzyme)]);
    let on = |threads: usize| desk.output(&format!("fit enzyme.csv --json --effort 0.1 --threads {threads}"));
    assert_eq!(on(1), on(2));
}

#[test]
fn remarks_on_the_columns_and_the_rows() {
    let header = "L [m],m [kg],g [m/s^2],D [m],A [m^2],T [s]";
    let pendulum = simulated(header, 30, |row, uniform| {
        let (length, diameter) = (0.2 + 1.8 * uniform(), 0.01 + 0.05 * uniform());
        let period = 2.006 * length.sqrt() * (0.99 + 0.02 * uniform()) * if row == 6 { 3.0 } else { 1.0 };
        vec![length, 0.1 + uniform(), 9.81, diameter, 0.785 * diameter * diameter, period]
    });
    let text = Desk::with(&[("pendulum.csv", &pendulum)]).output("fit pendulum.csv --sigma 0.6% --effort 0.1");
    says(&text, &["Line 8 is an outlier", "g never varied", "A is proportional to D²", "agrees with the error bars"]);
    says(&text, &["does not depend on m"]);
}

#[test]
fn says_when_columns_move_together_or_the_target_was_computed() {
    let table = simulated("m [kg],v [m/s],h [m],E [J]", 20, |_, uniform| {
        let (m, v) = (1.0 + uniform(), 1.0 + 9.0 * uniform());
        vec![m, v, v.powf(0.8) * (1.0 + 0.05 * uniform()), m * v * v / 2.0]
    });
    let text = Desk::with(&[("energy.csv", &table)]).output("fit energy.csv");
    says(&text, &["h moves with v", "E was probably computed"]);
}

#[test]
fn the_rounding_of_typed_digits_is_no_pattern() {
    let six_digits = |value: f64| format!("{value:.5e}").parse().unwrap();
    let table = simulated("m [kg],r [m],F [N]", 20, |_, uniform| {
        let (m, r) = (1.0 + 8.0 * uniform(), 1.0 + 8.0 * uniform());
        [m, r, 3.7 * m / (r * r)].map(six_digits).into()
    });
    let result = Desk::with(&[("pull.csv", &table)]).json("fit pull.csv");
    assert_eq!((&result["verdict"], &result["laws"][0]["formula"]), (&"law".into(), &"k1*m/r**2".into()));
}

#[test]
fn prints_no_formula_for_noise() {
    let noise = simulated("x [m],y [s]", 30, |_, uniform| vec![1.0 + uniform(), 1.0 + uniform()]);
    let text = Desk::with(&[("noise.csv", &noise)]).output("fit noise.csv --effort 0.05");
    assert!(text.starts_with("No law") && !text.contains("y ="), "{text}");
}

#[test]
fn refuses_bad_input_and_names_the_cause() {
    let desk = Desk::with(&[
        ("planets.csv", PLANETS),
        ("empty.csv", ""),
        ("unit.csv", &PLANETS.replace("[au]", "[kgg]")),
        ("ragged.csv", &PLANETS.replace("686.98", "686.98,1,2")),
        ("text.csv", &PLANETS.replace("1.5237", "far")),
        ("flat.csv", "x [m],y [s]\n1,2\n2,2\n3,2\n4,2\n5,2\n"),
        ("short.csv", "x [m],y [s]\n1,2\n2,3\n"),
    ]);
    for (arguments, message) in [
        ("fit missing.csv", "missing.csv"),
        ("fit empty.csv", "empty"),
        ("fit unit.csv", "kgg"),
        ("fit ragged.csv", "line 5"),
        ("fit text.csv", "`far` on line 5"),
        ("fit flat.csv", "`y`"),
        ("fit short.csv", "rows"),
        ("fit planets.csv --target t2", "no column `t2`"),
        ("fit planets.csv --no-hidden-constants", "--const"),
        ("fit planets.csv --functions exp,erf", "unknown function `erf`"),
        ("fit planets.csv --effort 0", "effort"),
        ("fit planets.csv --effort NaN", "effort"),
        ("fit planets.csv --threads 0", "threads"),
        ("fit planets.csv --time-limit soon", "seconds"),
        ("fit", "Usage"),
    ] {
        desk.refuses(arguments, message);
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let desk = Desk::with(&[("planets.csv", PLANETS)]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = desk.command("fit planets.csv --json").stdout(writer).output().unwrap();
    assert!(output.status.success() && !String::from_utf8_lossy(&output.stderr).contains("error"));
}

/// No formula of the grammar ends the search on these rows.
fn endless() -> Desk {
    let table = simulated("x [1],y [1],z [1]", 200, |_, uniform| {
        let (x, y) = (1.0 + 4.0 * uniform(), 1.0 + 4.0 * uniform());
        vec![x, y, 5.0 * x + (x * y).floor() + (x - y).abs().powf(y)]
    });
    Desk::with(&[("steps.csv", &table)])
}

#[test]
fn a_time_limit_gives_the_best_so_far() {
    assert_eq!(endless().json("fit steps.csv --effort 100000 --time-limit 0.05")["stop"], "time_limit");
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_gives_the_best_so_far() {
    let desk = endless();
    let child = desk.command("fit steps.csv --effort 100000 --time-limit 60").spawn().unwrap();
    let catches_interrupts = || {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let caught = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
        u64::from_str_radix(caught.trim(), 16).unwrap() & 2 != 0
    };
    assert!((0..5000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(2));
        catches_interrupts()
    }));
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    says(&String::from_utf8_lossy(&output.stdout), &["interrupted"]);
}

#[test]
fn completes_in_a_shell() {
    says(&Desk::with(&[]).output("completions bash"), &["--time-limit", "predict"]);
}
