import { type Event, error, type Finding, type Manifest, type Project } from "./tenter/index.ts";

export const manifest: Manifest = {
  version: "0.1.0",
  summary: "Keeps the agent working until there is a changelog",
  reads: ["CHANGELOG.md"],
  rules: { "no-changelog": "CHANGELOG.md is missing" },
};

export function validator(_event: Event, project: Project): Finding | undefined {
  if (!project.exists("CHANGELOG.md")) {
    return error("no-changelog", "Create CHANGELOG.md and say in it what you changed.");
  }
}
