//! Parsing, measures and the grade.

use serde_json::json;

use crate::{analyze, assert_findings};

#[test]
fn specificity_follows_selectors_level_4() {
    for (selector, expected) in [
        ("#a .b > c", [1, 1, 1]),
        (":is(#a, .b) c", [1, 0, 1]),
        (":where(#a, .b) c", [0, 0, 1]),
        ("a:not(.b, .c.d)", [0, 2, 1]),
        ("a:has(> #b)", [1, 0, 1]),
        ("li:nth-child(2n + 1 of .a)", [0, 2, 1]),
        ("li:nth-child(even)", [0, 1, 1]),
        ("a:hover::before, b:after", [0, 1, 2]),
        ("*[href='#a']", [0, 1, 0]),
    ] {
        let css = analyze(&[("a.css", &format!("{selector} {{ top: 0 !important }}"))]).css_analytics;
        let rule = &css.files[0].analytics.notable_rules[0];
        assert_eq!([rule.specificity_a, rule.specificity_b, rule.specificity_c], expected, "{selector}");
    }
}

#[test]
fn a_notable_rule_is_reported_for_its_gravest_fault() {
    let css = "#a { top: 0 }\na b c { top: 0 }\na { b:hover { @media print { c {\nd { top: 0 } } } } }\na { top: 0 ! IMPORTANT }\na b { top: 0 }";
    assert_findings(
        &[("a.css", css)],
        &[
            "high-specificity a.css:1 specificity 1-0-0",
            "complex-selector a.css:2 selector complexity 5",
            "deep-nesting a.css:4 nesting depth 3",
            "important-density a.css:5 1 of 1 declarations !important",
        ],
    );
}

#[test]
fn style_blocks_keep_their_lines_whatever_the_encoding() {
    let component = "<template><p>é</p></template>\n<!-- <style>#x {}</style> -->\n<style>\n#a { top: 0 }\n</style>\n";
    for path in ["mon dé.vue", "a.svelte", "a.astro", "a.html"] {
        for text in [component.to_owned(), format!("\u{feff}{}", component.replace('\n', "\r\n"))] {
            assert_findings(&[(path, &text)], &[&format!("high-specificity {path}:4 specificity 1-0-0")]);
        }
    }
}

#[test]
fn parsing_goes_on_after_errors_and_below_the_nesting_limit() {
    let deep = format!("{}top: var(--deep){}", "@media print {\n".repeat(5000), "}\n".repeat(5000));
    let css = format!("a {{ --deep: 0; top 0; *zoom: 1; left: 0 }}\n{deep}\n#b {{ top: 0 }}\nc {{ top: 0");
    assert_findings(&[("a.css", &css)], &["high-specificity a.css:10003 specificity 1-0-0"]);
    let summary = analyze(&[("a.css", &css)]).css_analytics.summary;
    assert_eq!((summary.total_declarations, summary.unparsed_statements), (4, 3));
}

#[test]
fn no_text_makes_it_panic() {
    let parts: Vec<&str> = "{ } ( ) [ ] ; : , . # & @ #{ ${x} \" ' \\ /* */ // url( var(-- é -- a \n \0 !important @layer @theme @keyframes @property @apply :is( > class=\" animation: --a"
        .split(' ')
        .chain([" "])
        .collect();
    let mut random = fastrand::Rng::with_seed(6);
    let mut files = Vec::new();
    for at in 0..300 {
        let text: String = (0..60).map(|_| parts[random.usize(..parts.len())]).collect();
        let component = format!("<template><a {text}></template><style scoped lang=\"less\">{text}</style>");
        let script = format!("import {{ css }} from 'goober'; css`{text}`");
        let texts = [("css", text.clone()), ("scss", text), ("vue", component), ("js", script)];
        files.extend(texts.map(|(extension, text)| (format!("{at}.{extension}"), text)));
    }
    let files: Vec<(&str, &str)> = files.iter().map(|(path, text)| (&**path, &**text)).collect();
    assert!(analyze(&files).css_analytics.summary.files_analyzed >= 600);
}

#[test]
fn sass_and_less_count_only_what_needs_no_expansion() {
    let scss = "// it's #1 {\n$gap: var(--gap);\n@mixin m { #a { animation: $name 1s } }\n%p { top: 0 !important }\n\
        a { --gap: 0; --size-s: 0; top: var(--size-#{$step}); background: url(//x/a.png); @include run(spin) }\n\
        @keyframes spin { to { top: 0 } }\n#{$root} #b { top: 0 }";
    let less = "@w: 1px;\n.m(@a) when (@a) { top: 0 !important }\n.@{name} { .m(1); width: @w }";
    assert_findings(&[("a.scss", scss), ("a.less", less)], &["high-specificity a.scss:7 specificity 1-0-0"]);
}

#[test]
fn template_literals_are_stylesheets() {
    let script = "import styled from 'styled-components';\nexport const A = styled(B).attrs({})`\n  ${reset}\n  \
        color: ${(p) => p.color};\n  #a { top: 0 }\n`;\nsql`#b { top: 0 }`;";
    assert_findings(&[("a.tsx", script)], &["high-specificity a.tsx:5 specificity 1-0-0"]);
    assert_eq!(analyze(&[("a.tsx", script)]).css_analytics.summary.total_declarations, 2);
}

#[test]
fn duplicate_blocks_ignore_order_and_spacing_but_not_variables() {
    let (a, b) = ("a { top: 0; left: 0; right: 0; font: a, b }", "\nb { font:a,b; left: 0; right: 0; top: 0 }");
    let scss = "a { top: $a; left: 0; right: 0; bottom: 0 } b { top: $a; left: 0; right: 0; bottom: 0 }";
    assert_findings(
        &[("a.css", a), ("b.css", b), ("c.scss", scss), ("fixtures/d.css", a)],
        &["duplicate-declaration-block a.css:1 4 declarations, 2 times"],
    );
}

#[test]
fn a_colour_counts_once_in_any_spelling() {
    let css = "a { color: red; color: #F00; color: rgb(255 0 0); border: 1px solid hsl(0, 100%, 50%); \
        color: rgba(0, 0, 0, .5); color: rgb(var(--a)); grid-area: tan }";
    assert_eq!(analyze(&[("a.css", css)]).css_analytics.summary.unique_colors, 2);
}

#[test]
fn the_grade_adds_up_its_penalties() {
    let plain: String = (0..80).map(|step| format!("a {{ top: {step}px }}")).collect();
    let css = plain
        + &"a { top: 0; left: 0; right: 0; bottom: 0 }".repeat(2)
        + &"a { top: 0 !important }".repeat(8)
        + "a { font-size: 1px } a { font-size: 1em } a { font-size: 1rem } a { animation: gone 1s } @layer idle;";
    let penalties = json!({ "duplication": 3.2, "dead_surface": 1.5, "broken_references": 3.0, "token_erosion": 2.0, "structural": 3.0 });
    assert_eq!(
        json!(analyze(&[("a.css", &css)]).styling_health),
        json!({ "formula_version": 3, "score": 87.3, "grade": "A", "penalties": penalties, "confidence": "high" })
    );
}

#[test]
fn comments_and_the_config_hide_findings() {
    let css = "/* fallow-ignore-next-line css-selector-complexity */\n#a { top: 0 }\n#b { top: 0 }\n@layer idle;";
    let config = r#"{ "rules": { "css-dead-surface": "off" } }"#;
    assert_findings(&[("a.css", css), (".fallowrc.json", config)], &["high-specificity a.css:3 specificity 1-0-0"]);
}
