// Seeded TypeScript programs that compile strictly, print every effect in order, and are full of dead code.

/** `N` is the declared name, `V` any value in scope, and `ID` the label of an effect. The first word is N's kind. */
const FORMS = [
  "value export const N = V;",
  "value /** Doc. */\nexport function N(): unknown {\n  return [V, V];\n}",
  "value function N_helper() {\n  return V;\n}\n\nexport const N = () => N_helper();",
  "value export function N(a: 1): 1;\nexport function N(a: 2): 2;\nexport function N(a: unknown) {\n  return a ?? V;\n}",
  "value export const N = effect(ID, V);",
  "value export const N = { a: effect(ID) },\n  N_b = V;",
  "value export const { N, N_b, ...N_c } = effect(ID, { N: 1, N_b: V, c: 3 });",
  "value export const [N_b, N] = [V, V] as const;",
  "value export class N {\n  static a = effect(ID);\n  b: unknown = V;\n}",
  "value export class N_Made {\n  private a = 1;\n  b = this.a;\n}\nexport const N = () => new N_Made();",
  "value export interface N {\n  a: 1;\n}\nexport const N = V;",
  "value export enum N_Kind { A, B = 5, C, D }\nexport const N = effect(ID, N_Kind.D + 0);",
  "value let N_count = 0;\nexport const N = () => {\n  N_count = 1;\n};\nexport const N_read = () => N_count;",
  "value let N_state: 1 | 2 = 1;\nexport const N_set = () => {\n  N_state = 2;\n};\nexport const N = () => N_state === 2;",
  "value const N_box = { get inside() { return effect(ID); } };\nexport const N = N_box.inside;",
  "value export const N: (a: number) => number = effect(ID, (a) => a);",
  "value const N = V;\nexport {\n  N,\n  N as N_b\n};",
  "value export function N() {}\n(effect)(ID, V);",
  "value // @ts-expect-error\nexport const N: string = 1;",
  "type export type N = { a: T };",
  "type interface N_Base {\n  a: T;\n}\nexport interface N extends N_Base {}",
];

const EFFECT = `export function effect<T>(label: string, value?: T): T {
  const shown = typeof value === "function" ? "function" : JSON.stringify(value);
  console.log(label, shown);
  return value as T;
}
`;

function random(seed) {
  let state = seed * 2654435761 + 1;
  return (below) => Math.floor(((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * below);
}

function module(next, index, earlier, { marksTypes }) {
  const imports = new Map();
  const own = [];
  const pick = (kind) => {
    const choices = [...earlier, ...own].filter((entry) => entry.kind === kind);
    const chosen = choices[next(choices.length + 1)];
    if (!chosen) return kind === "value" ? "0" : "string";
    if (chosen.from !== index) {
      const written = kind === "type" && marksTypes ? `type ${chosen.name}` : chosen.name;
      imports.set(chosen.from, new Set(imports.get(chosen.from)).add(written));
    }
    return chosen.name;
  };
  const body = Array.from({ length: 2 + next(4) }, (_, at) => {
    const [, kind, form] = FORMS[next(FORMS.length)].match(/^(\w+) (.*)$/s);
    const name = `n${index}_${at}`;
    const code = form.replace(/\bID\b/g, `"${name}"`).replace(/\bN/g, name);
    const filled = code.replace(/\b[VT]\b/g, (hole) => pick(hole === "V" ? "value" : "type"));
    own.push({ name, kind, from: index });
    return filled;
  }).join("\n\n");
  const forwarded = earlier.filter((entry) => entry.kind === "value" && next(12) === 0);
  const head = [
    ...(body.includes("effect") ? ['import { effect } from "./effect.js";'] : []),
    ...[...imports].map(([from, names]) => `import { ${[...names].join(", ")} } from "./m${from}.js";`),
    ...forwarded.map(({ name, from }) => `export { ${name} as via_${name} } from "./m${from}.js";`),
  ];
  const text = `${head.join("\n")}\n\n${body}\n`;
  return { own, text: next(2) ? text : text.replace(/;\n/g, next(2) ? "\n" : ";\r\n") };
}

/** The files of one program in the folder `dir`. It starts at main.ts. */
export function program(seed, dir, options) {
  const next = random(seed);
  const files = { [`${dir}/effect.ts`]: EFFECT };
  const declared = [];
  for (let index = 0; index < 7; index++) {
    const { own, text } = module(next, index, declared, options);
    files[`${dir}/m${index}.ts`] = text;
    declared.push(...own);
  }
  const used = declared.filter(({ kind, from }) => kind === "value" && next(from > 4 ? 2 : 12) === 0);
  files[`${dir}/main.ts`] = [
    'import { effect } from "./effect.js";',
    ...used.map(({ name, from }) => `import { ${name} } from "./m${from}.js";`),
    `effect("${dir}", [${used.map(({ name }) => name).join(", ")}]);\n`,
  ].join("\n");
  return files;
}
