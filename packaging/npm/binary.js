// The native binary, which is in a package of its own for each system.

const fs = require("node:fs");
const path = require("node:path");

const launcher = path.join(__dirname, "bin", "tenter.exe");

function find() {
  const name = `tenter-${process.platform}-${process.arch}`;
  try {
    return require.resolve(`${name}/${process.platform === "win32" ? "tenter.exe" : "tenter"}`);
  } catch {
    const exists = name in require("./package.json").optionalDependencies;
    throw new Error(
      exists
        ? `the package ${name} is missing; install tenter again, with its optional dependencies`
        : `there is no tenter for ${process.platform} on ${process.arch}; build it with Cargo`,
    );
  }
}

// Returns the binary's new path, or the old one if the folder cannot be written.
function putInLaunchersPlace(binary) {
  // Renaming is one step, and leaves alone a package manager's store, to which the launcher may be a hard link.
  const copy = `${launcher}.${process.pid}`;
  try {
    fs.copyFileSync(binary, copy, fs.constants.COPYFILE_FICLONE);
    fs.renameSync(copy, launcher);
    return launcher;
  } catch {
    fs.rmSync(copy, { force: true });
    return binary;
  }
}

module.exports = { find, putInLaunchersPlace };
