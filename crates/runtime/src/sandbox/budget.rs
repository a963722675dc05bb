//! A guest's time and memory.

use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use wasmtime::{ResourceLimiter, Result, bail, ensure};

use tenter_core::config::Limits;

/// Far more than a real guest asks for at one event.
const FREE_LISTINGS: u32 = 32;

/// A guest's own limit counts processor time, so that a busy machine fails no guest. The event's goes by the clock.
pub struct Budget {
    limits: Limits,
    /// When the event's own time runs out.
    pub deadline: Instant,
    /// The reading of this thread's processor time at which the guest has used up its own.
    processor_limit: Duration,
    /// When its last timer ends.
    wakes: Instant,
    listings: u32,
    /// Over all of its memories and tables: a limit for each would be no limit.
    bytes: usize,
}

impl Budget {
    pub fn new(limits: Limits, deadline: Instant) -> Self {
        let processor_limit = processor_time() + Duration::from_millis(limits.time_ms.into());
        Self { limits, deadline, processor_limit, wakes: Instant::now(), listings: 0, bytes: 0 }
    }

    /// Fails if the guest has no time left.
    pub fn check(&self) -> Result<()> {
        self.check_after(Duration::ZERO)
    }

    /// Sleeping uses no processor time, so a timer is charged when it is set. Timers that overlap count once.
    pub fn charge_timer(&mut self, wait: Duration) -> Result<()> {
        self.check_after(wait)?;
        let now = Instant::now();
        let added = (now + wait).saturating_duration_since(self.wakes.max(now));
        self.processor_limit = self.processor_limit.saturating_sub(added);
        self.wakes = self.wakes.max(now + wait);
        Ok(())
    }

    fn check_after(&self, wait: Duration) -> Result<()> {
        let own = self.processor_limit.saturating_sub(processor_time());
        ensure!(wait < own, "it ran past its time limit (limits.time-ms = {})", self.limits.time_ms);
        let events = self.deadline.saturating_duration_since(Instant::now());
        ensure!(wait < events, "it ran past the time limit of the whole event, which includes compiling guests");
        Ok(())
    }

    /// Runs the host's own shared work off the guest's clock: whichever guest asks first should not pay for it.
    pub fn excuse<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let started = processor_time();
        let result = work();
        self.processor_limit += processor_time().saturating_sub(started);
        result
    }

    /// Lists files. The project's size is not the guest's doing, so only a guest that keeps asking pays for it.
    pub fn list_files<T>(&mut self, work: impl FnOnce(Instant) -> T) -> T {
        let deadline = self.deadline;
        self.listings += 1;
        if self.listings > FREE_LISTINGS { work(deadline) } else { self.excuse(|| work(deadline)) }
    }

    fn grow(&mut self, bytes: usize) -> Result<bool> {
        self.bytes = self.bytes.saturating_add(bytes);
        if self.bytes as u64 > u64::from(self.limits.memory_mb) << 20 {
            bail!("it ran past its memory limit (limits.memory-mb = {})", self.limits.memory_mb);
        }
        Ok(true)
    }
}

fn processor_time() -> Duration {
    ThreadTime::now().as_duration()
}

impl ResourceLimiter for Budget {
    fn memory_growing(&mut self, current: usize, desired: usize, _maximum: Option<usize>) -> Result<bool> {
        self.grow(desired - current)
    }

    fn table_growing(&mut self, current: usize, desired: usize, _maximum: Option<usize>) -> Result<bool> {
        self.grow((desired - current).saturating_mul(size_of::<usize>()))
    }

    fn instances(&self) -> usize {
        500
    }

    fn tables(&self) -> usize {
        100
    }

    /// Each memory reserves gigabytes of address space.
    fn memories(&self) -> usize {
        16
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIMITS: Limits = Limits { time_ms: 20, memory_mb: 1 };
    const HOUR: Duration = Duration::from_secs(3600);

    #[test]
    fn an_overrun_names_the_limit_that_was_met() {
        for (left, wait, named) in [(Duration::ZERO, Duration::ZERO, "whole event"), (HOUR, HOUR, "time-ms = 20")] {
            let cause = Budget::new(LIMITS, Instant::now() + left).charge_timer(wait).unwrap_err().to_string();
            assert!(cause.contains(named), "{cause}");
        }
    }

    #[test]
    fn time_without_the_processor_is_free_unless_the_guest_asked_for_it() {
        let mut budget = Budget::new(LIMITS, Instant::now() + HOUR);
        std::thread::sleep(Duration::from_millis(40));
        budget.charge_timer(Duration::from_millis(12)).unwrap();
        std::thread::sleep(Duration::from_millis(12));
        budget.charge_timer(Duration::from_millis(12)).unwrap_err();
    }
}
