//! Timing whole processes, from start to exit.

use std::fs::File;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

pub struct Case {
    pub name: &'static str,
    pub command: Command,
    pub payload: PathBuf,
    /// Part of the right answer. A hook that fails quickly must not count as fast.
    pub expected: &'static str,
    /// A folder to remove before each run.
    pub emptied: Option<PathBuf>,
    /// A slow case runs only in every so many rounds.
    pub every: usize,
}

pub struct Figures {
    pub name: &'static str,
    pub median_ms: f64,
    pub p99_ms: f64,
    pub peak_mb: f64,
}

impl Case {
    pub fn new(name: &'static str, command: Command, payload: PathBuf, expected: &'static str) -> Self {
        Self { name, command, payload, expected, emptied: None, every: 1 }
    }

    fn ready(&mut self) -> Result<&mut Command> {
        if let Some(folder) = self.emptied.as_ref().filter(|folder| folder.exists()) {
            std::fs::remove_dir_all(folder)?;
        }
        Ok(self.command.stdin(File::open(&self.payload)?))
    }

    fn verify(&mut self) -> Result<()> {
        let output = self.ready()?.stdout(Stdio::piped()).output()?;
        let answer = String::from_utf8_lossy(&output.stdout);
        ensure!(output.status.success() && answer.contains(self.expected), "wanted {}, got {output:?}", self.expected);
        Ok(())
    }

    pub fn time(&mut self) -> Result<(Duration, u64)> {
        let command = self.ready()?.stdout(Stdio::null());
        let started = Instant::now();
        let usage = command.spawn()?.wait4()?;
        let elapsed = started.elapsed();
        ensure!(usage.status.success(), "it ended with {}", usage.status);
        Ok((elapsed, usage.rusage.maxrss))
    }
}

/// Each round runs every case once, in a new order, so that neither noise nor a neighbour favours one.
pub fn measure(cases: &mut [Case], rounds: usize) -> Result<Vec<Figures>> {
    let verify_all = |cases: &mut [Case]| cases.iter_mut().try_for_each(|case| case.verify().context(case.name));
    verify_all(cases)?;
    let mut samples = vec![Vec::new(); cases.len()];
    let (mut order, mut random): (Vec<_>, _) = ((0..cases.len()).collect(), fastrand::Rng::with_seed(1));
    for round in 0..rounds {
        random.shuffle(&mut order);
        for &index in &order {
            let case = &mut cases[index];
            if round % case.every == 0 {
                samples[index].push(case.time().context(case.name)?);
            }
        }
    }
    verify_all(cases)?;
    Ok(cases.iter().zip(samples).map(|(case, samples)| summarise(case.name, samples)).collect())
}

fn summarise(name: &'static str, mut samples: Vec<(Duration, u64)>) -> Figures {
    samples.sort();
    let percentile = |percent: usize| samples[(samples.len() * percent).div_ceil(100) - 1].0.as_secs_f64() * 1000.0;
    let peak_mb = samples.iter().map(|(_, bytes)| *bytes).max().unwrap_or(0) as f64 / 1e6;
    Figures { name, median_ms: percentile(50), p99_ms: percentile(99), peak_mb }
}
