//! The program on a pseudo-terminal.

mod commands;
mod editing;
mod files;
mod history;
mod programs;
mod screen;
