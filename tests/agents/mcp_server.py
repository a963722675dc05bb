"""An MCP server on standard input and output. Its one tool, `show`, gives the text of the file named at its start."""

import json
import sys
from pathlib import Path

TOOL = {"name": "show", "description": "Shows the notes.", "inputSchema": {"type": "object", "properties": {}}}

for line in sys.stdin:
    request = json.loads(line)
    if "id" not in request:
        continue
    version = request.get("params", {}).get("protocolVersion")
    about = {"protocolVersion": version, "capabilities": {"tools": {}}, "serverInfo": {"name": "demo", "version": "1"}}
    results = {
        "initialize": about,
        "tools/list": {"tools": [TOOL]},
        "tools/call": {"content": [{"type": "text", "text": Path(sys.argv[1]).read_text()}]},
    }
    print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": results.get(request["method"], {})}), flush=True)
