//! Each language through [`FileFacts::extract`], with both kinds of line ending.

use crate::{AngularTemplate, FileFacts, ImportKind, Language, Reach, Timing, Wanted};

/// The facts of a valid file, after checking that CRLF changes none.
fn facts(language: Language, text: &str) -> FileFacts {
    let [lf, crlf] =
        [text, &text.replace('\n', "\r\n")].map(|text| FileFacts::extract(text, language, Wanted::EVERYTHING));
    assert_eq!((&lf.problem, &crlf.problem), (&None, &None));
    assert_eq!(
        (imports(&lf), &lf.module.globals, &lf.module.tags),
        (imports(&crlf), &crlf.module.globals, &crlf.module.tags)
    );
    lf
}

/// `line specifier uses`, with `?` after an optional import, `*` for the module object and `!` before a mere name.
fn imports(facts: &FileFacts) -> Vec<String> {
    let real = facts.module.imports.iter().filter(|import| !matches!(import.kind, ImportKind::PathString { .. }));
    real.map(|import| {
        let line = facts.lines.position(import.specifier_offset).line;
        let uses = import.uses.iter().map(|used| {
            let path = if used.path.is_empty() { "*".into() } else { used.path.join(".") };
            format!(" {}{path}", if used.reach == Reach::Name { "!" } else { "" })
        });
        format!("{line} {}{}{}", import.specifier, if import.optional { "?" } else { "" }, uses.collect::<String>())
    })
    .collect()
}

fn exports(facts: &FileFacts) -> Vec<(&str, bool)> {
    facts.module.exports.iter().map(|export| (export.name.as_str(), export.pinned)).collect()
}

const VUE: &str = r#"<template>
  <status-line :title="m.Tab.Inbox" v-focus v-tooltip.top="m.tip" @click="m.go($event); n++" :size />
  <p v-for="({ id }, i) in m.rows" v-if="id" :[m.key]="i">{{ m.grams(id) < 2 }} is not m.text<br></p>
  <!-- {{ m.comment }} -->
  <lazy-help-panel><template #item="{ m }">{{ m.shadowed }}</template></lazy-help-panel>
  <pre v-pre><b>{{ m.verbatim }}</b></pre><button /><m.Card :is="() => import('./Late.vue')" />
</template>
<script setup lang="ts" generic="T extends Array<m.Row>">
import StatusLine from './StatusLine.vue'
import Button from './Button.vue'
import * as m from './m'
import { vFocus } from './focus'
</script>
<i18n><script>import 'text'</script></i18n>
<style lang="scss">
// @use 'no';
@use 'theme'; p { color: v-bind('m.color'); top: v-bind(m.top) }
</style>"#;

#[test]
fn vue_templates_use_bindings() {
    let facts = facts(Language::Vue, VUE);
    assert_eq!(
        imports(&facts),
        [
            "9 ./StatusLine.vue default",
            "10 ./Button.vue !default",
            "11 ./m Card Row Tab.Inbox color go grams key rows tip top",
            "12 ./focus vFocus",
            "6 ./Late.vue *",
            "17 theme",
        ]
    );
    assert_eq!(facts.module.imports.raw[0].timing, Timing::Eager);
    assert_eq!(facts.module.tags, ["LazyHelpPanel", "VTooltip"]);
    assert_eq!(facts.module.globals, ["Array", "id", "n", "size"]);
    assert_eq!(exports(&facts), [("default", true)]);
    assert!(facts.functions.is_empty());
    assert!(facts.tokens.spans().all(|span| span.end as usize <= VUE.len()));
}

#[test]
fn two_scripts_may_declare_one_name_and_share_a_line() {
    let text = "<script>import { a } from './a'; const n = 1; export default {} // end</script>\
                <script setup>import { a } from './a'; const n = a</script><script src='./x.ts'></script>";
    assert_eq!(imports(&facts(Language::Vue, text)), ["1 ./a !a a", "1 ./a !a a", "1 ./x.ts *"]);
}

#[test]
fn a_broken_expression_keeps_its_uses_and_spares_the_others() {
    let text = "<script setup>import * as a from 'a'; import * as b from 'b'</script>
        <template><p v-for='x y in a.list' :c='a.x &amp;&amp; ('>{{ b.y }}</p></template>";
    assert_eq!(imports(&facts(Language::Vue, text)), ["1 a *", "1 b y"]);
}

#[test]
fn a_broken_script_is_a_problem_at_its_own_line() {
    let facts = FileFacts::extract("<p>{a}</p>\n<script>\nlet = = 1\n</script>", Language::Svelte, Wanted::EVERYTHING);
    let Some(crate::Problem::Syntax { offset, .. }) = facts.problem else { panic!("{:?}", facts.problem) };
    assert_eq!(facts.lines.position(offset).line, 3);
}

#[test]
fn pug_templates_use_every_word() {
    let text = "<template lang='pug'>\nmy-card(:a='n')\n</template><script setup>import MyCard from 'c'</script>";
    assert_eq!(imports(&facts(Language::Vue, text)), ["3 c default"]);
}

const SVELTE: &str = r#"<script module>export const shared = 1; const n = 1</script>
<script lang="ts" generics="T extends m.Row">
  import * as m from './m'; import { count } from './store'; import { fade, grow } from './fx'
  export let title; const n = 2
  $: doubled = $count * 2
</script>
<svelte:head><script src="/vendor.js"></script></svelte:head>
{#each m.rows as { id }, i (m.key(id))}{@const k = m.of(id)}<li>{k} {i}{:else}{m.empty}{/each}
{#if m.a}<p class="x {m.b ? "}" : 'y'}" in:fade|local use:grow {...m.rest}>it's m.text</p>{:else if m.c}{/if}
{#await import('./Editor.svelte') then { default: Editor }}<Editor />{:catch e}{e}{/await}
{#snippet row(m)}{m.shadowed}{/snippet}{@render row(1)}<m.Card let:item>{item}</m.Card><Auto />
<style>p { color: red }</style>"#;

#[test]
fn svelte_blocks_are_scopes() {
    let facts = facts(Language::Svelte, SVELTE);
    assert_eq!(
        imports(&facts),
        [
            "3 ./m Card Row a b c empty key of rest rows",
            "3 ./store count",
            "3 ./fx fade grow",
            "10 ./Editor.svelte !* !default default",
            "7 /vendor.js?",
        ]
    );
    assert_eq!(exports(&facts), [("shared", false), ("default", true)]);
    assert_eq!(facts.module.tags, ["Auto"]);
    assert_eq!(facts.module.globals, ["$count", "Auto", "doubled"]);
}

const ASTRO: &str = r#"---
import * as m from './m'
export interface Props { a: string }
export const other = `
---
`
if (!m.ok) return m.redirect()
---
{m.rows.map((row) => <!-- m.no --><m.Row a={row.a} icon={<m.Icon>it's</m.Icon>}>don't {m.f(row)}<br></m.Row><hr>)}
<p title=`a ${m.title}` {...m.rest}>{m.a < m.b ? <>x</> : null} m.text</p><code is:raw>{m.raw}</code>
<script src="../a.ts"></script><script is:inline src="/b.js"></script>
<script>import { expand } from './menu'; expand(1 as number)</script>"#;

#[test]
fn astro_nests_markup_in_expressions() {
    let facts = facts(Language::Astro, ASTRO);
    assert_eq!(
        imports(&facts),
        ["2 ./m Icon Row a b f !ok redirect rest rows.map title", "12 ./menu expand", "11 ../a.ts", "11 /b.js?"]
    );
    assert_eq!(exports(&facts), [("Props", true), ("other", false), ("default", true)]);
    assert!(facts.module.globals.is_empty());
}

const MDX: &str = r#"---
layout: ../Post.astro
---
import * as m from './m'
export const meta = {

  a: m.meta,
}

# Guide {m.version} `{m.span}` \{m.escaped} 1 < 2

A sentence that goes on to
import nothing from 'prose'

<m.Bars data={m.data}>
  ````js
  ```
  import a from 'fenced'
  <m.Fenced />
  ````
</m.Bars>
<Note />"#;

#[test]
fn mdx_code_is_text() {
    let facts = facts(Language::Mdx, MDX);
    assert_eq!(imports(&facts), ["4 ./m Bars data meta version", "2 ../Post.astro *"]);
    assert_eq!(facts.module.tags, ["Note"]);
}

const HTML: &str = r#"<!doctype html><LINK rel="stylesheet" href=a.css><link rel="icon" href="a.png">
<script type="importmap">{ "imports": { "lit": "https://x.test/lit", "lib/": "./lib/", "a": "./a.js" } }</script>
<script type="module" src="/main.ts"></script><script src="old.js"></script><!-- <script src="no.js"></script> -->
<script src="//x.test/a.js"></script><script src="%BASE%/a.js"></script><script src="{{ a }}"></script>
<script type="module">import { a } from './b.js'; a('<p>')</script>
<style>@import './c.css';</style>"#;

#[test]
fn html_loads_scripts_and_styles() {
    let facts = facts(Language::Html, HTML);
    assert_eq!(imports(&facts), ["5 ./b.js a", "1 a.css?", "2 ./a.js?", "3 /main.ts", "3 old.js?", "6 ./c.css"]);
    let mut declared = facts.module.declared_modules;
    declared.sort();
    assert_eq!(declared, ["a", "lib/*", "lit"]);
    assert!(facts.module.exports.is_empty());
}

const CSS: &str = r#"@import url(a.css) screen; @import url( "b.css" ); @import "c" layer(x); @import url(//x.test/a);
/* @import "no"; */ p::after { content: "@import 'no'"; composes: a b from './d.css'; src: url(@x/font/a.woff) }
@plugin "e"; @value f from "./f.css"; @keyframes k { from { top: 0 } }"#;

#[test]
fn stylesheets_load_in_every_form() {
    let css = facts(Language::Css, CSS);
    assert_eq!(imports(&css), ["1 a.css", "1 b.css", "1 c", "2 ./d.css", "3 e *", "3 ./f.css"]);
    assert_eq!(css.module.words, [crate::word_hash("@x/font")]);
    let sass = "@use 'sass:math';\n@use 'pkg:a' as a;\n// @use 'no';\n@forward '~b';\n@import 'c', 'd#{$x}', 'e';\n\
                p { b: url(//x.test/a); @include meta.load-css('f') }\n@import g, h\np\n  top: 0";
    assert_eq!(imports(&facts(Language::Sass, sass)), ["2 pkg:a", "4 ~b", "5 c", "5 e", "6 f", "7 g", "7 h"]);
    assert_eq!(imports(&facts(Language::Less, "@import (css, optional) 'a';\n@import '@{b}/c';")), ["1 a?"]);
}

const ANGULAR: &str = r#"@let caption = heading + '!';
<h1 title="a {{ tip }}">{{ caption }}: reset, me@example.test</h1><!-- <b (click)="reset()"></b> -->
@for (task of tasks(); track task.id; let i = $index) { <b (click)="task.finish($event); n = i">x</b> } @empty {}
@if (user$ | async; as user) { {{ user!.name | slice:0:max | upper }} } @else if (a != b) {}
<p *ngFor="let row of rows; index as k; trackBy: byId" [(size)]="box.value" [c]="{ on, off: k ? 1 : row?.a }"></p>
<input #box *ngIf="ready as r; else other">{count, plural, =0 {none} other {{{ $any(total).x }}}}
@defer (on idle; when shown) {}"#;

#[test]
fn angular_templates_become_statements_on_this() {
    let template = AngularTemplate::read(ANGULAR);
    let script = template.script.split_whitespace().collect::<String>();
    let expected = "let box; let caption = (this.heading + '!'); [this.tip]; [caption];
        for (const task of (this.tasks())) {
            let $index; let $count; let $first; let $last; let $even; let $odd; let i; [task.id];
            { let $event; [task.finish($event)]; [this.n = i]; }
        } {}
        { let user = ($pipe(this.user$)); [$pipe($pipe(user.name, 0, this.max))]; } [this.a != this.b]; {}
        for (const row of (this.rows)) {
            { let k = (undefined); [this.byId]; [box.value]; [{ on: this.on, off: k ? 1 : row?.a }]; }
        }
        { let r = (this.ready); [this.other]; } [this.count]; [(this.total).x]; [this.shown]; {}";
    assert_eq!(script, expected.split_whitespace().collect::<String>());
    assert_eq!(template.elements, ["b", "h1", "input", "p"]);
    assert_eq!(template.pipes, ["async", "slice", "upper"]);
    assert_eq!(
        template.attributes,
        ["c", "click", "ngFor", "ngForOf", "ngForTrackBy", "ngIf", "ngIfElse", "size", "sizeChange", "title"]
    );
}

const SAMPLES: &[(Language, &str)] = &[
    (Language::Vue, VUE),
    (Language::Svelte, SVELTE),
    (Language::Astro, ASTRO),
    (Language::Mdx, MDX),
    (Language::Html, HTML),
    (Language::Sass, CSS),
];

/// Each sample cut short, and with a character outside ASCII put in, at many places.
fn damaged(text: &str) -> impl Iterator<Item = String> {
    (0..text.len()).step_by(5).flat_map(|at| [text[..at].to_owned(), format!("{}é{}", &text[..at], &text[at + 1..])])
}

#[test]
fn damaged_files_give_facts_inside_the_file() {
    for &(language, sample) in SAMPLES {
        for text in damaged(sample) {
            let facts = FileFacts::extract(&text, language, Wanted { modules: true, ..Wanted::default() });
            let mut offsets = facts.module.imports.iter().map(|import| facts.lines.source_offset(import.offset));
            assert!(offsets.all(|offset| text.is_char_boundary(offset as usize)), "{text}");
        }
    }
}

#[test]
fn damaged_angular_templates_still_give_a_script() {
    for text in damaged(ANGULAR) {
        let script = crate::angular_template_script(&text);
        assert!(super::template::parses(&script, oxc_span::SourceType::mjs()), "{text}\n{script}");
    }
}

#[test]
fn deep_templates_keep_their_uses() {
    let script = "<script>import * as m from 'm'</script>";
    for (language, text) in [
        (Language::Svelte, format!("{script}{}{{m}}", "{#if a}".repeat(2_000))),
        (Language::Astro, format!("{script}{}{{m}}", "{a && <p>".repeat(2_000))),
    ] {
        assert_eq!(imports(&facts(language, &text)), ["1 m *"]);
    }
}
