//! The command line, tested through the built program.

mod arguments;
mod balancing;
mod batches;
mod editor;
mod find;
mod folders;
mod formats;
mod games;
mod labels;
mod list;
mod odds;
mod piped_entries;
mod playing;
mod roll;
mod run;
mod streams;
mod support;
#[cfg(unix)]
mod terminal;
mod usage;
