//! Ctrl-C, SIGTERM and SIGHUP, for commands that have something to save or to clean up.

use std::ffi::c_int;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Once};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

use crate::base::budget::CancelToken;

static RECEIVED: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
static CANCEL: LazyLock<CancelToken> = LazyLock::new(CancelToken::default);

/// From now on, a signal ends the work that has this token, and not the process.
pub fn token() -> CancelToken {
    static HANDLERS: Once = Once::new();
    HANDLERS.call_once(|| {
        // Where a handler cannot be set, the signal ends the process, which the file survives too.
        for signal in signals_to_catch() {
            let _ = flag::register_usize(signal, Arc::clone(&RECEIVED), signal as usize);
            let _ = flag::register(signal, Arc::clone(&CANCEL.0));
        }
    });
    CANCEL.clone()
}

/// From now on, a write past `ulimit -f` fails like one to a full disk, and does not end the process.
pub fn survive_file_size_limit() {
    #[cfg(unix)]
    let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
}

/// A signal that the parent had us ignore, as `nohup` and a script's `&` do, stays ignored.
fn signals_to_catch() -> Vec<c_int> {
    #[cfg(target_os = "linux")]
    if let Ok(status) = std::fs::read_to_string("/proc/self/status")
        && let Some(mask) = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))
        && let Ok(ignored) = u128::from_str_radix(mask.trim(), 16)
    {
        let signals = [SIGINT, SIGTERM, signal_hook::consts::SIGHUP];
        return signals.into_iter().filter(|signal| ignored & (1 << (signal - 1)) == 0).collect();
    }
    // Other systems tell only unsafe code what is ignored. Catching SIGHUP would defeat `nohup`.
    vec![SIGINT, SIGTERM]
}

/// The number of the last signal.
pub fn received() -> u8 {
    RECEIVED.load(Ordering::Relaxed) as u8
}

/// Ends the process by the signal that it caught, if any. A shell stops a loop only for a command
/// that died of Ctrl-C, and not for one that exited with the same code.
pub fn die_if_received() {
    if received() != 0 {
        let _ = low_level::emulate_default_handler(received().into());
    }
}
