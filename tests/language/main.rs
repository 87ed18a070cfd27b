//! The language, tested in process through the public API.

mod cases;
mod fairness;
mod seeds;
mod support;
