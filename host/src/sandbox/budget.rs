//! A guest's time and memory.

use std::time::{Duration, Instant};

use wasmtime::{ResourceLimiter, Result, bail};

use crate::config::Limits;

pub struct Budget {
    limits: Limits,
    pub deadline: Instant,
    /// Over all of its memories and tables: a limit for each would be no limit.
    bytes: usize,
}

impl Budget {
    /// `latest` is when the event's own time runs out.
    pub fn new(limits: Limits, latest: Instant) -> Self {
        let deadline = latest.min(Instant::now() + Duration::from_millis(limits.time_ms.into()));
        Self { limits, deadline, bytes: 0 }
    }

    /// Fails if waiting this much longer would pass the deadline.
    pub fn afford(&self, wait: Duration) -> Result<()> {
        if wait >= self.deadline.saturating_duration_since(Instant::now()) {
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
