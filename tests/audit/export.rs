//! `tenter log --format otlp`. The CI step `audit` has OpenTelemetry's own definitions parse it.

use serde_json::{Value, json};

use super::guarded;
use crate::support::assert_has;

#[test]
fn each_line_that_the_filters_keep_is_one_export_request() {
    let fixture = guarded("");
    for _ in 0..51 {
        fixture.shell("ls");
    }
    fixture.shell("bad");
    assert_eq!(fixture.run(&["log", "--format", "otlp"]).exits(0).stdout.lines().count(), 52);

    let request = fixture.run(&["log", "--format", "otlp", "--decision", "deny"]).json();
    let logs = &request["resourceLogs"][0];
    assert_eq!(
        logs["resource"]["attributes"][0],
        json!({ "key": "service.name", "value": { "stringValue": "tenter" } })
    );
    let record = &logs["scopeLogs"][0]["logRecords"][0];
    assert_eq!(record["body"]["stringValue"], fixture.text(fixture.log_file()).lines().last().unwrap());
    assert_eq!(json!([record["severityText"], record["eventName"]]), json!(["WARN", "tenter.pre-tool"]));
    let attribute = |key: &str| -> Value {
        record["attributes"].as_array().unwrap().iter().find(|it| it["key"] == key).unwrap()["value"].clone()
    };
    assert_eq!(attribute("tenter.seq"), json!({ "intValue": "52" }));
    assert_eq!(attribute("tenter.rules"), json!({ "arrayValue": { "values": [{ "stringValue": "a.no" }] } }));
    assert_has(&fixture.run(&["log", "--format", "otlp", "--summary"]).exits(2).stderr, &["for the log's lines"]);
}
