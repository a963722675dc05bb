//! The schemas that the configured guests declare for their settings, as part of the configuration's.

use anyhow::{Context, Result};
use schemars::Schema;
use serde_json::{Map, Value};

use super::output::warn;
use tenter_core::config::Instance;
use tenter_runtime::pipeline::Pipeline;
use tenter_runtime::workspace::Workspace;

pub fn add(schema: &mut Schema, workspace: Workspace) {
    let mut pipeline = Pipeline::new(workspace);
    let workspace = pipeline.workspace.clone();
    let Some(guests) = schema.pointer_mut("/properties/guests") else { return };
    // Of two with one name the lower layer's stays, since the schema is mostly for the project's file.
    for guest in workspace.config.guests.iter().filter(|guest| guest.location.is_some()) {
        match declared(guest, &mut pipeline) {
            Ok(Some(settings)) => {
                let mut table = guests["additionalProperties"].clone();
                table["properties"]["settings"] = nested(settings, &guest.name);
                guests["properties"][&guest.name] = table;
            }
            Ok(None) => {}
            Err(error) => warn(format!("warning: the settings of {} are left out: {error:#}", guest.name)),
        }
    }
}

fn declared(guest: &Instance, pipeline: &mut Pipeline) -> Result<Option<Map<String, Value>>> {
    let mut manifest = pipeline.inspect(guest)?.manifest;
    // The schema helps most while the settings are wrong.
    if manifest.is_err() {
        let mut unset = guest.clone();
        unset.settings = "{}".into();
        manifest = pipeline.inspect(&unset)?.manifest.or(manifest);
    }
    let text = manifest.map_err(anyhow::Error::msg)?.details.settings_schema;
    text.map(|text| serde_json::from_str(&text).context("its schema is no JSON object")).transpose()
}

/// It is no longer a document of its own, so its references must count from the new root.
fn nested(mut schema: Map<String, Value>, guest: &str) -> Value {
    schema.retain(|keyword, _| keyword != "$schema" && keyword != "$id");
    let mut schema = Value::from(schema);
    move_references(&mut schema, &format!("#/properties/guests/properties/{guest}/properties/settings"));
    schema
}

fn move_references(value: &mut Value, root: &str) {
    if let Some(Value::String(target)) = value.get_mut("$ref")
        && (target == "#" || target.starts_with("#/"))
    {
        target.replace_range(..1, root);
    }
    match value {
        Value::Object(keywords) => keywords.values_mut().for_each(|part| move_references(part, root)),
        Value::Array(items) => items.iter_mut().for_each(|item| move_references(item, root)),
        _ => {}
    }
}
