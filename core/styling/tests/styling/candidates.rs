//! What is called unused or undefined, and above all what is not.

use crate::{analyze, assert_findings};

const DEAD: &str = ":root { --idle: 0 }\n@keyframes wobble { to { top: 0 } }\n@property --angle { inherits: false }\n\
    @layer filled, hollow;\n@font-face { font-family: 'Old Face' }\n@layer filled { .live { top: 0 }\n.gone { top: 0 } }";
const PAGE: (&str, &str) = ("index.html", "<p class=\"live\">");

#[test]
fn each_kind_of_unused_name_is_found() {
    assert_findings(
        &[("a.css", DEAD), PAGE],
        &[
            "unreferenced-custom-property a.css:1 --idle",
            "unreferenced-keyframes a.css:2 wobble",
            "unused-property-registration a.css:3 --angle",
            "unused-layer a.css:4 hollow",
            "unused-font-face a.css:5 Old Face",
            "unreferenced-css-class a.css:7 gone",
        ],
    );
}

#[test]
fn scripts_templates_and_users_of_a_library_keep_names() {
    let script = "style.getPropertyValue('--idle'); style.animation = 'wobble 1s'; style.setProperty('--angle', 1);\n\
        sheet.insertRule('@layer hollow {}'); context.font = '1em Old Face';";
    assert_findings(&[("a.css", DEAD), PAGE, ("a.js", script), ("page.php", "<p class='gone'>")], &[]);
    let manifest = r#"{ "name": "kit", "version": "1.0.0", "exports": "./a.css" }"#;
    assert_findings(&[("a.css", DEAD), PAGE, ("package.json", manifest)], &[]);
}

#[test]
fn computed_names_keep_what_they_can_spell() {
    let css =
        "a { --tone-warm: 0; --other: 0 }\n.live {}\n.btn-big {}\n.card__head {}\n.vague {}\n.fade-enter-active {}";
    let script = "[`var(--tone-${a})`, 'btn-' + a, `${a}__head`, `v${a}`, `--${flag}`, 'fade']";
    assert_findings(
        &[("a.css", css), PAGE, ("a.js", script)],
        &["unreferenced-custom-property a.css:1 --other", "unreferenced-css-class a.css:5 vague"],
    );
    for reader in ["`var(--${name})`", "'bg-$other'"] {
        assert_findings(&[("a.css", "a { --other: 0 }"), ("a.js", reader)], &[]);
    }
}

#[test]
fn the_names_of_dependencies_are_left_alone() {
    let css = ":root { --accent: 0 } .live { --accent: 1 }\n.live { top: var(--space); animation: slide 1s }\n.datepicker-day {}\n.hljs-title {}\n.dp-month {}";
    let manifest = r#"{ "dependencies": { "datepicker": "1" } }"#;
    assert_findings(&[("a.css", css), PAGE, ("package.json", manifest), ("a.js", "import 'datepicker/a.css'")], &[]);
}

#[test]
fn a_package_named_after_css_is_no_stylesheet() {
    let manifest = ("package.json", r#"{ "dependencies": { "@emotion/css": "1", "postcss": "1" } }"#);
    let files = [("a.css", ":root { --idle: 0 }"), manifest, ("a.js", "import '@emotion/css'; import 'postcss';")];
    assert_findings(&files, &["unreferenced-custom-property a.css:1 --idle"]);
}

#[test]
fn undefined_names_are_found_unless_something_may_set_them() {
    let css = ".card-title { top: var(--nope); left: var(--soft, 0); right: var(--set);\nanimation: 1s ease-in gone, var(--set) }";
    let page = "<p class=\"card-titel card-titles flex\" style=\"--set: 0\">";
    assert_findings(
        &[("a.css", css), ("index.html", page)],
        &[
            "undefined-custom-property a.css:1 --nope",
            "undefined-keyframes a.css:2 gone",
            "unresolved-class-reference index.html:1 card-titel -> card-title",
        ],
    );
    assert_findings(&[("a.astro", "<style define:vars={{ gap }}>a { top: var(--gap) }</style>")], &[]);
}

#[test]
fn a_scoped_class_is_judged_within_its_component() {
    let style = "\n<style scoped>\n.live { top: 0 }\n.gone { top: 0 }\n.live :deep(.inner), :global(.page) { top: 0 }\n\
        .dark .live { top: 0 }\n.v-enter-from { top: 0 }\n</style>";
    for (path, markup) in [
        ("A.vue", "<template><p :class=\"{ live: on }\"/></template>"),
        ("A.svelte", "<p class:live={on}></p>"),
        ("A.astro", "<p class:list={['live', on && 'b']}/>"),
    ] {
        let files = [(path, &*format!("{markup}{style}")), ("other.js", "['gone', 'dark']")];
        assert_findings(&files, &[&format!("scoped-unused-class {path}:4 gone")]);
    }
}

#[test]
fn a_scoped_class_may_come_from_a_value_or_a_parent() {
    let component = |markup| format!("<template>{markup}</template><style scoped>.wide {{ top: 0 }}</style>");
    assert_findings(&[("A.vue", &component("<p :class=\"[size]\"/>"))], &[]);
    assert_findings(&[("A.svelte", &component("<p class=\"a {size}\"/>"))], &[]);
    assert_findings(&[("Box.vue", &component("<p/>")), ("B.vue", "<template><UiBox class=\"wide\"/></template>")], &[]);
}

#[test]
fn a_css_module_is_judged_while_its_classes_are_read_one_by_one() {
    let css = ("a.module.css", ".main-row { composes: base }\n.base {}\n.spare {}");
    let import = "import styles from './a.module.css';";
    assert_findings(
        &[css, ("a.js", &format!("{import} use(styles.mainRow)"))],
        &["unreferenced-css-class a.module.css:3 spare"],
    );
    assert_findings(&[css, ("a.js", &format!("{import} use(styles.mainRow, styles[kind])"))], &[]);
}

#[test]
fn a_name_reaches_the_command_as_one_word() {
    let css = analyze(&[("a.css", "@keyframes \"a; b's\" { to { top: 0 } } a { --idle: 0 }")]).css_analytics;
    for candidate in [&css.unreferenced_keyframes[0], &css.unreferenced_custom_properties[0]] {
        let words = shlex::split(candidate.at.actions[0].command.as_ref().unwrap()).unwrap();
        assert_eq!(words[..4], ["grep", "-rnIF", "-e", &candidate.name]);
    }
}
