"""Compares the log with what rsyslog received and with the OTLP export: `sinks.py LOG RECEIVED EXPORT`."""

import json
import sys
from datetime import datetime
from pathlib import Path

# The CI step `audit` installs these apart from the tools that check types.
from google.protobuf import json_format  # type: ignore[import-untyped]
from opentelemetry.proto.collector.logs.v1 import logs_service_pb2  # type: ignore[import-not-found]


def check_syslog(line: str, message: str) -> bool:
    """Returns whether the line was shortened."""
    priority, program, text = message.split(" ", 2)
    logged, sent = json.loads(line), json.loads(text)
    severity = "warning" if logged.get("decision") in ("ask", "deny") else "info"
    assert (priority, program) == (f"authpriv.{severity}", "tenter"), message
    assert text == line or (sent["shortened"] and sent["hash"] == logged["hash"]), message
    return text != line


def check_export(line: str, exported: str) -> None:
    # The parser refuses a field that the definitions do not have.
    (logs,) = json_format.Parse(exported, logs_service_pb2.ExportLogsServiceRequest()).resource_logs
    (record,) = logs.scope_logs[0].log_records
    logged = json.loads(line)
    attributes = {pair.key: pair.value for pair in [*logs.resource.attributes, *record.attributes]}
    assert record.body.string_value == line
    assert record.time_unix_nano // 10**6 == round(datetime.fromisoformat(logged["time"]).timestamp() * 1000)
    assert attributes["tenter.seq"].int_value == logged["seq"]
    assert attributes["host.name"].string_value == logged["host"]
    assert attributes["user.name"].string_value == logged["user"]


def main() -> None:
    lines, messages, requests = (Path(path).read_text(encoding="utf-8").split("\n")[:-1] for path in sys.argv[1:])
    shortened = [check_syslog(line, message) for line, message in zip(lines, messages, strict=True)]
    assert shortened.count(True) == 1, shortened
    for line, exported in zip(lines, requests, strict=True):
        check_export(line, exported)
    print(f"rsyslog received {len(lines)} lines, and opentelemetry-proto parsed as many requests")


if __name__ == "__main__":
    main()
