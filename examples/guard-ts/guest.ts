import { deny, type Event, type Manifest, type Project, type Settings, setting, type Verdict } from "./tenter/index.ts";

export const manifest: Manifest = {
  summary: "Denies forced pushes",
  toolKinds: ["shell"],
  interests: [{ program: ["git"], word: ["push"] }],
  rules: { "force-push": "A push that overwrites the remote's history" },
};

/** If `branches` are given, only a forced push that names one of them is denied. */
export const settings = { branches: setting.strings() };

export function* guard(event: Event, _project: Project, { branches }: Settings<typeof settings>): Iterable<Verdict> {
  for (const call of event.invocations()) {
    if (!call.is("git push") || !call.has("--force")) continue;
    if (branches.length === 0 || call.operandTexts().some((word) => branches.includes(word))) {
      yield deny("force-push", "A forced push can erase others' commits. Use --force-with-lease.");
    }
  }
}
