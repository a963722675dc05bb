#!/usr/bin/env node
// Runs only where the install script has not put the binary in this file's place.

const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const { find, putInLaunchersPlace } = require("../binary.js");

try {
  // A link will start whatever lies here. A package manager's script names Node, and would choke on a binary.
  const binary = fs.lstatSync(process.argv[1]).isSymbolicLink() ? putInLaunchersPlace(find()) : find();
  const { error, signal, status } = spawnSync(binary, process.argv.slice(2), { stdio: "inherit" });
  if (error) throw error;
  if (signal) process.kill(process.pid, signal);
  process.exitCode = status ?? 2;
} catch (error) {
  console.error(`error: ${error.message}`);
  process.exitCode = 2;
}
