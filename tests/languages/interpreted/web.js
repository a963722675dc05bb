// A filter and nothing else, which uses a CommonJS package, JSON and the web's globals. web.toml has the right answers.

import semver from "semver";
import own from "./package.json" with { type: "json" };

export const manifest = { wants: ["redact"] };

const ANSWERS = {
  semver: () => semver.maxSatisfying(["1.2.3", "1.9.0", "2.0.0"], "^1.2"),
  json: () => own.type,
  url: () => new URL("../b c?q=é", "HTTPS://user@Bücher.example:443/a/x/").href,
  query: () => new globalThis.URLSearchParams("a=1&a=%C3%A9").getAll("a"),
  encode: () => new TextEncoder().encode("é😀"),
  decode: () => new TextDecoder().decode(Uint8Array.of(0xc3, 0xa9, 0xff)),
  utf16: () => new TextDecoder("utf-16le").decode(Uint8Array.of(0xe9, 0)),
  clone: () => structuredClone(new Map([["a", new Set([1])]])).get("a").size,
  base64: () => atob(btoa("text")),
  crash: () => new semver.SemVer("no version"),
};

export const outputFilter = (text) => (Object.hasOwn(ANSWERS, text) ? `<${ANSWERS[text]()}>` : "hidden");
