// Keeps JSON, YAML and TOML files valid.

import { EXTENSIONS, flawOf } from "./formats.ts";
import own from "./package.json" with { type: "json" };
import * as tenter from "./tenter/index.ts";

const { EventName, glob, setting, state } = tenter;

const FILES = EXTENSIONS.map((extension) => `**/*.${extension}`);
const WITH_COMMENTS = ["**/{ts,js}config*.json", "**/.vscode/*.json", "**/devcontainer.json"];

export const settings = {
  ignore: setting.described("Globs of files that need not be valid, such as templates.", setting.strings()),
};
type Settings = tenter.Settings<typeof settings>;

export const manifest: tenter.Manifest = {
  version: own.version,
  summary: "Keeps JSON, YAML and TOML files valid",
  events: [EventName.PreTool, EventName.PostTool],
  interests: [
    { event: EventName.PreTool, access: "write" },
    { event: EventName.PostTool, state: "pending:" },
  ],
  reads: FILES,
  rules: { invalid: "A write would make a valid file invalid", broken: "A command has made a valid file invalid" },
  // The YAML parser takes its time in an interpreter.
  timeMs: 5000,
};

export function* guard(event: tenter.Event, _: tenter.Project, { ignore }: Settings): Iterable<tenter.Verdict> {
  if (!event.is(EventName.PreTool)) return;
  for (const [index, { access, relative: path }] of event.touches().entries()) {
    if (access !== "write" || !path || !glob.matchesAny(FILES, path)) continue;
    const change = event.change(index);
    if (!change || glob.matchesAny(WITH_COMMENTS, path) || glob.matchesAny(ignore, path)) continue;
    // A file that is broken already may be mended in several steps.
    const wasValid = () => change.creates || (change.before !== null && !flawOf(path, change.before));
    if (change.after === null) {
      if (wasValid()) state.session.set(`pending:${path}`, path);
      continue;
    }
    const flaw = flawOf(path, change.after);
    if (flaw && wasValid()) yield tenter.deny("invalid", `This would leave ${path} invalid: ${flaw}. Correct it.`);
  }
}

/** Where the text could not be known beforehand, as with `sed -i`, the file is read once the call has run. */
export function* validator(event: tenter.Event, project: tenter.Project): Iterable<tenter.Finding> {
  if (!event.is(EventName.PostTool)) return;
  for (const key of state.session.keys("pending:")) {
    const path = state.session.get<string>(key) ?? "";
    state.session.remove(key);
    const text = project.readOptional(path);
    const flaw = text !== null && flawOf(path, text);
    if (flaw) yield tenter.error("broken", `It is no longer valid: ${flaw}. Correct it.`, { path });
  }
}
