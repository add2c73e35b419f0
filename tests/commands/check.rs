use super::*;

#[test]
fn a_coherent_formula_is_fitted_and_compared() {
    let desk = Desk::with(&[("drag.csv", &drag())]);
    let text = desk.output("check drag.csv F=c*rho*v^2*A");
    says(&text, &["c = 0.23", "Coherent: ", "The search agrees"]);
    assert!(!text.contains("FAIL"), "{text}");
}

#[test]
fn a_constant_that_takes_a_unit_is_called_out() {
    let text = Desk::with(&[("drag.csv", &drag())]).output("check drag.csv F=c*rho*v^3*A");
    says(&text, &["Coherent only because c takes the unit s/m", "With a bare c", "FAIL Fit", "a better law"]);
}

#[test]
fn an_incoherent_term_is_pointed_at() {
    let desk = Desk::with(&[("drag.csv", &drag())]);
    let Run { code, out, .. } = desk.run("check drag.csv F=c*(rho*v^2*A+rho*v)");
    assert_eq!(code, Some(1));
    assert!(out.contains("  F=c*(rho*v^2*A+rho*v)\n                ^^^^^^"), "{out}");
    says(
        &out,
        &["`rho · v` is in", "which is in N", "FAIL Dimensional", "FAIL Unit covariance", "depend on the units"],
    );
    says(&desk.run("check drag.csv F=c*exp(v)").out, &["exp takes a pure number"]);
}

#[test]
fn slips_are_noticed() {
    let desk = Desk::with(&[("drag.csv", &drag())]);
    says(&desk.output("check drag.csv F=c*rh0*v^2*A"), &["Did you mean `rho`?", "cannot tell the constants apart"]);
    desk.refuses("check drag.csv F=c*(rho", "never closed");
    desk.refuses("check drag.csv G=c*rho", "no column `G`");
    desk.refuses("check drag.csv F=c*F", "this is the target");
    desk.refuses("check drag.csv F=c*rho --target v", "the target is `v`");
    desk.refuses("check drag.csv F=c*rho --ignore rho", "not an input");
    desk.refuses("check drag.csv F=c*sqrt(-rho)", "cannot be fitted");
}

/// BoxBOD and DanWood, of NIST's Statistical Reference Datasets, with their certified constants.
#[test]
fn plain_least_squares_matches_certified_values() {
    let desk = Desk::with(&[
        ("bod.csv", "t [day],BOD [mg/L]\n1,109\n2,149\n3,149\n5,191\n7,213\n10,224\n"),
        ("lamp.csv", "T [kK],E [1]\n1.309,2.138\n1.471,3.421\n1.490,3.597\n1.565,4.340\n1.611,4.882\n1.680,5.660\n"),
    ]);
    for (arguments, certified) in [
        ("bod.csv BOD=b1*(1-exp(-b2*t))", [213.8094089, 0.5472374854]),
        ("lamp.csv E=b1*T^b2", [0.7688622618, 3.860405587]),
    ] {
        let result = desk.json(&format!("check {arguments} --noise absolute --effort 0.01"));
        for (constant, certified) in result["constants"].as_array().unwrap().iter().zip(certified) {
            let value = constant["in_table_units"]["value"].as_f64().or(constant["value"].as_f64()).unwrap();
            assert!((value / certified - 1.0).abs() < 1e-7, "{arguments}: {value}");
        }
    }
}

#[test]
fn hard_formulas_need_no_starting_values() {
    type Case = (&'static str, [f64; 2], fn(f64) -> f64);
    let cases: [Case; 8] = [
        ("a*exp(-(x-m)^2/(2*w^2))+b", [650e-9, 660e-9], |x| 7e3 * (-((x - 656.3e-9) / 0.6e-9).powi(2)).exp() + 90.0),
        ("a*exp(-x/d)*cos(w*x+p)", [0.0, 10.0], |x| 3.0 * (-x / 6.0).exp() * (4.3 * x + 0.7).cos()),
        ("a*exp(-k*x)+b*exp(-q*x)", [0.0, 9e3], |x| 5e-9 * (-x / 300.0).exp() + 2e-9 * (-x / 4e3).exp()),
        ("a/(1+exp(-(x-m)/w))", [-50.0, 20.0], |x| -4.0 / (1.0 + (-(x + 21.0) / 3.0).exp())),
        ("a*x^3/(exp(b*x)-1)", [1e12, 9e14], |x| 1.5e-50 * x.powi(3) / (8.3e-15 * x).exp_m1()),
        ("a*x^n/(K^n+x^n)", [1e-7, 3e-5], |x| 12.0 / (1.0 + (8e-6 / x).powf(2.7))),
        ("a*exp(-E/x)", [290.0, 350.0], |x| 3e13 * (-12e3 / x).exp()),
        ("a*sqrt(x-m)", [5.1, 9.0], |x| 2.0 * (x - 5.0).sqrt()),
    ];
    for (formula, [low, high], law) in cases {
        let table = simulated("x [1],y [V]", 60, |_, uniform| {
            let x = low + (high - low) * uniform();
            vec![x, law(x)]
        });
        let result = Desk::with(&[("rows.csv", &table)]).json(&format!("check rows.csv y={formula} --effort 0.01"));
        assert!(result["filters"]["held_out_error"].as_f64().unwrap() < 1e-7, "{}", result["si"]);
    }
}
