/** @import { Event, Manifest } from "./tenter/index.ts" */
import { deny } from "./tenter/index.ts";

/** @type {Manifest} */
export const manifest = {
  summary: "Denies forced pushes",
  toolKinds: ["shell"],
  rules: { "force-push": "git push with --force" },
};

/** @param {Event} event */
export function guard(event) {
  if (event.commands().some((command) => command.matches("git push")?.has("--force", "-f"))) {
    return deny("force-push", "A forced push can erase others' commits. Use --force-with-lease.");
  }
}
