import { type Event, type Manifest, type Note, note, type Project } from "./tenter/index.ts";

export const manifest: Manifest = {
  version: "0.1.0",
  summary: "Starts each session with NOTES.md",
  reads: ["NOTES.md"],
};

export function injector(_event: Event, project: Project): Note | undefined {
  const text = project.readOptional("NOTES.md");
  return text ? note(text) : undefined;
}
