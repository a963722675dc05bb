// The TypeScript template's guard as an ordinary hook. It only splits the command at operators.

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
