//! Files for shells and editors, made from the definitions that tenter itself uses.

use std::process::ExitCode;

use anyhow::Result;
use schemars::Schema;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::Value;

use super::{output, settings_schemas};
use tenter_core::config::Document;
use tenter_core::places::Folders;
use tenter_runtime::workspace::Workspace;

pub fn completions(shell: clap_complete::Shell, mut cli: clap::Command) -> Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut cli, "tenter", &mut script);
    output::print_raw(String::from_utf8(script)?.trim_end());
    output::exit(true)
}

pub fn schema(folders: &Folders) -> Result<ExitCode> {
    let mut schema = general_schema();
    // A package's build may run this where there is no home folder, and so no configuration.
    if let Ok(workspace) = Workspace::here(folders) {
        settings_schemas::add(&mut schema, workspace);
    }
    output::print_json(&schema)?;
    output::exit(true)
}

pub fn json_schema() -> Result<String> {
    Ok(serde_json::to_string_pretty(&general_schema())?)
}

fn general_schema() -> Schema {
    // Draft 7 is what TOML editors understand.
    let mut settings = SchemaSettings::draft07();
    settings.inline_subschemas = true;
    let generator = settings.with_transform(RecursiveTransform(fit_toml)).into_generator();
    generator.into_root_schema_for::<Document>()
}

/// TOML has no null, which editors would offer and name in their messages, and they know no `uint32`.
fn fit_toml(schema: &mut Schema) {
    let Some(keywords) = schema.as_object_mut() else { return };
    keywords.retain(|keyword, value| keyword != "format" && !value.is_null());
    if let Some(Value::Array(values)) = keywords.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
    if let Some(kind) = keywords.get_mut("type")
        && let Some([one, null]) = kind.as_array().map(Vec::as_slice)
        && null == "null"
    {
        *kind = one.clone();
    }
}
