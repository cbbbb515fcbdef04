// Times the docs commands on a copy of a generated project that is given docs and one breaking edit.

import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { measure } from "./measure.mjs";
import { median } from "./table.mjs";

export const DOCS_HEADER = `\
| Project | Engine | Pages | Predicted breaks | \`docs check\` | \`docs audit\` |
|---|---|--:|--:|--:|--:|`;

/**
 * Documents the functions that the generated packages export by name, and renames the first.
 * @param {string} folder
 */
function document(folder) {
  const exported = readdirSync(join(folder, "packages")).flatMap((name) =>
    [...readFileSync(join(folder, "packages", name, "src/index.ts"), "utf8").matchAll(/^export \{ (\w+),.* from "(.*)\.js"/gm)].map(
      ([, callee = "", from = ""]) => ({ name, callee, from }),
    ),
  );
  mkdirSync(join(folder, "docs"));
  for (const { name, callee } of exported) {
    /** @param {number} number */
    const section = (number) =>
      `## Case ${number}\n\nCall \`${callee}\` once for each order.\n\n` +
      `\`\`\`ts\nimport { ${callee} } from "@acme/${name}";\n\nconst result = ${callee}(orders[${number}]);\nconsole.log(result);\n\`\`\`\n`;
    writeFileSync(join(folder, "docs", `${callee}.md`), [`# ${callee}\n`, ...[1, 2, 3, 4].map(section)].join("\n"));
  }
  for (const words of [["init"], ["add", "."], ["commit", "--message=Start"]]) {
    execFileSync("git", ["-c", "user.name=Bench", "-c", "user.email=bench@example.com", ...words], { cwd: folder, stdio: "ignore" });
  }
  const [{ name, callee, from } = { name: "", callee: "", from: "" }] = exported;
  const source = join(folder, "packages", name, "src");
  for (const path of readdirSync(source, { recursive: true, encoding: "utf8" })) {
    if (path !== "index.ts" && !path.startsWith(`${from.slice(2)}.ts`)) continue;
    writeFileSync(join(source, path), readFileSync(join(source, path), "utf8").replaceAll(callee, `${callee}Now`));
  }
  return exported.length;
}

/**
 * @param {import("./tools.mjs").Tool} tool
 * @param {{ name: string, folder: string, runs: number }} target A generated one.
 */
export async function docsRow(tool, { name, folder: original, runs }) {
  const folder = mkdtempSync(join(tmpdir(), "fallow-docs-"));
  try {
    cpSync(original, folder, { recursive: true });
    const pages = document(folder);
    const options = { cwd: folder, env: { ...process.env, ...tool.env }, encoding: /** @type {const} */ ("utf8") };
    const { impact } = JSON.parse(execFileSync(process.execPath, [tool.launcher, "docs", "check", "--format=json"], options));
    const cells = [name, tool.name, pages, impact.predicted.length];
    for (const [command, kind] of /** @type {const} */ ([["check", "check_changes"], ["audit", "audit_docs"]])) {
      const times = [];
      for (let run = 0; run < runs; run++) {
        times.push((await measure(tool, ["docs", command, "--no-cache"], { folder, cache: folder, watchMemory: false, kind })).ms);
      }
      cells.push(`${Math.round(median(times))} ms`);
    }
    return `| ${cells.join(" | ")} |`;
  } finally {
    rmSync(folder, { recursive: true });
  }
}
