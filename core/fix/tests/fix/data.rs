//! Dependencies and catalogs.

use fallow_fix::Hold;

use crate::fix;

#[test]
fn a_manifest_keeps_its_layout() {
    let manifest = |dependencies: &str| {
        format!("\u{feff}{{\r\n\t\"main\": \"main.ts\",\r\n\t\"dependencies\": {dependencies}\r\n}}")
    };
    let before = manifest("{\r\n\t\t\"a\": \"1\",\r\n\t\t\"kept\" : \"\\u0031\",\r\n\t\t\"z\": \"1\"\r\n\t}");
    fix(&[("package.json", &before), ("main.ts", "import 'kept';")])
        .changes(&[("package.json", &manifest("{\r\n\t\t\"kept\" : \"\\u0031\"\r\n\t}"))]);
    fix(&[("package.json", &before), ("main.ts", "")]).changes(&[("package.json", &manifest("{}"))]);
}

#[test]
fn a_misplaced_dependency_moves_to_its_users() {
    fix(&[
        ("package.json", r#"{ "workspaces": ["a", "libs/*"] }"#),
        ("a/package.json", r#"{ "name": "a", "dependencies": { "m": "^1.2.0" }, "devDependencies": { "t": "file:../t.tgz" } }"#),
        ("a/index.js", ""),
        ("libs/b/package.json", "{\n  \"name\": \"b\",\n  \"dependencies\": {\n    \"k\": \"1\",\n    \"z\": \"1\"\n  }\n}\n"),
        ("libs/b/index.js", "import 'k'; import 'm'; import 't'; import 'z';"),
    ])
    .changes(&[
        ("a/package.json", r#"{ "name": "a", "dependencies": {}, "devDependencies": {} }"#),
        (
            "libs/b/package.json",
            "{\n  \"name\": \"b\",\n  \"dependencies\": {\n    \"k\": \"1\",\n    \"m\": \"^1.2.0\",\n    \"z\": \"1\"\n  },\n  \"devDependencies\": {\n    \"t\": \"file:../../t.tgz\"\n  }\n}\n",
        ),
    ]);
}

#[test]
fn a_dependency_stays_while_the_install_refers_to_it() {
    let manifest = r#"{ "main": "main.ts", "dependencies": { "a": "1", "@s/b": "1" }, "overrides": { "a": "$a" } }"#;
    fix(&[("package.json", manifest), ("main.ts", ""), ("patches/@s__b@1.0.0.patch", "")])
        .changes(&[])
        .holds(&[Hold::Unsupported, Hold::Unsupported]);
}

fn catalog_after(yaml: &str, comments: &str) -> String {
    let config = format!(r#"{{ "fix": {{ "catalog": {{ "deletePrecedingComments": "{comments}" }} }} }}"#);
    let manifest = r#"{ "main": "main.ts", "dependencies": { "k": "catalog:" } }"#;
    fix(&[
        ("package.json", manifest),
        ("main.ts", "import 'k';"),
        (".fallowrc.json", &config),
        ("pnpm-workspace.yaml", yaml),
    ])
    .text("pnpm-workspace.yaml")
}

#[test]
fn catalog_comments_follow_the_config() {
    let yaml = "catalog:\n  # first\n  a: 1\n  k: 1\n  # middle\n  '@s/b': 1 # beside\n";
    assert_eq!(catalog_after(yaml, "auto"), "catalog:\n  k: 1\n  # middle\n");
    assert_eq!(catalog_after(yaml, "always"), "catalog:\n  k: 1\n");
    assert_eq!(catalog_after(yaml, "never"), "catalog:\n  # first\n  k: 1\n  # middle\n");
}

#[test]
fn a_catalog_never_becomes_null_or_loses_an_anchor() {
    let yaml = "catalog:\r\n  k: 1\r\ncatalogs: # named\r\n  old:\r\n    a: 1\r\n    b: 1\r\n  none: {}\r\n\r\npackages: []\r\n";
    assert_eq!(catalog_after(yaml, "auto"), "catalog:\r\n  k: 1\r\ncatalogs: {} # named\r\n\r\npackages: []\r\n");
    for yaml in ["catalog:\n  a: &v 1\n  k: *v\n", "catalog: { a: 1, k: 1 }\n"] {
        assert_eq!(catalog_after(yaml, "auto"), yaml);
    }
}

#[test]
fn a_dependency_takes_its_bun_catalog_entry_along() {
    let manifest = |catalog: &str| format!(r#"{{ "workspaces": {{ "packages": ["p"], {catalog} }} }}"#);
    fix(&[
        ("package.json", &manifest(r#""catalog": { "a": "1", "k": "1" }, "catalogs": { "old": { "b": "1" } }"#)),
        ("p/package.json", r#"{ "dependencies": { "a": "catalog:", "k": "catalog:" } }"#),
        ("p/index.js", "import 'k';"),
    ])
    .changes(&[
        ("package.json", &manifest(r#""catalog": { "k": "1" }, "catalogs": {}"#)),
        ("p/package.json", r#"{ "dependencies": { "k": "catalog:" } }"#),
    ]);
}
