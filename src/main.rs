//! The `tablescript` program. It sees only the library's public API.

// Each imports only from those above it.
mod disk;

mod lsp;

mod cli;

fn main() -> std::process::ExitCode {
    disk::report_workbook_panics();
    cli::main().into()
}
