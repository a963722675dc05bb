//! Files for shells, `man` and editors, made from the definitions that tenter itself uses.

use std::process::ExitCode;

use anyhow::Result;

use super::output;
use crate::config::Document;

pub fn completions(shell: clap_complete::Shell, mut cli: clap::Command) -> Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut cli, "tenter", &mut script);
    print(script)
}

pub fn man(cli: clap::Command) -> Result<ExitCode> {
    let mut page = Vec::new();
    clap_mangen::Man::new(cli).render(&mut page)?;
    print(page)
}

pub fn schema() -> Result<ExitCode> {
    // Draft 7 is what TOML editors understand.
    let generator = schemars::generate::SchemaSettings::draft07().into_generator();
    print(serde_json::to_vec_pretty(&generator.into_root_schema_for::<Document>())?)
}

fn print(bytes: Vec<u8>) -> Result<ExitCode> {
    output::print_raw(String::from_utf8(bytes)?.trim_end());
    output::exit(true)
}
