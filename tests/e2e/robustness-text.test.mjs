// A project's text stays text: in git's arguments, in Markdown, on a terminal and in the commands that a report suggests.

import assert from "node:assert/strict";
import { existsSync, readdirSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, test } from "node:test";
import { WHOLE_PRODUCT, capped } from "../support/capped.mjs";
import { ENGINES, install } from "../support/install.mjs";
import { BUSY_SHOP, SHOP, project, repository } from "../support/project.mjs";

const installed = install();
const { fallow, reports } = capped(installed);

/** A shop in which `text` is in the name of every file, export, flag and section that a report would mention. */
function shopNamed(text) {
  const [name, quoted] = [`src/${text}`, JSON.stringify(text)];
  const imports = ["cart", "invoice", "zone", "server"].map((file) => `export * from ${JSON.stringify(`./${text}${file}`)};`);
  const api = (parameters) => `/** used ${text} */\nexport function used(${parameters}) {}\n`;
  const committed = {
    "package.json": { name: "shop", main: "src/index.ts", dependencies: { [text]: "1.0.0" } },
    "src/index.ts": `export { used } from "./api";\n`,
    "src/api.ts": api("a"),
    [`docs/${text}.md`]: `# Shop ${text}\n\nCall \`used\`.\n\n\`\`\`ts\nimport { used } from "shop";\nused(${quoted});\n\`\`\`\n`,
  };
  return repository(committed, {
    "src/index.ts": `${committed["src/index.ts"]}${imports.join("\n")}\nimport ${JSON.stringify(`./${text}values`)};\nimport ${JSON.stringify(`./${text}`)};\n`,
    "src/api.ts": api("a, b"),
    [`${name}cart.ts`]: SHOP["src/cart.ts"],
    [`${name}invoice.ts`]: SHOP["src/invoice.ts"],
    [`${name}zone.ts`]: SHOP["src/shipping.ts"],
    [`${name}server.ts`]: BUSY_SHOP["src/server.ts"].replace(".FEATURE_ECHO", `[${JSON.stringify(`FEATURE_${text}`)}]`),
    [`${name}values.ts`]: `const a = 1;\nexport { a as ${quoted} };\n`,
    [`${name}orphan.ts`]: "export {};\n",
    [`${name}broken.ts`]: "export const = {;\n",
    [`-${text}.ts`]: "export {};\n",
  });
}

const withoutCode = (markdown) => markdown.replace(/^(`{3,}).*\n[^]*?^\1$/gm, "").replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, "");

for (const engine of ENGINES) {
  describe(engine, () => {
    test("a ref that begins with - is refused, and git never sees it", () => {
      const cwd = repository(BUSY_SHOP);
      const ref = "--output=written";
      const commands = [
        ...[[], ["dupes"], ["security"], ["flags"]].map((words) => [...words, `--changed-since=${ref}`]),
        ...[["audit"], ["review"], ["change-impact"], ["docs", "check"]].map((words) => [...words, `--base=${ref}`]),
        ["dead-code", `--changed-workspaces=${ref}`],
        ["docs", "check", `--head=${ref}`],
        ["health", "--hotspots", `--since=${ref}`],
      ];
      for (const [args, env] of [...commands.map((args) => [args]), [["dead-code"], { FALLOW_CHANGED_SINCE: ref }]]) {
        const { status, stderr } = fallow(args, { engine, cwd, env });
        assert.equal(status, 2, `${args}: ${stderr}`);
        assert.ok(stderr.includes(ref), stderr);
      }
      assert.ok(!existsSync(join(cwd, "written")));
    });

    test("a name cannot move the cursor, recolour a terminal or start a line", () => {
      const cwd = shopNamed("é\x1b[31m\x07\r\n::error::x\u202E\x9b");
      const listed = ["compact", "github-annotations"].map((format) => ["--format", format]);
      for (const args of [...WHOLE_PRODUCT, ...listed, ["list"], ["review", "--base", "HEAD"], ["change-impact", "--changed"]]) {
        const { status, stdout, stderr } = fallow(args, { engine, cwd });
        assert.ok(status < 2, stderr);
        assert.doesNotMatch((stdout + stderr).replaceAll("\n", "¶"), /[\p{Cc}\u202E]|¶\s*::error::x/u, `fallow ${args}`);
        assert.match(stdout, /é/, `fallow ${args} shows no name`);
      }
    });

    test("a name makes no tag, link or mention in Markdown", () => {
      const cwd = shopNamed("é`<img src=x>[a](b) @team |\n# ");
      const formats = ["github-summary", "pr-comment-github"].map((format) => ["audit", "--base", "HEAD", "--format", format]);
      const commands = [[], ["security"], ["flags"], ["review", "--base", "HEAD"], ["docs", "pr", "--base", "HEAD"]];
      for (const args of [...formats, ...commands.map((words) => [...words, "--format", "markdown"])]) {
        const { status, stdout, stderr } = fallow(args, { engine, cwd });
        assert.ok(status < 2, stderr);
        assert.match(stdout, /img/, `fallow ${args} shows no name`);
        assert.doesNotMatch(withoutCode(stdout), /<img|\[a\]\(b\)|@team/, `fallow ${args}:\n${stdout}`);
      }
    });
  });
}

test("a suggested command runs as it stands, whatever the names in it", () => {
  const text = "a b'\"$(touch x)`touch y`;touch z&*!";
  const cwd = project({});
  renameSync(shopNamed(text), join(cwd, text));
  const commands = new Set();
  const asked = [[], ["dead-code", "--changed-since", "HEAD"], ["health"], ["audit", "--base", "HEAD"], ["security"], ["docs", "check"]];
  JSON.stringify(reports({ cwd }, asked.map((args) => [...args, "--root", text])), (key, value) => {
    if (key === "command" && String(value).startsWith("fallow ")) commands.add(value);
    return value;
  });
  const named = [...commands].filter((command) => command.includes("touch"));
  assert.ok(named.length > 0, [...commands].join("\n"));
  for (const command of named) {
    const env = { PATH: `${dirname(installed.bin("fallow"))}:${process.env.PATH}` };
    const { status, stdout, stderr } = installed.run("sh", ["-c", command], { cwd, env });
    assert.ok(status < 2, `${command}: ${stdout}${stderr}`);
  }
  assert.deepEqual(readdirSync(cwd), [text]);
});
