// Exercises the helper in all three roles. probe.py does the same, and cases.toml has the right answers.

import * as tenter from "./tenter/index.ts";

const { glob, setting, state } = tenter;

export const manifest: tenter.Manifest = { reads: ["*.md"] };
export const settings = { globs: setting.strings(), limit: setting.number(1) };

export function* guard(event: tenter.Event, project: tenter.Project, { globs }: tenter.Settings<typeof settings>) {
  const say = (text: unknown) => tenter.warn("probe", `<${text}>`);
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
