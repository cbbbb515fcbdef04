//! Design tokens and their consumers.

use crate::{analyze, assert_findings};

fn consumers(files: &[(&str, &str)]) -> Vec<String> {
    let describe = |token: fallow_styling::TokenConsumers| {
        let uses =
            token.consumers.iter().map(|it| format!(" {:?}@{}:{}", it.kind, it.place.path.as_str(), it.place.line));
        token.token + &uses.collect::<String>()
    };
    analyze(files).css_analytics.token_consumers.into_iter().map(describe).collect()
}

#[test]
fn tailwind_tokens_are_read_in_four_ways() {
    let css = "@theme {\n--color-*: initial;\n--color-brand: #123;\n--color-link: var(--color-brand);\n--breakpoint-wide: 90rem;\n\
        --text-brand-xl: 2rem;\n--text-brand-xl--line-height: 1;\n--spacing-gut: 1px }\n\
        a { color: var(--color-brand);\n@apply hover:border-t-brand }";
    let page = "<p class=\"max-wide:hover:bg-brand/50! text-brand-xl\n-mt-gut bg-(--color-link) my-brand\">";
    assert_eq!(
        consumers(&[("a.css", css), ("b.html", page)]),
        [
            "--breakpoint-wide Utility@b.html:1",
            "--color-brand ThemeVar@a.css:4 CssVar@a.css:9 Apply@a.css:10 Utility@b.html:1",
            "--color-link CssVar@b.html:2",
            "--spacing-gut Utility@b.html:2",
            "--text-brand-xl Utility@b.html:1",
        ]
    );
}

#[test]
fn the_sample_of_consumers_is_capped_and_the_count_is_not() {
    let styling = analyze(&[("a.css", "@theme { --color-a: red }"), ("a.js", &"use('bg-a');\n".repeat(30))]);
    let token = &styling.css_analytics.token_consumers[0];
    assert_eq!((token.consumer_count, token.consumers.len()), (30, 20));
}

#[test]
fn a_token_without_consumers_is_unused_only_if_nothing_may_read_it() {
    let css = "@theme { --color-tone-1: red; --font-sans: a; --radius-old: 0; --color-moss: green }\n\
        @theme static { --color-kept: red }\na { color: theme(colors.moss) }";
    assert_findings(&[("a.css", css), ("a.js", "`bg-tone-${step}`")], &["unused-theme-token a.css:1 --radius-old"]);
}

#[test]
fn arbitrary_values_are_counted_only_with_tailwind() {
    let script =
        ("a.jsx", "<p className='w-[13px] md:w-[13px] data-[on]:p-1 min-[9px]:p-1 h-[var(--h)]' id='id-[0-9]'/>");
    assert_findings(&[script], &[]);
    let values = analyze(&[script, ("a.css", "@import 'tailwindcss';")]).css_analytics.tailwind_arbitrary_values;
    assert_eq!(values.iter().map(|it| (&*it.value, it.count)).collect::<Vec<_>>(), [("w-[13px]", 2)]);
}

#[test]
fn a_raw_value_drifts_from_a_token_that_no_theme_changes() {
    let css = ":root { --ink: #102030; --paper: #fff } html.dark { --paper: #000 }\n\
        a { color: #102031; background: #fff }\nb { color: var(--ink); background: var(--paper) }";
    assert_findings(&[("a.css", css)], &["raw-style-value a.css:2 color: #102031"]);
}

#[test]
fn members_are_followed_through_barrels_namespaces_and_aliases() {
    let theme = "import { createTheme, createGlobalTheme } from '@vanilla-extract/css';\n\
        export const [name, vars] = createTheme({ color: { main: 'red', idle: 'blue' }, space: { 1: '1px' } });\n\
        export const dark = createTheme(vars, { color: { main: 'black' } });\n\
        createGlobalTheme(':root', vars, {}); use(vars.color.main);";
    let stylex =
        "import * as x from '@stylexjs/stylex'; export const ink = x.defineVars({ text: { default: 'red' } });";
    let barrel = "export { vars as theme } from './theme.css'; export * as sx from './ink.stylex';\n\
        import { vars } from './theme.css'; export const colors = vars.color;";
    let user = "import { theme, sx, colors } from './ui';\nuse(theme.color.main, theme.space[1]);\nuse(sx.ink.text);\n\
        use(colors['main']);\nfunction other(theme) { return theme.color.idle }";
    assert_eq!(
        consumers(&[("theme.css.ts", theme), ("ink.stylex.ts", stylex), ("ui.ts", barrel), ("user.ts", user)]),
        [
            "ink.text JsMember@user.ts:3",
            "vars.color.idle",
            "vars.color.main JsMember@theme.css.ts:4 JsMember@user.ts:2 JsMember@user.ts:4",
            "vars.space.1 JsMember@user.ts:2",
        ]
    );
}

#[test]
fn panda_tokens_are_read_by_calls() {
    let tokens = "import { defineTokens } from '@pandacss/dev';\n\
        export const tokens = defineTokens({ colors: { brand: { DEFAULT: { value: 'red' }, dim: { value: 'pink' } } } });";
    let user =
        "import { token as t } from '../styled-system/tokens';\nt('colors.brand');\nt.var(\"colors.brand.dim\");";
    assert_eq!(
        consumers(&[("tokens.ts", tokens), ("user.ts", user)]),
        ["tokens.colors.brand.DEFAULT JsCall@user.ts:2", "tokens.colors.brand.dim JsCall@user.ts:3"]
    );
}

#[test]
fn comments_and_urls_consume_nothing_and_theme_calls_do() {
    let css = "@theme { --color-a: red; --color-b-500: blue; --radius-c: 0 }\n\
        a { color: theme(colors.b.500 / 50%);\nfill: theme(--color-b-500);\nborder-radius: theme('borderRadius.c') }";
    let script = "// bg-a\n/* var(--color-a) */ go('https://x.y/?c=text-a', '/docs/bg-a');\nuse('//', 'bg-a');";
    let page = "<script>\n// bg-a\n</script>\n<template><!-- bg-a -->\n<p class=\"bg-a\" /></template>";
    assert_eq!(
        consumers(&[("a.css", css), ("b.ts", script), ("c.vue", page)]),
        [
            "--color-a Utility@b.ts:3 Utility@c.vue:5",
            "--color-b-500 CssVar@a.css:2 CssVar@a.css:3",
            "--radius-c CssVar@a.css:4"
        ]
    );
}
