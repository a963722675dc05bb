//! The default guards over many different shell calls, each beside `/bin/true`.

use std::path::Path;
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::rivals::TRUE;
use super::timing::Case;
use crate::stage::{Stage, WIRED, shell};

const HOME: &str = "calls";

/// A command, and how often it occurs.
pub type Sample = Vec<(String, usize)>;

pub struct Distribution {
    /// Both in multiples of `/bin/true`.
    pub median: f64,
    pub p95: f64,
    pub peak_mb: f64,
    /// The percentage of the calls that wake no guest, and so start no engine.
    pub asleep: f64,
}

pub fn ordinary() -> Result<Sample> {
    let lines = include_str!("ordinary.txt").lines().filter(|line| !line.starts_with('#'));
    let entry = |line: &str| line.split_once(' ').and_then(|(count, it)| Some((it.to_owned(), count.parse().ok()?)));
    lines.map(|line| entry(line).with_context(|| format!("no count in `{line}`"))).collect()
}

/// JSON lines with `command`, and `n` if it occurred more than once.
pub fn recorded(file: &Path) -> Result<Sample> {
    let mut sample = Sample::new();
    for line in std::fs::read_to_string(file).with_context(|| file.display().to_string())?.lines() {
        let call: Value = serde_json::from_str(line)?;
        let command = call["command"].as_str().context("a line has no `command`")?;
        sample.push((command.to_owned(), call["n"].as_u64().unwrap_or(1) as usize));
    }
    Ok(sample)
}

/// Each round times every call as often as it occurs, in a new order.
pub fn measure(stage: &Stage, sample: &Sample, rounds: usize) -> Result<Distribution> {
    stage.initialise(HOME)?;
    let mut order = Vec::new();
    let mut asleep = 0;
    for (command, count) in sample {
        let payload = stage.payload(HOME, shell(command))?;
        asleep += if wakes_a_guest(stage, &payload)? { 0 } else { *count };
        order.extend(std::iter::repeat_n(payload, *count));
    }
    let mut idle = Case::new(TRUE, stage.command(HOME, "/bin/true")?, order[0].clone(), "");
    let mut hook = Case::new("a call", stage.command(HOME, stage.binary)?, order[0].clone(), "");
    hook.command.args(WIRED);
    let (mut times, mut idle_times, mut peak) = (Vec::new(), Vec::new(), 0);
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..rounds {
        random.shuffle(&mut order);
        for payload in &order {
            hook.payload.clone_from(payload);
            let (time, memory) = hook.time()?;
            times.push(time);
            peak = peak.max(memory);
            idle_times.push(idle.time()?.0);
        }
    }
    times.sort();
    idle_times.sort();
    let ratio =
        |percent: usize| times[(times.len() * percent).div_ceil(100) - 1].div_duration_f64(idle_times[times.len() / 2]);
    let asleep = 100.0 * asleep as f64 / order.len() as f64;
    Ok(Distribution { median: ratio(50), p95: ratio(95), peak_mb: peak as f64 / 1e6, asleep })
}

/// Also makes sure that no guest fails, since a hook that fails quickly must not count as fast.
fn wakes_a_guest(stage: &Stage, payload: &Path) -> Result<bool> {
    let mut check = stage.command(HOME, stage.binary)?;
    let output = check.args(["check", "--json", "--payload"]).arg(payload).stdin(Stdio::null()).output()?;
    let answer: Value = serde_json::from_slice(&output.stdout)?;
    let guests = answer["guests"].as_array().context("`check` lists no guests")?;
    ensure!(guests.len() == 4 && guests.iter().all(|guest| guest["error"].is_null()), "a guard failed: {answer}");
    // A version without interests wakes them all, and does not say so.
    Ok(guests.iter().any(|guest| guest["woken"] != false))
}
