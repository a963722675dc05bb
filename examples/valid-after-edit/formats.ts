// Whether a text is valid for a file of its name.

import validRange from "semver/ranges/valid.js";
import * as toml from "smol-toml";
import * as yaml from "yaml";

const PARSERS: Record<string, (text: string) => unknown> = {
  json: JSON.parse,
  toml: toml.parse,
  yaml: parseYaml,
  yml: parseYaml,
};

export const EXTENSIONS = Object.keys(PARSERS);

/** What is wrong with the text, if anything. */
export function flawOf(path: string, text: string): string | undefined {
  try {
    const value = PARSERS[path.slice(path.lastIndexOf(".") + 1)]?.(text.replace(/^\uFEFF/, ""));
    return /(^|\/)package\.json$/.test(path) ? badRange(value as Record<string, object> | null) : undefined;
  } catch (thrown) {
    return (thrown as Error).message.split("\n")[0].replace(/:$/, "");
  }
}

function parseYaml(text: string) {
  const [first] = yaml.parseAllDocuments(text).flatMap((document) => document.errors);
  if (first) throw first;
}

function badRange(manifest: Record<string, object> | null): string | undefined {
  for (const [name, range] of Object.entries({ ...manifest?.dependencies, ...manifest?.devDependencies })) {
    // A tag, a path or an address is no range, and is valid too.
    const isOther = typeof range === "string" && /^[a-z][\w.-]*$|[:/]/i.test(range);
    if (!isOther && validRange(range as string, { loose: true }) === null) {
      return `${JSON.stringify(range)} is no range of versions for ${name}`;
    }
  }
}
