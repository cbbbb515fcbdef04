// The completion scripts, and that of bash at work.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ENGINES, install } from "../support/install.mjs";

const { fallow, run } = install();

for (const shell of ["bash", "zsh", "fish", "powershell", "elvish"]) {
  test(`both engines write the same script for ${shell}`, () => {
    const [native, wasm] = ENGINES.map((engine) => fallow(["completions", shell], { engine }));
    assert.deepEqual([native.status, native.stderr], [0, ""]);
    assert.ok(native.stdout.includes("unused-exports"));
    assert.ok(wasm.stdout === native.stdout);
  });
}

test("bash offers commands, their own flags and the values of those", () => {
  const script = fallow(["completions", "bash"]).stdout;
  const press = `
    COMP_WORDS=(fallow "$@") COMP_CWORD=$#
    _fallow fallow "\${COMP_WORDS[COMP_CWORD]}" "\${COMP_WORDS[COMP_CWORD - 1]}"
    echo "\${COMPREPLY[@]}"`;
  for (const [typed, offered] of Object.entries({
    dea: "dead-code",
    "dead-code --unused-ex": "--unused-exports",
    "check --unused-ex": "--unused-exports",
    "docs check-c": "check-changes",
    "docs check --he": "--head --help",
    "dupes --mode s": "strict semantic",
    "watch --format j": "json",
    "explain --basel": "",
  })) {
    assert.equal(run("bash", ["-s", ...typed.split(" ")], { input: script + press }).stdout.trim(), offered, typed);
  }
});
