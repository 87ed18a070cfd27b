//! Printed tables and `check`, from a file's text to what its reader is told.

mod books;
mod cells;
mod comments;
mod dice;
mod formats;
mod generators;
mod layouts;
mod lists;
mod names;
mod notes;
mod properties;
mod sizes;
mod support;
mod using;
