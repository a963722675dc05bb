// The guard of examples/guard-ts as an ordinary hook. It splits the command at operators and parses no further.

/** @param {string[]} words */
function isForcedPush(words) {
  return words[0] === "git" && words.includes("push") && words.some((word) => /^(--force|-[a-z]*f[a-z]*)$/.test(word));
}

/** @type {string} */
const command = JSON.parse(require("node:fs").readFileSync(0, "utf8")).tool_input.command ?? "";
const forced = command.split(/[;&|\n]/).some((part) => isForcedPush(part.trim().split(/\s+/)));
const hookSpecificOutput = {
  hookEventName: "PreToolUse",
  permissionDecision: "deny",
  permissionDecisionReason: "A forced push can erase others' commits. Use --force-with-lease.",
};
console.log(JSON.stringify(forced ? { hookSpecificOutput } : {}));
