#!/usr/bin/env bash
# The smallest useful hook in bash and jq: one pattern.
command=$(jq -r '.tool_input.command // ""')
if [[ $command =~ rm[[:space:]]+-[a-z]*r ]]; then
  echo '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"ask","permissionDecisionReason":"Recursive delete."}}'
else
  echo '{}'
fi
