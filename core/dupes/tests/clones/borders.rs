//! Where a clone starts and ends, and what is compared at all.

use fallow_dupes::{Mode, Options};

use crate::{RETRY, TOTAL, clones, clones_with, report};

const STEPS: &str = "  const lines = order.lines.filter((line) => line.count > 0);
  const net = lines.reduce((sum, line) => sum + line.price, 0);
  if (net > 100) {
    notify(order.owner, net, lines.length);
  }
";

fn fragments(files: &[(&str, &str)]) -> Vec<String> {
    let groups = report(files, &Options { fragments: true, ..Options::default() }).clone_groups;
    groups.iter().map(|group| group.instances[0].fragment.clone().unwrap()).collect()
}

#[test]
fn a_clone_neither_leaves_a_block_nor_stops_inside_one() {
    let file = |word: &str| format!("if (on) {{\n  {word}();\n{STEPS}}}\nfor (const x of xs) {{\n  {word}(x);\n}}\n");
    assert_eq!(fragments(&[("a.ts", &file("a")), ("b.ts", &file("b"))]), [STEPS.trim()]);
}

#[test]
fn a_function_counts_from_its_parameters_under_any_name() {
    for head in ["const NAME = (order) =>", "export default function NAME(order)", "async function* NAME(order)"] {
        let file = |name| format!("{} {{\n{STEPS}}}\ndone();\n", head.replace("NAME", name));
        let [found] = &fragments(&[("a.ts", &file("a")), ("b.ts", &file("b"))])[..] else { panic!("{head}") };
        assert!(found.starts_with("(order)") && found.ends_with("done();"), "{found}");
    }
}

#[test]
fn a_range_hides_a_clone_that_reaches_past_it() {
    let (start, end) = ("// fallow-ignore-start code-duplication -- why\n", "// fallow-ignore-end code-duplication\n");
    let (plain, accepted) = (format!("{TOTAL}done();\n"), format!("{start}{TOTAL}{end}done();\n"));
    for near in [None, Some(true)] {
        assert_eq!(
            clones_with(&[("a.ts", &accepted), ("b.ts", &plain)], &Options { near, ..Options::default() }),
            [""; 0]
        );
    }
    assert_eq!(clones(&[("a.ts", &(accepted + RETRY)), ("b.ts", &(plain + RETRY))]), ["a.ts:10-19 b.ts:8-17"]);
}

#[test]
fn scripts_of_components_are_compared_with_each_other_and_with_modules() {
    let vue = format!("<template>\n<p>é</p>\n</template>\n<script setup lang=\"ts\">\n{STEPS}</script>\n");
    let (svelte, astro) = (format!("<script>\n{STEPS}</script>\n<p/>"), format!("---\n{STEPS}---\n<p/>"));
    let files = [("a.vue", vue.as_str()), ("b.svelte", &svelte), ("c.astro", &astro), ("d.js", STEPS)];
    assert_eq!(clones(&files), ["a.vue:5-9 b.svelte:2-6 c.astro:2-6 d.js:1-5"]);
    assert_eq!(fragments(&files), [STEPS.trim()]);
}

#[test]
fn typescript_matches_javascript_on_request() {
    let typed = "export abstract class Cart<T> extends Base<T> implements Sized, Priced {
  private readonly lines: Line[] = []
  owner?: { id: string };
  total(rate: string): number;
  public override total<U>(rate: number, extra?: U): number {
    const net = this.lines.reduce<number>((sum: number, line) => sum + line!.price, 0) as number
    return <number>Math.round(net * rate + extra) satisfies number
  }
}
export interface Line { price: number }
export type Rate = number;
done();
";
    let plain = "export class Cart extends Base {
  lines = []
  owner;
  total(rate, extra) {
    const net = this.lines.reduce((sum, line) => sum + line.price, 0)
    return Math.round(net * rate + extra)
  }
}
done();
";
    let files = [("a.ts", typed), ("b.js", plain)];
    assert_eq!(clones(&files), [""; 0]);
    let options = Options { cross_language: Some(true), ..Options::default() };
    assert_eq!(clones_with(&files, &options), ["a.ts:1-12 b.js:1-9"]);
}

#[test]
fn renaming_can_be_held_to_one_name_for_one_name() {
    let (renamed, muddled) = (TOTAL.replace("net", "gross"), TOTAL.replace("net * rate", "net * net"));
    let in_project = |config| {
        let files = [(".fallowrc.json", config), ("a.ts", TOTAL), ("b.ts", &renamed), ("c.ts", &muddled)];
        clones_with(&files, &Options { mode: Some(Mode::Semantic), ..Options::default() })
    };
    assert_eq!(in_project("{}"), ["a.ts:1-7 b.ts:1-7 c.ts:1-7"]);
    let config = r#"{"duplicates": {"normalization": {"consistentIdentifiers": true}}}"#;
    assert_eq!(in_project(config), ["a.ts:1-7 b.ts:1-7"]);
}

#[test]
fn renaming_a_shorthand_property_leaves_a_semantic_copy_whole() {
    let short = TOTAL.replace("Math.round(net * rate)", "{ net, rate }");
    let long = short.replace("net", "gross").replace("{ gross,", "{ net: gross,");
    let options = Options { mode: Some(Mode::Semantic), ..Options::default() };
    assert_eq!(clones_with(&[("a.ts", &short), ("b.ts", &long)], &options), ["a.ts:1-7 b.ts:1-7"]);
}

#[test]
fn a_clone_ends_with_the_script_of_a_component() {
    let shape = |extension: &str, text: &str| {
        let files = ["a", "b"].map(|name| (format!("{name}.{extension}"), text));
        let options = fallow_dupes::Options { fragments: true, ..Default::default() };
        let group = crate::report(&files, &options).clone_groups.remove(0).subject;
        (group.fingerprint, group.token_count, group.instances[0].fragment.clone())
    };
    for code in [crate::TOTAL.to_owned(), format!("{}done()\n", crate::TOTAL)] {
        let tagged = format!("<script lang=\"ts\">\n{code}</script>\n");
        for (extension, text) in [("vue", &tagged), ("svelte", &tagged), ("astro", &format!("---\n{code}---\n<p />"))] {
            assert_eq!(shape(extension, text), shape("ts", &code), "{extension}");
        }
    }
}
