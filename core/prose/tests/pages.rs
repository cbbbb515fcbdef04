//! Small pages, and everything that is read from them.

use std::fmt::Write;

use fallow_host::SlashPath;
use fallow_prose::{Page, PageKind, is_page, page_ranks, quiet_older_guides};

/// Tests write `~` for a backtick.
fn page(path: &str, text: &str) -> Page {
    let (path, text) = (SlashPath::new(path), text.replace('~', "`"));
    if is_page(&path) { Page::parse(path, text) } else { Page::of_comments(path, text).expect("it has examples") }
}

fn outline(page: &Page) -> String {
    let mut out = String::new();
    for (index, section) in page.sections.iter().enumerate() {
        let parent = section.parent.map(|parent| format!(" in #{}", page.sections[parent].anchor)).unwrap_or_default();
        writeln!(out, "{}-{} #{} {:?}{parent}", section.line, section.end_line, section.anchor, section.heading)
            .unwrap();
        for mention in page.mentions.iter().filter(|mention| mention.section == index) {
            writeln!(out, "  {} {:?} {}", mention.line, mention.place, mention.text).unwrap();
        }
        for example in page.examples.iter().filter(|example| example.section == index) {
            let quiet = if example.is_quiet { " quiet" } else { "" };
            let wrong =
                if example.wrong_lines.is_empty() { String::new() } else { format!(" {:?}", example.wrong_lines) };
            writeln!(out, "  {} {}{quiet} {}{wrong}", example.line, example.language, example.code.replace('\n', "|"))
                .unwrap();
        }
    }
    out
}

/// The answer is the same however the file was saved.
#[track_caller]
fn check(path: &str, text: &str, expected: &str) {
    assert_eq!(outline(&page(path, text)).trim(), expected.trim());
    for saved in [format!("\u{feff}{}", text.replace('\n', "\r\n")), text.replace('\n', "\r")] {
        assert_eq!(outline(&page(path, &saved)).trim(), expected.trim());
    }
}

#[test]
fn sections_and_mentions() {
    let text = "---
title: 'useQuery'
---
Call <code>a</code> or ~b~.

Café & bar
----------
- **~staleTime: number~** beats ~c~
- [gcTime](#x), **Type:** ~d~

| Name | Default |
|--|--|
| ~e~ | ~f~ |

### Interface: Options<T>
## Café & bar
## Using server.hmr with ~g()~ {#own}
::: pkg.Class
    :members:

    # Indented code, with ~h~
## Upgrading [#up]
~old~
";
    let expected = r#"
1-5 # "useQuery"
  2 Heading useQuery
  4 Prose a
  4 Prose b
6-14 #café--bar "Café & bar" in #
  8 Term staleTime: number
  8 Prose c
  9 Term gcTime
  9 Prose d
  13 Term e
  13 Prose f
15-15 #interface-options "Interface: Options" in #café--bar
  15 Heading Options
16-16 #café--bar-1 "Café & bar" in #
17-21 #own "Using server.hmr with g()" in #
  17 Heading g()
  17 Heading server.hmr
  18 Heading pkg.Class
22-23 #up "Upgrading" in #
"#;
    check("docs/a.md", text, expected);
    let page = page("a.md", "---\nid: a\n---\n\n# A\r\ntext\n## B");
    let texts: Vec<_> = page.sections.iter().map(|section| &page.text[section.bytes.clone()]).collect();
    assert_eq!(texts, ["# A\r\ntext\n", "## B"]);
}

#[test]
fn fences_in_containers() {
    let text = r#"# A b
1. Step
   ~~~js{1,3}
   a()
   ~~~
> ~~~ts twoslash [vite.config.ts]
> b()
> ~~~
<details><summary>Before</summary>
~~~mjs
c()
~~~
</details>

=== "Async"

    Use ~d~.

    ~~~{.python}
    if e:
        f()
    ~~~
::: details Old API
~~~tsx title="x"
g()
~~~
:::
<!--
~~~js
hidden()
~~~
-->
"#;
    let expected = r#"
1-32 #a-b "A b"
  17 Prose d
  4 js a()|
  7 ts b()|
  11 js quiet c()|
  20 py if e:|    f()|
  25 tsx quiet g()|
"#;
    check("a.md", text, expected);
}

#[test]
fn mdx() {
    let text = r#"import { Tab } from 'ui'
export const a = ~x~

# A b {/* #id */}
<Tabs items={["a", "b"]}
  onChange={() => 1}>
    <Tab value="Zod 3">
        ~~~ts
        a()
        ~~~
    </Tab>
    <Tab value="Zod 4">
        Use ~b~. {/* Not ~c~,
        nor ~d~. */}
        ~~~ts
        b()
        ~~~
    </Tab>
</Tabs>
{/* fallow-ignore-next-block */}
~~~ts
c()
~~~
"#;
    check("a.mdx", text, "4-23 #id \"A b\"\n  13 Prose b\n  9 ts quiet a()|\n  16 ts b()|\n  22 ts quiet c()|");
}

#[test]
fn sessions_and_diffs() {
    let text = r#"~~~pycon
>>> if a:
...     b()
Traceback (most recent call last):
...
>>> c
1
~~~
~~~js
> a()
1
~~~
~~~diff
  a({
-   old: 1,
+   new: 1,
  })
~~~
~~~diff
+ "build": "a()"
~~~
~~~js
- a()
+ b()
c() // [!code --]
~~~
~~~diff-ts
+a()
~~~
"#;
    let expected = r#"
1-29 # ""
  2 py if a:|    b()|||c|| [2, 3]
  10 js a()||
  14 js a({||  new: 1,|})|
  20 diff "build": "a()"|
  23 js |b()||
  28 ts a()|
"#;
    check("a.md", text, expected);
}

#[test]
fn mistakes() {
    let wrong = |code: &str| page("a.md", &format!("~~~ts\n{code}\n~~~")).examples.remove(0).wrong_lines;
    assert_eq!(wrong("a({\n  b,\n}) // ❌\nc('❌ // error')"), [2, 3, 4]);
    assert_eq!(wrong("// @ts-expect-error\na()\nb()"), [3]);
    assert_eq!(wrong("// bad\na()\nb()\n\nc()"), [3, 4]);
    assert_eq!(wrong("// Before\na()\n\nb()\n// After\nc()"), [3, 5]);
    assert_eq!(wrong("// Zod 3\na()\n// Zod 4\nb()"), [3]);
    assert_eq!(wrong("a()\n// => throws\nb()\n// TypeError: no\n\nc()"), [2, 4]);
    assert_eq!(wrong("a({\n  // wrong\n  b,\n})\nc()"), [4]);
    for sound in
        ["// Step 1\na()\n// Step 2\nb()", "// error handling\na()", "a() // throws if absent", "a\n// ^? error: E"]
    {
        assert_eq!(wrong(sound), [0; 0], "{sound}");
    }
}

#[test]
fn what_makes_a_block_quiet() {
    let is_quiet =
        |above: &str, info: &str| page("a.md", &format!("{above}\n\n~~~{info}\na()\n~~~")).examples[0].is_quiet;
    for above in [
        "**Before:**",
        "### Before (v4)",
        "Don't do this:",
        "❌ Sharing a client",
        "Examples of **incorrect** code for this rule:",
        "Previously, you had to write:",
        "<!-- fallow-ignore-file -->",
        "# A\n<!-- fallow-ignore-section -->\n## B",
    ] {
        assert!(is_quiet(above, "ts"), "{above}");
    }
    for above in [
        "## Before you start",
        "## before",
        "Before you start, run:",
        "Don't forget this:",
        "Previously defined options are lost.",
        "Instead of a loop, write:",
        "## Before\nAfter:",
    ] {
        assert!(!is_quiet(above, "ts"), "{above}");
    }
    for info in
        ["ts skip", "ts,ignore", "py {test=\"skip\"}", "ts [Before]", "ts title=\"Old\"", "ts\n// @errors: 2322"]
    {
        assert!(is_quiet("", info), "{info}");
    }
    assert!(!is_quiet("", "ts title=\"how to skip a test\""));
}

#[test]
fn kinds_of_page() {
    for path in ["src/a.ts", "LICENSE.md", "a/__tests__/b.md", ".fallow-docs/a.md", ".github/ISSUE_TEMPLATE/bug.md"] {
        assert!(!is_page(&SlashPath::new(path)), "{path}");
    }
    let expected = [
        ("README.MD", PageKind::Guide),
        ("docs/api/history.md", PageKind::Guide),
        ("docs/upgradeWebSocket.md", PageKind::Guide),
        (".cursor/rules/style", PageKind::Instructions),
        ("a/CHANGELOG-v2.md", PageKind::History),
        ("docs/blog/a.mdx", PageKind::History),
        ("docs/migrating-to-query-4.md", PageKind::History),
        ("docs/migrating-to-v10.md", PageKind::Migration),
        ("docs/migrating-from-jest-29.md", PageKind::Migration),
        ("vue/migrating-to-v4.md", PageKind::Migration),
    ];
    let mut pages = expected.map(|(path, _)| page(path, "~a~\n~~~ts\na()\n~~~"));
    quiet_older_guides(&mut pages);
    for (page, (path, kind)) in pages.iter().zip(expected) {
        let is_silent = matches!(kind, PageKind::History | PageKind::Migration);
        let found = (page.kind, page.examples[0].is_quiet, page.mentions.is_empty());
        assert_eq!(found, (kind, kind == PageKind::History, is_silent), "{path}");
    }
}

#[test]
fn jsdoc() {
    let text = "/**
 * @example <caption>Plain</caption>
 * a(
 *   1)
 * @returns nothing
 */
export async function a() {}
const glob = 'src/**/*.ts'
class B {
  /**
   * @deprecated
   * @example A title
   * ~~~js
   * @sealed
   * class C {}
   * ~~~
   */
  static a() {}
  /** @example b.c = 1 */
  c = 0
}
";
    let expected = r#"
1-6 #a "a"
  3 ts a(|  1)|
10-17 #a-1 "a"
  14 js quiet @sealed|class C {}|
19-19 #c "c"
  19 ts b.c = 1|
"#;
    check("a.ts", text, expected);
    assert!(Page::of_comments(SlashPath::new("a.ts"), "/** Mail me@example.com */".into()).is_none());
}

#[test]
fn docstrings() {
    let text = r#"TEXT = """
>>> no()
"""
def a(
    b,
):
    """Usage:

    >>> a(1)
    2

    ~~~
    a(2)
    ~~~
    """
"#;
    check("a.py", text, "7-15 #a \"a\"\n  9 py a(1)||\n  13 py a(2)|");
}

#[test]
fn links_raise_the_page_they_lead_to() {
    let raised = |text: &str| {
        let paths = ["docs/guide/from.md", "docs/guide/my api.md", "docs/config/index.md", "docs/zh/config/index.md"];
        let pages = paths.map(|path| page(path, if path == paths[0] { text } else { "" }));
        let ranks = page_ranks(&pages);
        assert!((ranks.iter().sum::<f64>() - 1.0).abs() < 1e-9);
        (1..paths.len()).filter(|&index| ranks[index] > ranks[0]).collect::<Vec<_>>()
    };
    for text in ["[a](./my%20api.md#b)", "[a](../my%20api/)", "[a]\n\n[a]: /base/guide/my%20api.html"] {
        assert_eq!(raised(text), [1], "{text}");
    }
    for text in ["[a](/config/)", "<Card href=\"../config\" />", "See <a href='../config/index.md'>a</a>"] {
        assert_eq!(raised(text), [2], "{text}");
    }
    assert_eq!(raised("[a](https://our.dev/config) [b](https://our.dev/guide/my%20api)"), [1, 2]);
    assert_eq!(raised("[a](https://other.dev/config) [b](../src/a.ts)"), [0; 0]);
}
