//! Functions that were copied and then edited.

use fallow_dupes::Options;

use crate::{RETRY, TOTAL, clones, clones_with, report};

fn near() -> Options {
    Options { near: Some(true), ..Options::default() }
}

fn edited() -> String {
    TOTAL.replace("  if (", "  audit(order);\n  if (").replace("net", "base")
}

#[test]
fn an_edited_copy_is_found_only_on_request() {
    let edited = edited();
    let files = [("a.ts", TOTAL), ("b.ts", &edited), ("c.ts", RETRY)];
    assert_eq!(clones(&files), [""; 0]);
    assert_eq!(clones_with(&files, &near()), ["a.ts:1-7 b.ts:1-8"]);
    let found = report(&files, &near());
    assert!(found.clone_groups[0].similarity.is_some_and(|share| (0.8..1.0).contains(&share)));
    assert_eq!(found.clone_groups[0].suggested_name.as_deref(), Some("total"));
    assert_eq!(found.stats.near_candidates_skipped, None);

    let moved = report(&[("z.ts", TOTAL), ("b.ts", &edited)], &near());
    assert_eq!(moved.clone_groups[0].fingerprint, found.clone_groups[0].fingerprint);
}

#[test]
fn exact_copies_and_inner_functions_are_not_reported_again() {
    let found = report(&[("a.ts", TOTAL), ("b.ts", TOTAL)], &near());
    assert_eq!(found.clone_groups.iter().map(|group| group.similarity).collect::<Vec<_>>(), [None]);

    let wrapped = |inner: &str| format!("function outer() {{\n{}}}\n", inner.replace("export ", ""));
    assert_eq!(clones_with(&[("a.ts", &wrapped(TOTAL))], &near()), [""; 0]);
    assert_eq!(
        clones_with(&[("a.ts", &wrapped(TOTAL)), ("b.ts", &wrapped(&edited()))], &near()),
        ["a.ts:1-9 b.ts:1-10"]
    );
}

#[test]
fn a_comment_hides_a_near_miss() {
    let accepted = format!("// fallow-ignore-next-line code-duplication\n{}", edited());
    assert_eq!(clones_with(&[("a.ts", TOTAL), ("b.ts", &accepted)], &near()), [""; 0]);
}

#[test]
fn thousands_of_identical_or_similar_files_are_one_group() {
    for varies in [false, true] {
        let text = |number| if varies { TOTAL.replace("net", &format!("net{number}")) } else { TOTAL.to_owned() };
        let files: Vec<_> = (0..2000).map(|number| (format!("d{number}/a.ts"), text(number))).collect();
        let stats = report(&files, &near()).stats;
        assert_eq!((stats.clone_groups, stats.clone_instances, stats.near_candidates_skipped), (1, 2000, None));
    }
}

#[test]
fn comparisons_past_the_limit_are_counted() {
    let same_shape =
        |number| format!("function f() {{\n{}}}\n", format!("  a{number}(b{number}, c{number});\n").repeat(7));
    let files: Vec<_> = (0..210).map(|number| (format!("{number}.ts"), same_shape(number))).collect();
    let stats = report(&files, &near()).stats;
    assert_eq!((stats.clone_groups, stats.near_candidates_skipped), (0, Some((1..10).sum())));
}

#[test]
fn a_near_miss_stands_for_the_exact_clone_inside_it() {
    let shared: String = (0..8).map(|number| format!("  step{number}(order, rate, {number});\n")).collect();
    let a = format!("export function a(order, rate) {{\n{shared}  return order;\n}}\n");
    let b = a.replace("  return", "  audit();\n  return");
    let similarities = |files: &[(&str, &str)]| -> Vec<bool> {
        report(files, &near()).clone_groups.iter().map(|group| group.similarity.is_some()).collect()
    };
    assert_eq!(clones(&[("a.ts", &a), ("b.ts", &b)]).len(), 1);
    assert_eq!(similarities(&[("a.ts", &a), ("b.ts", &b)]), [true]);
    assert_eq!(similarities(&[("a.ts", &a), ("b.ts", &b), ("c.ts", &shared)]), [false, true]);
}
