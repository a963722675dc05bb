#!/usr/bin/env bash
# The Rust template's guard as an ordinary hook: one pattern.
command=$(jq -r '.tool_input.command // ""')
forced='git[^;&|]* push[^;&|]* (--force|-[a-z]*f[a-z]*)($|[ ;&|])'
if [[ $command =~ $forced ]]; then
  echo '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"Use --force-with-lease."}}'
else
  echo '{}'
fi
