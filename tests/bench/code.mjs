// Seeded TypeScript that reads like application code: varied enough that two functions match only when copied.

const NOUNS = `account address basket batch budget channel comment contract coupon customer device draft event folder
  invoice label ledger member message order payment policy price product profile quota refund report route schedule
  session shipment ticket upload vendor wallet`.split(/\s+/);
const VERBS = "apply build check collect compute format load merge parse rank render resolve select update".split(" ");

/** @param {string} word */
export const capital = (word) => word.charAt(0).toUpperCase() + word.slice(1);

export class Author {
  #state;

  /** @param {number} seed */
  constructor(seed) {
    this.#state = seed;
  }

  /**
   * A whole number below `limit`, from the Park-Miller generator.
   * @param {number} limit
   */
  below(limit) {
    this.#state = (this.#state * 48_271) % 0x7f_ff_ff_ff;
    return Math.floor((this.#state / 0x7f_ff_ff_ff) * limit);
  }

  /** @param {number} percent */
  chance(percent) {
    return this.below(100) < percent;
  }

  /**
   * @template T
   * @param {T[]} items
   */
  pick(items) {
    return /** @type {T} */ (items[this.below(items.length)]);
  }

  /**
   * @template T
   * @param {number} least
   * @param {number} most
   * @param {(index: number) => T} make
   */
  several(least, most, make) {
    return Array.from({ length: least + this.below(most - least + 1) }, (_, index) => make(index));
  }

  noun() {
    return this.pick(NOUNS);
  }

  functionName() {
    return this.pick(VERBS) + capital(this.noun());
  }

  /** @param {string} name */
  interface(name) {
    const types = ["string", "number", "boolean", "string[]", "Record<string, number>", "Date | null"];
    const fields = this.several(3, 8, (index) => `  ${this.noun()}${index || ""}: ${this.pick(types)};`);
    return [`export interface ${name} {`, ...fields, "}"].join("\n");
  }

  /**
   * @param {string} name
   * @param {string} type
   * @param {string[]} callees
   * @param {boolean} isComponent
   */
  function(name, type, callees, isComponent) {
    return [
      `/** Works out the ${this.noun()} that belongs to each ${this.noun()}. */`,
      `export function ${name}(input: ${type}) {`,
      `  let total = ${this.below(100)};`,
      ...callees.map((callee) => `  total += ${callee}(${this.#field()}, ${this.below(10)});`),
      ...this.#block(this.chance(8) ? 4 : 1),
      ...(isComponent ? this.#markup() : ["  return total;"]),
      "}",
    ].join("\n");
  }

  #field() {
    return `input.${this.noun()}${this.pick([".", "?."])}${this.noun()}`;
  }

  /**
   * @param {number} depth How many more levels may nest.
   * @returns {string[]}
   */
  #block(depth) {
    return this.several(1, 4, () => (depth > 0 && this.chance(45) ? this.#compound(depth - 1) : this.#simple()))
      .flat()
      .map((line) => `  ${line}`);
  }

  #simple() {
    return this.pick([
      () => `total += ${this.#field()} ?? ${this.below(1000)};`,
      () => `total = Math.max(total, ${this.#field()}.filter((item) => item.${this.noun()}).length);`,
      () => `console.debug(\`${this.noun()} \${total}\`, { ${this.noun()}: ${this.#field()} });`,
      () => `total *= ${this.#field()} === "${this.noun()}" ? ${this.below(9)} : 1;`,
    ])();
  }

  /** @param {number} depth */
  #compound(depth) {
    return this.pick([
      () => [`if (${this.#field()} && total > ${this.below(500)}) {`, ...this.#block(depth), "}"],
      () => [`if (!${this.#field()}) {`, ...this.#block(depth), "} else {", ...this.#block(depth), "}"],
      () => [`for (const ${this.noun()} of ${this.#field()}) {`, ...this.#block(depth), "}"],
      () => ["try {", ...this.#block(depth), "} catch {", `  total -= ${this.below(50)};`, "}"],
    ])();
  }

  #markup() {
    const items = this.several(2, 6, () => `      <li className="${this.noun()}">{${this.#field()}}</li>`);
    return ["  return (", "    <ul data-total={total}>", ...items, "    </ul>", "  );"];
  }
}
