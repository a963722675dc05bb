// Exercises the helper in all its roles. probe.py does the same, and the cases have the right answers.

import * as tenter from "./tenter/index.ts";

const { glob, setting, state } = tenter;

export const settings = {
  globs: setting.strings(),
  limit: setting.number(1),
  report: setting.boolean(false),
  narrow: setting.boolean(false),
  facts: setting.boolean(false),
};
type Settings = tenter.Settings<typeof settings>;

// The top level runs during the build, where there is no host, as an author's unit tests do.
const argv = ["git", "-C", "x", "push"].map((text) => ({ text, literal: true }));
const fields = { argv, wrappers: [], env: [], decidesOutcome: true, cwd: null, stdin: null, fedBy: [] };
if (!new tenter.Command(fields).matches("git push")) throw new Error("global options need a host");

export function manifest({ narrow, facts }: Settings): tenter.Manifest {
  if (facts) {
    const interests: tenter.Interest[] = [{ loss: "possible" }, { event: "post-tool", tool: "probe" }];
    interests.push({ text: "wake" }, { target: tenter.TargetKind.Package }, { doubts: "none", program: "wc" });
    // A released guest may have its names as plain strings.
    const events: string[] = ["pre-tool", tenter.EventName.PostTool];
    return {
      events,
      version: "1.2.3",
      source: "https://example.org/probe",
      timeMs: 2000,
      memoryMb: 200,
      flaws: ["a flaw"],
      reads: ["*.md"],
      wants: ["redact", "session-record", "action:tests"],
      interests: narrow ? interests : undefined,
    };
  }
  const interests = [
    { program: ["git"], word: "push" },
    { access: "write", path: ["docs"] },
  ];
  return { reads: ["*.md"], interests: narrow ? interests : undefined };
}

function* reported(event: tenter.Event) {
  yield "woken";
  for (const call of event.invocations()) {
    const marks = [
      (call.is("git stash drop") || call.is("odd one")) && "is",
      call.has("-f") && "has",
      call.hasEffect("network") && "network",
      call.dryRun && "dry",
      call.remote && "remote",
    ];
    const parts = [call.subcommand, call.operandTexts(), marks.filter(Boolean), call.values("-C", "--odd")];
    yield `call ${call.program}|${parts.join("|")}|${call.value("-C", "--odd") ?? ""}`;
  }
  for (const touch of event.touches()) yield `local ${touch.access} ${touch.relative}`;
  for (const touch of event.remoteTouches()) yield `remote ${touch.access} ${touch.path}`;
  for (const words of ["git push", "git stash drop", "kubectl delete", "cargo test", "docker compose rm"]) {
    if (event.commands().some((command) => command.matches(words))) yield `matches ${words}`;
  }
}

function* factsOf(event: tenter.Event, project: tenter.Project) {
  const line = (...values: unknown[]) => values.map((value) => value ?? "-").join("|");
  yield line("override", event.overrideOf("other"));
  yield line("names", event.is(tenter.EventName.PreTool), event.kind() === tenter.ToolKind.Shell);
  for (const it of event.targets(tenter.TargetKind.Host)) {
    yield line("host", it.name, it.literal, it.detail, it.command);
  }
  for (const it of event.doubts()) yield line("doubt", it.reason !== "", it.words);
  const output = event.output();
  if (output) yield line("output", output.text, output.exitCode);
  for (const index of event.touches().keys()) {
    const change = event.change(index);
    if (change) yield line("change", change.before, change.creates, change.after, change.movedFrom !== null);
    for (const kind of event.credentials(index)) yield line("credential", kind);
  }
  const { parts, outlooks } = event.loss();
  for (const it of parts) {
    yield line("lost", it.kind, it.name, it.path !== null, it.count, it.older, it.overwritten, it.command);
  }
  for (const it of outlooks) yield line("outlook", it.command, it.doubt !== null);
  event.keep(parts.filter((part) => part.older));
  const [program, path, ref] = event.shell()?.split(" ") ?? [];
  if (program === "ask-action") {
    const run = event.action(path);
    yield line("action", run?.succeeded, run?.output);
  }
  if (program !== "ask-git") return;
  yield line("file", project.gitStatus(path), project.gitText("head", path), project.gitText("index", path));
  yield line("refs", project.uniqueCommits(ref), project.upstream(), project.sessionChanges());
}

export function outputFilter(text: string, event: tenter.Event, _: tenter.Project, { facts }: Settings) {
  if (text === "fail") throw new tenter.GuestError("as told");
  return facts && text.includes("hide") ? `hidden from ${event.name()}` : text;
}

export function* guard(event: tenter.Event, project: tenter.Project, { globs, report, facts }: Settings) {
  const say = (text: unknown) => tenter.warn("probe", `<${text}>`);
  if (facts) return yield* [...factsOf(event, project)].map(say);
  if (report) return yield* [...reported(event)].map(say);
  for (const touch of event.touches()) {
    if (globs.length) yield say(`${touch.access} ${glob.matchesAny(globs, touch.relative ?? "") ? "in" : "out"}`);
  }
  for (const command of event.commands()) {
    if (command.program() === "crash") {
      console.log("printed", 1);
      throw new RangeError("private detail");
    } else if (command.program() === "show") {
      yield say(project.readText(command.argv[1].text));
    } else if (command.program() === "facts") {
      yield tenter.ask("probe", `<${event.outcome()} ${event.toolKind()} ${event.agent() ?? "main"}>`);
    } else if (command.program() === "count") {
      state.session.set("n", (state.session.get<number>("n") ?? 0) + 1);
      yield say(`${state.session.keys()} ${state.session.get("n")}`);
    } else {
      const [name, rest] = command.subcommand() ?? ["", command.args()];
      const args = rest.withValues("-o");
      const operands = args.operands().map((word) => word.text);
      yield say(`${name}|${args.has("-f") ? "f" : ""}|${args.value("-o", "--out") ?? ""}|${operands}`);
    }
  }
}

/** Never called. The build's type check fails if a mistyped name is accepted. */
export function mistyped(event: tenter.Event) {
  // @ts-expect-error
  return event.is("pretool") || event.kind() === "Bash";
}

export function validator(event: tenter.Event) {
  return event.name() === "stop" ? [tenter.error("e", "an error", { path: "a.md", line: 2 })] : [];
}

export function injector(event: tenter.Event, project: tenter.Project) {
  return event.name() === "session-start" ? tenter.note(`<${project.find("*.md")}>`) : null;
}
