/** @import { Event, Manifest, Project } from "./tenter/index.ts" */
import { note } from "./tenter/index.ts";

/** @type {Manifest} */
export const manifest = {
  version: "0.1.0",
  summary: "Starts each session with NOTES.md",
  reads: ["NOTES.md"],
};

/**
 * @param {Event} _event
 * @param {Project} project
 */
export function injector(_event, project) {
  const text = project.readOptional("NOTES.md");
  return text ? note(text) : undefined;
}
