// A client library, and another repository that documents it.

import { execFileSync } from "node:child_process";
import { ENGINES } from "./install.mjs";
import { repository } from "./project.mjs";

export const fence = (language, code) => `\`\`\`${language}\n${code}\n\`\`\`\n`;
export const git = (cwd, ...args) =>
  execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], { cwd, encoding: "utf8", stdio: "pipe" });

export function checkout(repo, files) {
  const root = repository(files);
  git(root, "remote", "add", "origin", `https://github.com/${repo}.git`);
  return root;
}

/** One client in each language, with the same classes. Python needs the addon. */
export const CLIENTS = [
  {
    language: "ts",
    engines: ENGINES,
    files: {
      "package.json": { name: "mini-client", type: "module", exports: { ".": "./dist/index.js" } },
      "src/index.ts": 'export { Graph } from "./graph.js";\n',
      "src/plan.ts": `export class Plan {
  steps: string[];
  constructor(text: string) {
    this.steps = this.tree(text);
  }
  private tree(text: string) {
    return text.split(",");
  }
}
export function unusedHelper() {
  return 1;
}
`,
      "src/graph.ts": `import { Plan } from "./plan.js";
export class Graph {
  query(text: string) {
    return text.length;
  }
  readQuery(text: string) {
    return this.query(text);
  }
  explain(text: string) {
    if (!text) throw new Error("empty query");
    return new Plan(text);
  }
}
`,
    },
    plan: ["src/plan.ts", (text) => text.replace('","', "/,\\s*/").replace("return 1", "return 2"), "Plan.tree"],
    graph: ["src/graph.ts", (text) => text.replace("query(text: string)", "query(text: string, timeout: number)").replace("query(text)", "query(text, 0)")],
    start: 'import { Graph } from "mini-client";\nconst graph = new Graph();',
    read: "readQuery",
    print: (value) => `console.log(${value});`,
  },
  {
    language: "python",
    engines: ["native"],
    files: {
      "miniclient/__init__.py": "from .graph import Graph\n",
      "miniclient/plan.py": `class Plan:
    def __init__(self, text):
        self.steps = self._tree(text)

    def _tree(self, text):
        return text.split(",")


def _unused_helper():
    return 1
`,
      "miniclient/graph.py": `from .plan import Plan


class Graph:
    def query(self, text):
        return len(text)

    def ro_query(self, text):
        return self.query(text)

    def explain(self, text):
        if not text:
            raise ValueError("empty query")
        return Plan(text)
`,
    },
    plan: ["miniclient/plan.py", (text) => text.replace('","', '", "').replace("return 1", "return 2"), "Plan._tree"],
    graph: ["miniclient/graph.py", (text) => text.replace("def query(self, text)", "def query(self, text, timeout)").replace("query(text)", "query(text, 0)")],
    start: "from miniclient import Graph\ngraph = Graph()",
    read: "ro_query",
    print: (value) => `print(${value})`,
  },
];

/** Unless they are `apart`, the config of the code names the checkout of the docs. */
export function organisation({ language, files, start, read, print }, { apart = false } = {}) {
  const block = (code) => fence(language, code);
  const docs = checkout("acme/mini-docs", {
    "start.mdx": `# Start\n\nSee [profile](./profile).\n\n## Query\n\n${block(`${start}\ngraph.query("a")`)}\n## Read\n\n${block(`graph.${read}("a")\ngraph.close()`)}`,
    "explain.mdx": `# Explain\n\nLike [profile](./profile).\n\n${block(`${start}\n${print('graph.explain("").steps')}`)}\n## Other\n\nText.\n`,
    "profile.mdx": `# Profile\n\n${block(`${start}\n${print('graph.explain("a").steps[0]')}`)}`,
  });
  return { docs, code: checkout("acme/mini-client", apart ? files : { ...files, ".fallowrc.json": { docs: { with: [docs] } } }) };
}
