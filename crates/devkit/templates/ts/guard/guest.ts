import { deny, type Event, type Manifest, type Verdict } from "./tenter/index.ts";

export const manifest: Manifest = {
  summary: "Denies forced pushes",
  toolKinds: ["shell"],
  rules: { "force-push": "git push with --force" },
};

export function guard(event: Event): Verdict | undefined {
  if (event.commands().some((command) => command.matches("git push")?.has("--force", "-f"))) {
    return deny("force-push", "A forced push can erase others' commits. Use --force-with-lease.");
  }
}
