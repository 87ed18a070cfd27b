//! The language, tested in process through the public API.

mod cases;
mod diagnostics;
mod embedding;
mod encodings;
mod fairness;
mod properties;
mod seeds;
mod support;
