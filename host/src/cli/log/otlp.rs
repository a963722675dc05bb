//! `tenter log --format otlp`: each line as one export request of OTLP/JSON, which is what the OpenTelemetry
//! collector's `otlpjsonfile` receiver reads.

use std::time::UNIX_EPOCH;

use serde_json::{Map, Value, json};

use tenter_core::decision::Ruling;
use tenter_runtime::audit::Record;

/// The keys that say where a line comes from, and their names in OpenTelemetry's conventions.
const RESOURCE: [(&str, &str); 2] = [("version", "service.version"), ("host", "host.name")];
const CONVENTIONAL: [(&str, &str); 4] = [
    ("user", "user.name"),
    ("session", "session.id"),
    ("tool", "gen_ai.tool.name"),
    ("call-id", "gen_ai.tool.call.id"),
];

pub fn request(record: &Record, line: &str) -> String {
    let fields: Map<String, Value> = serde_json::from_str(line).unwrap_or_default();
    let renamed = |(key, name): &(&str, &str)| attribute(name, fields.get(*key)?);
    let mut resource = Vec::from_iter(attribute("service.name", &"tenter".into()));
    resource.extend(RESOURCE.iter().filter_map(renamed));

    let mut attributes = Vec::from_iter(CONVENTIONAL.iter().filter_map(renamed));
    attributes.extend(fields.iter().filter_map(|(key, value)| attribute(&format!("tenter.{key}"), value)));
    let deciding = record.guests.iter().filter(|guest| guest.objects() && !guest.observed);
    let rules = Vec::from_iter(deciding.flat_map(|it| it.deciding_rules()).map(|rule| json!({ "stringValue": rule })));
    if !rules.is_empty() {
        attributes.push(json!({ "key": "tenter.rules", "value": { "arrayValue": { "values": rules } } }));
    }

    let (severity_number, severity_text) = match record.ruling() {
        _ if record.fault.is_some() => (17, "ERROR"),
        Some(ruling) if ruling >= Ruling::Ask => (13, "WARN"),
        _ => (9, "INFO"),
    };
    // Zero stands for a time that is not known.
    let since_1970 = record.moment().and_then(|moment| moment.duration_since(UNIX_EPOCH).ok()).unwrap_or_default();
    let log_record = json!({
        "timeUnixNano": u64::try_from(since_1970.as_nanos()).unwrap_or_default().to_string(),
        "severityNumber": severity_number,
        "severityText": severity_text,
        "eventName": format!("tenter.{}", record.event),
        "body": { "stringValue": line },
        "attributes": attributes,
    });
    let scope_logs = json!([{ "scope": { "name": "tenter" }, "logRecords": [log_record] }]);
    json!({ "resourceLogs": [{ "resource": { "attributes": resource }, "scopeLogs": scope_logs }] }).to_string()
}

/// None for a list or an object, which only the body holds. OTLP writes a 64-bit number as text.
fn attribute(key: &str, value: &Value) -> Option<Value> {
    let value = match value {
        Value::String(text) => json!({ "stringValue": text }),
        Value::Bool(truth) => json!({ "boolValue": truth }),
        Value::Number(number) => json!({ "intValue": number.as_i64()?.to_string() }),
        _ => return None,
    };
    Some(json!({ "key": key, "value": value }))
}
