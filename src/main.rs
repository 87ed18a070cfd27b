//! The `tablescript` program. It sees only the library's public API.

// Each imports only from those above it.
mod disk;

mod lsp;

mod cli;

// The same allocator as by default, but each use of it makes one call fewer.
#[global_allocator]
static ALLOCATOR: std::alloc::System = std::alloc::System;

fn main() -> std::process::ExitCode {
    disk::report_workbook_panics();
    cli::main().into()
}
