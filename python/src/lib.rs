//! The compiled part of the Python package. It converts arguments and results; the library does the work.

mod options;
mod outcome;
mod work;

use std::ffi::OsString;
use std::path::PathBuf;

use numpy::PyReadonlyArray1;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use similitude::{CheckOptions, Reading, Unit, Values};

use options::Options;
use outcome::{Fit, Study, Text};
use work::{Watched, detached, watched};

/// As in the command.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

pyo3::create_exception!(similitude, Error, PyValueError, "A request that cannot be met. The message names the cure.");

fn refused(error: similitude::Error) -> PyErr {
    Error::new_err(error.to_string())
}

#[derive(FromPyObject)]
enum Cells<'py> {
    Numbers(PyReadonlyArray1<'py, f64>),
    Text(Vec<String>),
}

#[pyclass(frozen, module = "similitude._core")]
struct Table(similitude::Table);

#[pymethods]
impl Table {
    #[staticmethod]
    fn from_path(py: Python, path: PathBuf, options: Options) -> PyResult<Self> {
        detached(py, || similitude::read_table(path, &options.reading()?)).map(Self)
    }

    #[staticmethod]
    fn from_bytes(py: Python, contents: &[u8], name: &str, options: Options) -> PyResult<Self> {
        detached(py, || similitude::Table::from_reader(contents, name, &options.reading()?)).map(Self)
    }

    #[staticmethod]
    fn from_columns(py: Python, columns: Vec<(String, String, Cells)>, options: Options) -> PyResult<Self> {
        let copied = |(header, unit, cells)| match cells {
            Cells::Numbers(numbers) => Ok((header, unit, Values::Numbers(numbers.as_slice()?.to_vec()))),
            Cells::Text(cells) => Ok((header, unit, Values::Text(cells))),
        };
        let columns = columns.into_iter().map(copied).collect::<PyResult<Vec<_>>>()?;
        detached(py, || similitude::Table::from_values(columns, &options.reading()?)).map(Self)
    }

    fn inspect(&self) -> Text {
        let inspection = similitude::Inspection::of(&self.0);
        (inspection.to_string(), inspection.to_json())
    }

    fn groups(&self, py: Python, options: Options) -> PyResult<Text> {
        let groups = detached(py, || similitude::groups(&self.0, &options.selection()))?;
        Ok((groups.to_string(), groups.to_json()))
    }

    fn fit(&self, options: Options, watch: &Bound<PyAny>) -> PyResult<Watched<Fit>> {
        let options = options.fit()?;
        watched(watch, options.threads, |control| similitude::fit(&self.0, &options, control).map(Fit))
    }

    fn merge(&self, py: Python, options: Options, results: Vec<PyRef<Fit>>) -> PyResult<Fit> {
        let (options, results) = (options.fit()?, Vec::from_iter(results.iter().map(|result| result.0.clone())));
        detached(py, || similitude::merge(&self.0, &options, &results)).map(Fit)
    }

    fn check(
        &self,
        formula: &str,
        noise: Option<&str>,
        options: Options,
        watch: &Bound<PyAny>,
    ) -> PyResult<Watched<Text>> {
        let options = CheckOptions { fit: options.fit()?, noise: noise.map(str::parse).transpose().map_err(refused)? };
        watched(watch, options.fit.threads, |control| {
            similitude::check(&self.0, formula, &options, control).map(|check| (check.to_string(), check.to_json()))
        })
    }
}

#[pyfunction]
fn study(options: options::StudyOptions, watch: &Bound<PyAny>) -> PyResult<Watched<Study>> {
    let options = options.converted()?;
    watched(watch, options.threads, |control| similitude::study(&options, control).map(Study))
}

#[pyfunction]
fn write_file(path: PathBuf, contents: &str, input: Option<PathBuf>) -> PyResult<()> {
    similitude::write_file(&path, contents.as_bytes(), input.as_deref().as_slice()).map_err(refused)
}

/// Whether `spelling` is read as the unit of which one is the quantity `size`, such as `0.01 m`.
#[pyfunction]
fn means(spelling: &str, size: &str) -> bool {
    /// Libraries round a pound-force or a Btu differently.
    const TOLERANCE: f64 = 1e-6;
    let (Ok(unit), Ok(size)) = (Unit::parse(spelling), Unit::parse(size)) else { return false };
    let is_as_large = (unit.to_si(1.0) / size.to_si(1.0) - 1.0).abs() < TOLERANCE;
    unit.reading == Reading::Logarithm || (unit.dimension == size.dimension && is_as_large)
}

#[pyfunction]
fn run(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| similitude::cli::run(arguments))
}

#[pymodule]
mod _core {
    #[pymodule_export]
    use super::{Error, Fit, Study, Table, means, run, study, write_file};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
