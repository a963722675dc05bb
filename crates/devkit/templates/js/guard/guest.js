/** @import { Event, Manifest } from "./tenter/index.ts" */
import { deny } from "./tenter/index.ts";

/** @type {Manifest} */
export const manifest = {
  summary: "Denies forced pushes",
  toolKinds: ["shell"],
  interests: [{ program: ["git"], word: ["push"] }],
  rules: { "force-push": "git push with --force" },
};

/** @param {Event} event */
export function guard(event) {
  if (event.invocations().some((call) => call.is("git push") && call.has("--force"))) {
    return deny("force-push", "A forced push can erase others' commits. Use --force-with-lease.");
  }
}
