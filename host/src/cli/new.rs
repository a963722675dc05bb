//! `tenter new`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use super::output::{self, say};
use tenter_devkit::authoring::{Folder, Language, template};

#[derive(clap::Args)]
pub struct Args {
    /// The folder to create; the guest takes its name
    name: PathBuf,
    #[arg(long, value_enum, ignore_case = true, default_value = "rust")]
    lang: Language,
    #[arg(long, value_parser = ["guard", "validator", "injector"], default_value = "guard")]
    role: String,
}

pub fn main(Args { name, lang, role }: &Args) -> Result<ExitCode> {
    let folder = Folder::at(name)?;
    template::create(&folder, *lang, role)?;
    say!("Created the {role} {} in {}.", folder.name, folder.path.display());
    say!("Next, in that folder: `tenter build`, then `tenter test`.");
    output::exit(true)
}
