/** @import { Event, Manifest, Project } from "./tenter/index.ts" */
import { error } from "./tenter/index.ts";

/** @type {Manifest} */
export const manifest = {
  version: "0.1.0",
  summary: "Keeps the agent working until there is a changelog",
  reads: ["CHANGELOG.md"],
  rules: { "no-changelog": "CHANGELOG.md is missing" },
};

/**
 * @param {Event} _event
 * @param {Project} project
 */
export function validator(_event, project) {
  if (!project.exists("CHANGELOG.md")) {
    return error("no-changelog", "Create CHANGELOG.md and say in it what you changed.");
  }
}
