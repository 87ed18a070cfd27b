//! Times the `tablescript` program as a whole process, and reads its peak memory.
//!
//! `cargo bench` runs every workload, and `cargo bench -- WORD` those whose names contain WORD.

mod workloads;

use std::error::Error;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;
use wait4::{ResUse, Wait4};
use workloads::Workload;

const RUNS: usize = 5;

struct Usage {
    cpu: Duration,
    peak_bytes: u64,
}

fn main() -> Result<(), Box<dyn Error>> {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    println!("| Workload | CPU time | Peak memory |\n|---|--:|--:|");
    for workload in workloads::all() {
        if wanted.is_empty() || wanted.iter().any(|word| workload.name.contains(word)) {
            let Usage { cpu, peak_bytes } = measure(&workload)?;
            let (milliseconds, megabytes) = (cpu.as_secs_f64() * 1e3, peak_bytes as f64 / 1e6);
            println!("| {} | {milliseconds:.1} ms | {megabytes:.0} MB |", workload.name);
        }
    }
    Ok(())
}

/// The run with the median time.
fn measure(workload: &Workload) -> Result<Usage, Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    for (name, text) in (workload.files)() {
        std::fs::write(folder.path().join(name), text)?;
    }
    let mut runs: Vec<Usage> = (0..RUNS).map(|_| run(workload, folder.path())).collect::<Result<_, _>>()?;
    runs.sort_by_key(|usage| usage.cpu);
    Ok(runs.swap_remove(RUNS / 2))
}

fn run(workload: &Workload, folder: &Path) -> Result<Usage, Box<dyn Error>> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tablescript"));
    command.args(workload.arguments).current_dir(folder).stdin(Stdio::null()).stdout(Stdio::null());
    let ResUse { status, rusage } = command.spawn()?.wait4()?;
    if !status.success() {
        return Err(format!("`{}` failed: {status}", workload.name).into());
    }
    Ok(Usage { cpu: rusage.utime + rusage.stime, peak_bytes: rusage.maxrss })
}
