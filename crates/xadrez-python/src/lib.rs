//! The native half of the Python package. It converts values, and leaves all chess to the other crates.

mod compat;
mod extras;

use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    compat::register(module)?;
    extras::register(module)
}
