//! The order of groups, their names, and the config that hides some.

use fallow_dupes::{CloneLocation, Options};

use crate::{RETRY, TOTAL, clones, report};

fn calls(word: &str, count: usize) -> String {
    (0..count).map(|number| format!("{word}({number}, 'x', y);\n")).collect()
}

#[test]
fn product_logic_comes_before_longer_tables_samples_and_tests() {
    let rows: String = (0..30).map(|number| format!("  {{ id: {number}, on: true }},\n")).collect();
    let texts = [
        ("tests", calls("check", 60)),
        ("examples", calls("show", 50)),
        ("src/data", format!("export const ROWS = [\n{rows}];\n")),
        ("src/small", TOTAL.to_owned()),
        ("src/large", RETRY.to_owned()),
    ];
    let files: Vec<_> =
        texts.iter().flat_map(|(folder, text)| ["a", "b"].map(|name| (format!("{folder}/{name}.ts"), text))).collect();
    let found = report(&files, &Options::default());
    let order: Vec<_> = (found.clone_groups.iter())
        .map(|group| (group.instances[0].file.as_str(), group.is_declarative, group.suggested_name.as_deref()))
        .collect();
    let expected = [
        ("src/large/a.ts", false, Some("retry")),
        ("src/small/a.ts", false, Some("total")),
        ("src/data/a.ts", true, Some("ROWS")),
        ("examples/a.ts", false, None),
        ("tests/a.ts", false, None),
    ];
    assert_eq!(order, expected);
    assert!(found.clone_families.iter().zip(expected).all(|(family, (file, ..))| family.files[0].as_str() == file));
}

#[test]
fn a_computation_is_named_after_its_result() {
    let text = format!("const lineTotals = run(() => {{\n{}}});\n", calls("add", 8));
    let found = report(&[("a.ts", &text), ("b.ts", &text)], &Options::default());
    assert_eq!(found.clone_groups[0].suggested_name.as_deref(), Some("getLineTotals"));
}

#[test]
fn an_ignored_clone_comes_back_with_a_further_copy() {
    let key = report(&[("a.ts", TOTAL), ("b.ts", TOTAL)], &Options::default()).clone_groups[0].key();
    let config = format!(r#"{{"duplicates": {{"ignoredClones": ["{key}"]}}}}"#);
    let files = [(".fallowrc.json", config.as_str()), ("a.ts", TOTAL), ("b.ts", TOTAL), ("c.ts", TOTAL)];
    let counts = |files: &[(&str, &str)]| {
        let stats = report(files, &Options::default()).stats;
        (stats.clone_groups, stats.duplicated_lines, stats.clone_groups_ignored)
    };
    assert_eq!((counts(&files[..3]), counts(&files)), ((0, 0, Some(1)), (1, 21, None)));
}

#[test]
fn tests_can_have_limits_of_their_own() {
    let config = r#"{"duplicates": {"tests": {"patterns": ["checks/**"], "minLines": 8}}}"#;
    let project = |other, text| [(".fallowrc.json", config), ("checks/a.ts", text), (other, text)];
    assert_eq!(clones(&project("tests/b.ts", TOTAL)), [""; 0]);
    for (files, location) in
        [(project("tests/b.ts", RETRY), CloneLocation::Test), (project("b.ts", TOTAL), CloneLocation::Mixed)]
    {
        assert_eq!(report(&files, &Options::default()).clone_groups[0].location, location);
    }
}

#[cfg(unix)]
#[test]
fn links_are_marked_or_left_out() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().join("project");
    std::fs::create_dir(&root).unwrap();
    for (file, target, link) in [("a.ts", "a.ts", "inner.ts"), ("../far.ts", "../far.ts", "outer.ts")] {
        std::fs::write(root.join(file), TOTAL).unwrap();
        std::os::unix::fs::symlink(target, root.join(link)).unwrap();
    }
    let with_links_ignored = |ignore| {
        let open = fallow_project::OpenOptions { root: root.to_str().map(str::to_owned), ..Default::default() };
        let project = fallow_project::Project::open(std::sync::Arc::new(fallow_host::OsHost::default()), &open);
        crate::report_on(project.unwrap(), &Options { ignore_symlinks: Some(ignore), ..Options::default() })
    };
    let found = with_links_ignored(false);
    let marks: Vec<_> = found.clone_groups[0].instances.iter().map(|at| (at.file.as_str(), at.is_symlink)).collect();
    assert_eq!(marks, [("a.ts", false), ("inner.ts", true), ("outer.ts", true)]);
    let stats = with_links_ignored(true).stats;
    assert_eq!((stats.clone_groups, stats.total_files), (0, 1));
}

#[test]
fn distance_within_a_file_is_spread_and_still_local() {
    for (gap, spread) in [(0, 0), (1, 1), (250, 1), (251, 2), (600, 3)] {
        let files = [("a.js", [TOTAL, TOTAL].join(&"\n".repeat(gap)).replace("export ", ""))];
        assert_eq!(report(&files, &Options::default()).clone_groups[0].spread, spread);
        assert_eq!(report(&files, &Options { skip_local: Some(true), ..Options::default() }).stats.clone_groups, 0);
    }
}
