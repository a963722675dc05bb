import { deny, type Event, type Manifest, ToolKind, type Verdict } from "./tenter/index.ts";

export const manifest: Manifest = {
  version: "0.1.0",
  summary: "Denies forced pushes",
  toolKinds: [ToolKind.Shell],
  interests: [{ program: ["git"], word: ["push"] }],
  rules: { "force-push": "git push with --force" },
};

export function guard(event: Event): Verdict | undefined {
  if (event.invocations().some((call) => call.is("git push") && call.has("--force"))) {
    return deny("force-push", "A forced push can erase others' commits. Use --force-with-lease.");
  }
}
