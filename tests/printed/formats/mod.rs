//! The kinds of file other than Markdown, and the ways in which files are saved.

mod data;
mod export;
mod foundry;
#[cfg(feature = "generators")]
mod generators;
mod saved;
mod spreadsheets;
mod text;
mod web;
#[cfg(feature = "workbooks")]
mod workbooks;
