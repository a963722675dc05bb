import { deny, type Event, type Manifest, type Verdict } from "./tenter/index.ts";

export const manifest: Manifest = {
  summary: "Denies forced pushes",
  toolKinds: ["shell"],
  interests: [{ program: ["git"], word: ["push"] }],
  rules: { "force-push": "git push with --force" },
};

export function guard(event: Event): Verdict | undefined {
  if (event.invocations().some((call) => call.is("git push") && call.has("--force"))) {
    return deny("force-push", "A forced push can erase others' commits. Use --force-with-lease.");
  }
}
