//! Tiny projects and the clones in them.

mod borders;
mod near;
mod reports;

use std::sync::Arc;

use fallow_dupes::{CloneLocation, DupesReport, Mode, Options, find};
use fallow_graph::Session;
use fallow_host::MemoryHost;
use fallow_host::parallel::with_workers;
use fallow_project::{OpenOptions, Project};
use fallow_syntax::Wanted;

const TOTAL: &str = "export function total(order, rate) {
  const net = order.lines.reduce((sum, line) => sum + line.price, 0);
  if (order.country === 'NL' && net > 100) {
    return net * (1 + rate) - order.discount;
  }
  return Math.round(net * rate);
}
";

const RETRY: &str = "export async function retry(task, attempts) {
  for (let attempt = 0; attempt < attempts; attempt++) {
    try {
      return await task(attempt);
    } catch (error) {
      console.warn(`attempt ${attempt} failed`, error.message);
    }
  }
}
";

fn report(files: &[(impl AsRef<str>, impl AsRef<str>)], options: &Options) -> DupesReport {
    let files: Vec<_> = files.iter().map(|(path, text)| (path.as_ref(), text.as_ref())).collect();
    report_on(Project::open(Arc::new(MemoryHost::new(&files)), &OpenOptions::default()).unwrap(), options)
}

fn report_on(project: Project, options: &Options) -> DupesReport {
    let wanted = Wanted { tokens: true, ..Wanted::default() };
    with_workers(Some(2), || {
        let session = Session::load(project, wanted);
        find(&session, options, &fallow_findings::Collector::new(&session, &[])).report(options)
    })
    .unwrap()
}

fn clones_with(files: &[(&str, &str)], options: &Options) -> Vec<String> {
    let groups = report(files, options).clone_groups.into_iter().map(|group| {
        let places = group.instances.iter().map(|at| format!("{}:{}-{}", at.file, at.start_line, at.end_line));
        places.collect::<Vec<_>>().join(" ")
    });
    groups.collect()
}

fn clones(files: &[(&str, &str)]) -> Vec<String> {
    clones_with(files, &Options::default())
}

#[test]
fn a_copy_is_reported_without_the_tokens_its_neighbours_share() {
    let a = format!("start(1);\n{TOTAL}export const a = 1;");
    let b = format!("\nbegin(2);\n{TOTAL}export const b = 2;");
    let found = report(&[("src/a.ts", a), ("lib/deep/b.ts", b)], &Options { fragments: true, ..Options::default() });
    let [group] = &found.clone_groups[..] else { panic!("{found:?}") };
    let places: Vec<_> =
        group.instances.iter().map(|at| (at.start_line, at.start_col, at.end_line, at.end_col)).collect();
    assert_eq!(places, [(3, 0, 9, 1), (2, 0, 8, 1)]);
    assert!(group.instances.iter().all(|at| at.fragment.as_deref() == Some(TOTAL.trim_end())));
    assert_eq!((group.line_count, group.spread, group.location), (7, 3, CloneLocation::Source));
    let stats = &found.stats;
    assert_eq!((stats.total_lines, stats.duplicated_lines, stats.duplicated_tokens), (19, 14, group.token_count));
}

#[test]
fn layout_comments_quotes_and_place_leave_the_fingerprint_alone() {
    let clean = format!("{TOTAL}const note = <p title={{`a\nb`}}>\n  two\n  words\n</p>;\n");
    let restyled = clean.replace("  ", "\t").replace('\'', "\"").replace("if (", "// why\nif(").replace('\n', "\r\n");
    let fingerprints = |files: &[(&str, &str)]| -> Vec<String> {
        report(files, &Options::default()).clone_groups.into_iter().map(|group| group.subject.fingerprint).collect()
    };
    let expected = fingerprints(&[("a.tsx", &clean), ("b.tsx", &clean)]);
    assert_eq!(expected.len(), 1);
    assert_eq!(fingerprints(&[("é c.tsx", &format!("\u{feff}go();{restyled}")), ("d.tsx", &clean)]), expected);
    assert_ne!(fingerprints(&[("a.tsx", TOTAL), ("b.tsx", TOTAL)]), expected);
}

#[test]
fn each_mode_forgives_more() {
    let other_text = TOTAL.replace("NL", "BE");
    let other_names = other_text.replace("net", "source").replace("100", "5");
    let files = [("a.ts", TOTAL), ("b.ts", &other_text), ("c.ts", &other_names)];
    let in_mode = |mode| clones_with(&files, &Options { mode: Some(mode), ..Options::default() });
    assert_eq!(in_mode(Mode::Strict), [""; 0]);
    assert_eq!(in_mode(Mode::Mild), [""; 0]);
    assert_eq!(in_mode(Mode::Weak), ["a.ts:1-7 b.ts:1-7"]);
    assert_eq!(in_mode(Mode::Semantic), ["a.ts:1-7 b.ts:1-7 c.ts:1-7"]);
}

#[test]
fn a_renamed_function_is_still_a_copy() {
    assert_eq!(clones(&[("a.ts", TOTAL), ("b.ts", &TOTAL.replace("total", "sum"))]), ["a.ts:1-7 b.ts:1-7"]);
}

#[test]
fn imports_count_only_on_request() {
    let wiring = "import { a, b, c } from 'x';\nimport d, { e } from 'y';\nconst { f, g } = require('z');\n\
                  export * as h from 'w';\nexport { i, j } from 'v';\nexport { a, b, c };\n";
    let files = [("a.ts", wiring), ("b.ts", wiring)];
    assert_eq!(clones(&files), [""; 0]);
    assert_eq!(
        clones_with(&files, &Options { ignore_imports: Some(false), ..Options::default() }),
        ["a.ts:1-6 b.ts:1-6"]
    );
}

#[test]
fn a_part_of_a_clone_is_reported_only_when_it_has_more_copies() {
    let both = format!("{TOTAL}{RETRY}");
    assert_eq!(clones(&[("a.ts", &both), ("b.ts", &both)]), ["a.ts:1-16 b.ts:1-16"]);
    let files = [("a.ts", both.as_str()), ("b.ts", &both), ("c.ts", TOTAL)];
    assert_eq!(clones(&files), ["a.ts:1-16 b.ts:1-16", "a.ts:1-7 b.ts:1-7 c.ts:1-7"]);

    let widespread = report(&files, &Options { min_occurrences: Some(3), ..Options::default() });
    assert_eq!((widespread.stats.clone_groups, widespread.stats.clone_groups_below_min_occurrences), (1, Some(1)));
    assert_eq!((widespread.stats.duplicated_lines, widespread.stats.duplication_percentage), (39, 100.0));
    let top = report(&files, &Options { top: Some(1), ..Options::default() });
    assert_eq!((top.clone_groups_shown, top.clone_groups_omitted, top.clone_families_omitted), (1, 1, 1));
    assert_eq!(top.stats.duplicated_lines, 39);
}

#[test]
fn back_to_back_copies_are_one_group() {
    let block = TOTAL.replace("export ", "");
    assert_eq!(clones(&[("a.js", &block.repeat(4))]), ["a.js:1-7 a.js:8-14 a.js:15-21 a.js:22-28"]);
    let many = report(&[("a.js", block.repeat(2000))], &Options::default());
    assert_eq!((many.stats.clone_groups, many.stats.clone_instances), (1, 2000));
}

#[test]
fn tables_and_chains_are_not_copies_of_themselves() {
    let table = format!("export const rows = [\n{}];", "  { x: 0, y: 0 },\n".repeat(5000));
    let chain = format!("export const sum = {}1;", "a +\n".repeat(20_000));
    assert_eq!(clones(&[("table.ts", &table), ("chain.ts", &chain)]), [""; 0]);
}

#[test]
fn thousands_of_identical_files_are_one_group() {
    let files: Vec<_> = (0..3000).map(|number| (format!("d{number}/a.ts"), TOTAL)).collect();
    let stats = report(&files, &Options::default()).stats;
    assert_eq!((stats.clone_groups, stats.clone_instances, stats.duplication_percentage), (1, 3000, 100.0));
}

#[test]
fn groups_in_the_same_files_form_a_family() {
    let found =
        report(&[("a.ts", format!("{TOTAL}{RETRY}")), ("b.ts", format!("{RETRY}{TOTAL}"))], &Options::default());
    let [family] = &found.clone_families[..] else { panic!("{found:?}") };
    assert_eq!((family.files.len(), family.groups.len(), family.total_duplicated_lines), (2, 2, 16));
    assert_eq!(family.suggestions.iter().map(|suggestion| suggestion.estimated_savings).collect::<Vec<_>>(), [9, 7]);
}

#[test]
fn the_config_chooses_files_and_limits_and_options_beat_it() {
    let project = |config| [(".fallowrc.json", config), ("a.ts", TOTAL), ("b.ts", TOTAL), ("x/c.test.ts", TOTAL)];
    assert_eq!(clones(&project("{}")), ["a.ts:1-7 b.ts:1-7"]);
    let with_tests = project(r#"{"duplicates": {"ignoreDefaults": false, "ignore": ["b.ts"], "skipLocal": true}}"#);
    assert_eq!(clones(&with_tests), ["a.ts:1-7 x/c.test.ts:1-7"]);
    assert_eq!(report(&with_tests, &Options::default()).clone_groups[0].location, CloneLocation::Mixed);
    assert_eq!(clones(&project(r#"{"duplicates": {"skipLocal": true}}"#)), [""; 0]);
    assert_eq!(clones(&project(r#"{"duplicates": {"minTokens": 4000000000}}"#)), [""; 0]);

    let long_only = project(r#"{"duplicates": {"minLines": 8}}"#);
    assert_eq!(clones(&long_only), [""; 0]);
    assert_eq!(clones_with(&long_only, &Options { min_lines: Some(7), ..Options::default() }).len(), 1);

    let gated = project(r#"{"duplicates": {"threshold": 99}}"#);
    assert!(report(&gated, &Options::default()).exceeds_threshold());
    for threshold in [0.0, 100.0] {
        assert!(!report(&gated, &Options { threshold: Some(threshold), ..Options::default() }).exceeds_threshold());
    }
}

#[test]
fn an_empty_project_has_no_duplication() {
    assert_eq!(report(&[("a.ts", "")], &Options::default()).stats.duplication_percentage, 0.0);
}

/// Each statement is four tokens, so a passage of exactly `min_tokens` tokens tests the prefilter's edge.
#[test]
fn planted_copies_are_found_exactly() {
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut unique = (0..).map(|number| format!("f{seed}x{number}();\n"));
        let lines = random.usize(1..25);
        let passage: String = unique.by_ref().take(lines).collect();
        let (mut files, mut expected) = (Vec::new(), Vec::new());
        for file in 0..random.usize(2..5) {
            let before = random.usize(0..30);
            let mut text: String = unique.by_ref().take(before).collect();
            text.push_str(&passage);
            text.extend(unique.by_ref().take(random.usize(0..30)));
            expected.push(format!("{file}.ts:{}-{}", before + 1, before + lines));
            files.push((format!("{file}.ts"), text));
        }
        let files: Vec<_> = files.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect();
        let at_least = |tokens| Options { min_tokens: Some(tokens), min_lines: Some(1), ..Options::default() };
        assert_eq!(clones_with(&files, &at_least(lines * 4)), [expected.join(" ")], "seed {seed}");
        assert_eq!(clones_with(&files, &at_least(lines * 4 + 1)), [""; 0], "seed {seed}");
    }
}

#[test]
fn a_comment_takes_its_instance_out_of_the_group() {
    for comment in ["// fallow-ignore-next-line code-duplication", "// fallow-ignore-file code-duplication\n"] {
        let accepted = format!("{comment}\n{TOTAL}");
        assert_eq!(clones(&[("a.ts", &accepted), ("b.ts", TOTAL)]), [""; 0]);
        assert_eq!(clones(&[("a.ts", &accepted), ("b.ts", TOTAL), ("c.ts", TOTAL)]), ["b.ts:1-7 c.ts:1-7"]);
    }
}
