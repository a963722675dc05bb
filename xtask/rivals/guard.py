"""The Python template's guard as an ordinary hook. It splits the command at operators and parses no further."""

import json
import re
import sys


def is_forced_push(words: list[str]) -> bool:
    if words[:1] != ["git"] or "push" not in words:
        return False
    return any(re.fullmatch(r"--force|-[a-z]*f[a-z]*", word) for word in words)


command = json.load(sys.stdin)["tool_input"].get("command", "")
if any(is_forced_push(part.split()) for part in re.split(r"[;&|\n]", command)):
    reason = "A forced push can erase others' commits. Use --force-with-lease."
    output = {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": reason}
    print(json.dumps({"hookSpecificOutput": output}))
else:
    print("{}")
