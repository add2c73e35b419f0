//! Results that stay in Rust, because more can be asked of them than their JSON says.

use std::path::PathBuf;

use numpy::{IntoPyArray, PyReadonlyArray1, PyReadwriteArray1};
use pyo3::prelude::*;
use similitude::{ExportUnits, FitResult, Report};

use crate::options::Options;
use crate::work::detached;
use crate::{Table, refused};

/// What the command prints: without `--json`, and with it.
pub type Text = (String, String);

#[pyclass(frozen, module = "similitude._core")]
pub struct Fit(pub FitResult);

#[pymethods]
impl Fit {
    #[new]
    fn from_json(text: &str) -> PyResult<Self> {
        FitResult::from_json(text).map(Self).map_err(refused)
    }

    #[staticmethod]
    fn load(path: PathBuf) -> PyResult<Self> {
        FitResult::load(path).map(Self).map_err(refused)
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.json(),)
    }

    fn json(&self) -> String {
        self.0.to_json()
    }

    fn text(&self) -> String {
        self.0.to_string()
    }

    fn html(&self) -> String {
        self.0.to_html()
    }

    fn notes(&self) -> Vec<String> {
        self.0.notes.clone()
    }

    fn latex(&self, law: usize) -> PyResult<String> {
        Ok(self.0.latex(self.0.law(law).map_err(refused)?))
    }

    fn export(&self, law: usize, language: &str, si: bool) -> PyResult<String> {
        let units = if si { ExportUnits::Si } else { ExportUnits::Table };
        Ok(self.0.export(self.0.law(law).map_err(refused)?, language.parse().map_err(refused)?, units))
    }

    /// `part` is `page`, `plot` or `fragment`.
    fn draw(&self, py: Python, part: &str, table: &Table, options: Options) -> PyResult<String> {
        let draw = match part {
            "page" => Report::page,
            "plot" => Report::plot,
            _ => Report::fragment,
        };
        detached(py, || Report::new(&self.0, &table.0, &options.selection()).map(|report| draw(&report)))
    }

    /// The values, both ends of the interval, whether each row is extrapolated, and the notes.
    fn predict<'py>(&self, py: Python<'py>, law: usize, table: &Table) -> PyResult<impl IntoPyObject<'py> + use<'py>> {
        let it = detached(py, || similitude::predict(&self.0, law, &table.0))?;
        let [values, lower, upper] = [it.values, it.lower, it.upper].map(|values| values.into_pyarray(py));
        Ok((values, lower, upper, it.extrapolated.into_pyarray(py), it.notes))
    }

    fn predict_into(
        &self,
        py: Python,
        law: usize,
        columns: Vec<(String, String, PyReadonlyArray1<f64>)>,
        options: Options,
        mut out: PyReadwriteArray1<f64>,
    ) -> PyResult<Vec<String>> {
        let borrowed = columns.iter().map(|(header, unit, values)| Ok((&**header, &**unit, values.as_slice()?)));
        let (columns, out) = (borrowed.collect::<PyResult<Vec<_>>>()?, out.as_slice_mut()?);
        detached(py, || similitude::predict_into(&self.0, law, &columns, &options.reading()?, out))
    }
}

#[pyclass(frozen, module = "similitude._core")]
pub struct Study(pub similitude::Study);

#[pymethods]
impl Study {
    fn printed(&self) -> Text {
        (self.0.to_string(), self.0.to_json())
    }

    fn figures(&self, py: Python) -> PyResult<Vec<(&'static str, String)>> {
        detached(py, || Ok(self.0.figures()))
    }

    fn save(&self, py: Python, folder: PathBuf) -> PyResult<()> {
        detached(py, || self.0.save(folder))
    }
}
