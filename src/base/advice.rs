//! Advice about flags and commands, which helps a user of the program and misleads any other caller.

use std::sync::atomic::{AtomicBool, Ordering};

static IS_COMMAND_LINE: AtomicBool = AtomicBool::new(false);

/// From now on, messages may name flags and commands.
#[cfg(feature = "cli")]
pub fn enable() {
    IS_COMMAND_LINE.store(true, Ordering::Relaxed);
}

/// The first text on the command line, and the second in a library.
pub fn either<T>(for_command_line: T, for_library: T) -> T {
    if IS_COMMAND_LINE.load(Ordering::Relaxed) { for_command_line } else { for_library }
}

/// The text on the command line, and nothing in a library.
pub fn only(text: &str) -> &str {
    either(text, "")
}

/// An option as its user knows it: `--to` on the command line, and `to` in a library.
pub fn option(name: &str) -> String {
    either(format!("--{name}"), format!("`{name}`"))
}
