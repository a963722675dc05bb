//! A guest's time and memory.

use std::time::{Duration, Instant};

use wasmtime::{ResourceLimiter, Result, bail, ensure};

use crate::config::Limits;

pub struct Budget {
    limits: Limits,
    pub deadline: Instant,
    /// The deadline is the event's, so a higher limit of its own would not help.
    cut_short: bool,
    /// Over all of its memories and tables: a limit for each would be no limit.
    bytes: usize,
}

impl Budget {
    /// `latest` is when the event's own time runs out.
    pub fn new(limits: Limits, latest: Instant) -> Self {
        let own = Instant::now() + Duration::from_millis(limits.time_ms.into());
        Self { limits, deadline: latest.min(own), cut_short: latest < own, bytes: 0 }
    }

    /// Fails if waiting this much longer would pass the deadline.
    pub fn afford(&self, wait: Duration) -> Result<()> {
        if wait >= self.deadline.saturating_duration_since(Instant::now()) {
            ensure!(!self.cut_short, "it ran past the time limit of the whole event, which includes compiling guests");
            bail!("it ran past its time limit (limits.time-ms = {})", self.limits.time_ms);
        }
        Ok(())
    }

    /// Runs the host's own shared work off the guest's clock: whichever guest asks first should not pay for it.
    pub fn excuse<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let result = work();
        self.deadline += started.elapsed();
        result
    }

    fn grow(&mut self, bytes: usize) -> Result<bool> {
        self.bytes = self.bytes.saturating_add(bytes);
        if self.bytes as u64 > u64::from(self.limits.memory_mb) << 20 {
            bail!("it ran past its memory limit (limits.memory-mb = {})", self.limits.memory_mb);
        }
        Ok(true)
    }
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

    #[test]
    fn an_overrun_names_the_limit_that_was_met() {
        let hour = Duration::from_secs(3600);
        for (left, named) in [(Duration::ZERO, "the whole event"), (hour, "limits.time-ms = 1000")] {
            let budget = Budget::new(Limits { time_ms: 1000, memory_mb: 1 }, Instant::now() + left);
            let cause = budget.afford(hour).unwrap_err().to_string();
            assert!(cause.contains(named), "{cause}");
        }
    }
}
