// Exercises the helper in all three roles. probe.py does the same, and the cases have the right answers.

import * as tenter from "./tenter/index.ts";

const { glob, setting, state } = tenter;

export const settings = {
  globs: setting.strings(),
  limit: setting.number(1),
  report: setting.boolean(false),
  narrow: setting.boolean(false),
};
type Settings = tenter.Settings<typeof settings>;

// The top level runs during the build, where there is no host, as an author's unit tests do.
const argv = ["git", "-C", "x", "push"].map((text) => ({ text, literal: true }));
const fields = { argv, wrappers: [], env: [], decidesOutcome: true, cwd: null, stdin: null, fedBy: [] };
if (!new tenter.Command(fields).matches("git push")) throw new Error("global options need a host");

export function manifest({ narrow }: Settings): tenter.Manifest {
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

export function* guard(event: tenter.Event, project: tenter.Project, { globs, report }: Settings) {
  const say = (text: unknown) => tenter.warn("probe", `<${text}>`);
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

export function validator(event: tenter.Event) {
  return event.name() === "stop" ? [tenter.error("e", "an error", { path: "a.md", line: 2 })] : [];
}

export function injector(event: tenter.Event, project: tenter.Project) {
  return event.name() === "session-start" ? tenter.note(`<${project.find("*.md")}>`) : null;
}
