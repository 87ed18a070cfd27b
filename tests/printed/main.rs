//! Printed tables and `check`, from a file's text to what its reader is told.

mod cells;
mod check;
mod commands;
mod dice;
mod layouts;
mod lists;
mod names;
mod saved;
mod sizes;
mod spreadsheets;
mod support;
