//! Keeps the README, the manual and the examples true.
//!
//! What a fenced block in a page means is decided by its tag:
//!
//! | Tag | Test |
//! |---|---|
//! | `LANGUAGE file=NAME`, `LANGUAGE append=NAME` | writes a file for the rest of the page to use |
//! | `console` | each `$ tablescript …` succeeds and prints what is shown; `🎲` lines are typed into it |
//! | `console seed=TEXT` | the same with `--seed TEXT`, for output that the reader's will differ from |
//! | `console fails` | the same, but each command must fail |
//! | `sh` | each `tablescript …` line succeeds |
//! | `tablescript` | each entry runs, and does what its `// gives`, `// may give` or `// error:` says |
//! | `rust` | a doctest of the library |
//!
//! `UPDATE_MANUAL=1 cargo test --test manual` rewrites the output in `console` blocks and `docs/library.md`.

mod folder;
mod pages;

mod chat_bot;
mod commands;
mod games;
mod generators;
mod library;
mod links;
mod snippets;
mod transcripts;
