//! The language, tested in process through the public API.

mod cases;
mod support;
