//! Each file in `tests/twins` holds pairs of programs for one category: `=== name`, then files that start with
//! `--- vulnerable PATH`, `--- safe PATH` or `--- both PATH`. In the vulnerable program, the comment `!` marks each line
//! that must be reported, and `!!` one that must also be source-backed. The safe program must have no candidate.

use crate::support::candidates;

fn faults_of(category: &str, pair: &str) -> Vec<String> {
    let (name, files) = pair.split_once('\n').unwrap();
    let config = format!(r#"{{ "security": {{ "categories": {{ "include": ["{category}"] }} }} }}"#);
    let mut faults = Vec::new();
    for side in ["vulnerable", "safe"] {
        let (mut project, mut expected) = (vec![(".fallowrc.json", config.as_str())], Vec::new());
        for file in files.strip_prefix("--- ").unwrap().split("\n--- ") {
            let (heading, code) = file.split_once('\n').unwrap();
            let Some(path) = heading.strip_prefix(side).or(heading.strip_prefix("both")).map(str::trim) else {
                continue;
            };
            project.push((path, code));
            for (line, text) in (1..).zip(code.lines()).filter(|_| side == "vulnerable") {
                let mark = ["// !", "/* !", "<!-- !"].iter().find_map(|mark| text.split_once(mark));
                expected.extend(mark.map(|(_, rest)| (path.to_owned(), line, rest.starts_with('!'))));
            }
        }
        assert!(side == "safe" || !expected.is_empty(), "{category}: {name} marks no line");
        let mut found = candidates(&project);
        for (path, line, is_backed) in expected {
            match found.iter().position(|it| (it.location.path.as_str(), it.location.line) == (&path, line)) {
                Some(at) if found.remove(at).source_backed || !is_backed => {}
                Some(_) => faults.push(format!("{category}: {name}: {path}:{line} is not source-backed")),
                None => faults.push(format!("{category}: {name}: {path}:{line} is missed")),
            }
        }
        faults.extend(
            found.iter().map(|it| format!("{category}: {name}: {side} line {}: {}", it.location.line, it.evidence)),
        );
    }
    faults
}

#[test]
fn every_category_tells_its_twins_apart() {
    let mut faults = Vec::new();
    for category in fallow_security::categories() {
        let table =
            std::fs::read_to_string(format!("{}/tests/twins/{}.txt", env!("CARGO_MANIFEST_DIR"), category.id)).unwrap();
        faults
            .extend(table.strip_prefix("=== ").unwrap().split("\n=== ").flat_map(|pair| faults_of(&category.id, pair)));
    }
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}
