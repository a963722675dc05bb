/** @import { Event, Manifest } from "./tenter/index.ts" */
import { deny, ToolKind } from "./tenter/index.ts";

/** @type {Manifest} */
export const manifest = {
  version: "0.1.0",
  summary: "Denies forced pushes",
  toolKinds: [ToolKind.Shell],
  interests: [{ program: ["git"], word: ["push"] }],
  rules: { "force-push": "git push with --force" },
};

/** @param {Event} event */
export function guard(event) {
  if (event.invocations().some((call) => call.is("git push") && call.has("--force"))) {
    return deny("force-push", "A forced push can erase others' commits. Use --force-with-lease.");
  }
}
