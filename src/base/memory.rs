//! How much memory this process can really get.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use sysinfo::{Process, ProcessRefreshKind, ProcessesToUpdate, System};

const UNLIMITED: ByteSize = ByteSize(u64::MAX);
/// A batch of small searches shares one measurement for this long.
const FRESH_FOR: Duration = Duration::from_millis(50);

/// What is left under each kind of limit. Where the system does not say, there is no limit.
#[derive(Clone, Copy, Debug)]
pub struct FreeMemory {
    /// Of the machine and of this process's cgroup, as Slurm, systemd and containers set it.
    physical: ByteSize,
    swap: ByteSize,
    /// Under `ulimit -v` and `ulimit -d`. Past this, an allocation aborts the process.
    pub address_space: ByteSize,
}

impl FreeMemory {
    pub const ENDLESS: Self =
        Self { physical: UNLIMITED, swap: UNLIMITED, address_space: UNLIMITED };

    /// This reads a dozen system files, which takes about as long as a whole stored lookup.
    pub fn measure() -> Self {
        let (Ok(mut system), Ok(pid)) = (System::new(), sysinfo::get_current_pid()) else {
            return Self {
                physical: UNLIMITED,
                swap: ByteSize(0),
                address_space: address_space_beside(0),
            };
        };
        system.refresh_memory();
        let memory_only = ProcessRefreshKind::nothing().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, memory_only);
        let process = system.process(pid);
        let of_machine = Some(system.available_memory()).filter(|&bytes| bytes > 0);
        // The group's other memory is cached files, which the system gives up when asked.
        let group = process.and_then(Process::cgroup_limits);
        let of_group = group.as_ref().map(|group| group.total_memory.saturating_sub(group.rss));
        Self {
            physical: of_machine.into_iter().chain(of_group).min().map_or(UNLIMITED, ByteSize),
            swap: ByteSize(group.map_or(u64::MAX, |group| group.free_swap).min(system.free_swap())),
            address_space: address_space_beside(process.map_or(0, Process::virtual_memory)),
        }
    }

    /// What is free now, or was a moment ago.
    pub fn recent() -> Self {
        static LAST: Mutex<Option<(Instant, FreeMemory)>> = Mutex::new(None);
        // After `fork`, the lock may be held by a thread that does not exist.
        let Ok(mut last) = LAST.try_lock() else { return Self::measure() };
        last.take_if(|(time, _)| time.elapsed() > FRESH_FOR);
        last.get_or_insert_with(|| (Instant::now(), Self::measure())).1
    }

    /// The same as the field, but quick where there is no such limit.
    pub fn measure_address_space() -> ByteSize {
        if address_space_beside(0) == UNLIMITED { UNLIMITED } else { Self::measure().address_space }
    }

    pub fn least(self) -> ByteSize {
        self.physical.min(self.address_space)
    }

    pub fn with_swap(self) -> ByteSize {
        ByteSize(self.physical.0.saturating_add(self.swap.0)).min(self.address_space)
    }
}

/// Only half counts, since a growing vector reserves up to twice the addresses that it fills.
#[cfg(unix)]
fn address_space_beside(mapped: u64) -> ByteSize {
    use rlimit::Resource;
    let limit = |resource: Resource| resource.get_soft().ok().filter(|&at| at != rlimit::INFINITY);
    let limits = [limit(Resource::AS).map(|all| all.saturating_sub(mapped)), limit(Resource::DATA)];
    limits.into_iter().flatten().min().map_or(UNLIMITED, |bytes| ByteSize(bytes / 2))
}

#[cfg(not(unix))]
fn address_space_beside(_mapped: u64) -> ByteSize {
    UNLIMITED
}
