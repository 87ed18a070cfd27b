//! Ctrl-C, heard through flags so that no thread has to be started.

use crate::cli::failure::INTERRUPTED;
use signal_hook::consts::SIGINT;
use signal_hook::flag;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

static PRESSED: AtomicBool = AtomicBool::new(false);
static EXITS_AT_ONCE: AtomicBool = AtomicBool::new(false);
static NEVER_EXITS: AtomicBool = AtomicBool::new(false);

pub(super) fn listen() {
    // Should this fail, Ctrl-C still ends the program in the system's own way.
    let _ = match cfg!(unix) {
        true => flag::register_conditional_default(SIGINT, &EXITS_AT_ONCE),
        false => flag::register_conditional_shutdown(SIGINT, INTERRUPTED.into(), &EXITS_AT_ONCE),
    };
    let _ = flag::register(SIGINT, &PRESSED);
}

/// A Unix shell leaves a loop only if the program died of the signal. It reports the same status either way.
pub fn pass_on() {
    if cfg!(unix) && !NEVER_EXITS.load(SeqCst) {
        let _ = signal_hook::low_level::emulate_default_handler(SIGINT);
    }
}

/// Whether Ctrl-C ends the program while it waits to read or write. If not, it only stops the work in
/// hand, as the REPL has definitions to keep.
pub fn ends_waiting_program(ends: bool) {
    NEVER_EXITS.store(!ends, SeqCst);
}

/// Whether Ctrl-C has been pressed since this was last asked.
pub fn take() -> bool {
    PRESSED.swap(false, SeqCst)
}

/// Runs a read or write that may wait for ever, or long work, during which nobody would look at a flag.
pub fn while_blocked<T>(wait: impl FnOnce() -> T) -> T {
    EXITS_AT_ONCE.store(!NEVER_EXITS.load(SeqCst), SeqCst);
    let result: T = wait();
    EXITS_AT_ONCE.store(false, SeqCst);
    result
}
