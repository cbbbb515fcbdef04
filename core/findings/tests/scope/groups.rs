//! `--group-by`, and the CODEOWNERS rules behind it.

use fallow_findings::{GroupBy, Grouping};
use fallow_host::{MemoryHost, SlashPath};
use fallow_project::Project;

use crate::{monorepo, open, open_at};

#[track_caller]
fn assert_groups(project: &Project, by: GroupBy, expected: &[(&str, &str)]) {
    let grouping = Grouping::new(project, by).unwrap();
    for (path, key) in expected {
        assert_eq!(grouping.group_of(&SlashPath::new(path)).key, *key, "{path}");
    }
}

#[test]
fn github_rules() {
    let text = "\u{feff}# All\r\n* @all @second\r\n*.js @js # not @this\r\n/build/logs/ @logs\r\ndocs/* docs@example.com\r\n\
                apps/ @apps\r\n**/tmp @tmp\r\n/apps/github\r\nmy\\ café/\t@spaced\r\n[id]/ @route\r\n/{a,b}.ts @braces\r\n\
                lib/**/gen @gen\r\n";
    let expected = [
        ("a.ts", "@all"),
        ("x/.hidden.js", "@js"),
        ("build/logs/x/a.ts", "@logs"),
        ("x/build/logs/a.ts", "@all"),
        ("docs/a.ts", "docs@example.com"),
        ("docs/deep/a.ts", "@all"),
        ("x/docs/a.ts", "@all"),
        ("x/apps/y/a.js", "@apps"),
        ("x/apps", "@all"),
        ("x/tmp/a.ts", "@tmp"),
        ("apps/github/a.ts", "(unowned)"),
        ("my café/a.ts", "@spaced"),
        ("app/[id]/page.tsx", "@route"),
        ("app/i/page.tsx", "@all"),
        ("lib/gen/a.ts", "@gen"),
        ("Docs/a.ts", "@all"),
    ];
    assert_groups(&open(MemoryHost::new(&[(".github/CODEOWNERS", text)])), GroupBy::Owner, &expected);
}

#[test]
fn gitlab_rules() {
    let text = "/tools/ @tools\n[Front End][2] @web @design\nsrc/ui/\n!*.gen.ts\n/src/ui/again.gen.ts\n\
                ^[Data] @@maintainer\n*.sql\n/src/ui/db.ts @dba\n!/tools/\n[FRONT END] @other\n\\#[ab].ts\n";
    let project = open(MemoryHost::new(&[("CODEOWNERS", text)]));
    let expected = [
        ("tools/a.sql", "@tools", "(no section)"),
        ("deep/src/ui/a.ts", "@web", "Front End"),
        ("src/ui/again.gen.ts", "(unowned)", "(unowned)"),
        ("src/ui/db.ts", "@dba", "Data"),
        ("a.sql", "@@maintainer", "Data"),
        ("#a.ts", "@other", "Front End"),
    ];
    assert_groups(&project, GroupBy::Owner, &expected.map(|(path, owner, _)| (path, owner)));
    assert_groups(&project, GroupBy::Section, &expected.map(|(path, _, section)| (path, section)));
    let group = Grouping::new(&project, GroupBy::Section).unwrap().group_of(&SlashPath::new("#a.ts"));
    assert_eq!(group.owners.unwrap(), ["@web", "@design"]);
}

#[test]
fn the_file_is_found_where_the_forges_look_or_where_the_config_says() {
    let files = [(".git/HEAD", ""), (".github/CODEOWNERS", "/app/src/ @first"), ("CODEOWNERS", "* @second")];
    let host = || MemoryHost::new(&files).with_file("app/OWNERS", "/src/ @named");
    assert_groups(&open_at(host(), "app"), GroupBy::Owner, &[("src/a.ts", "@first"), ("b.ts", "(unowned)")]);
    let configured = host().with_file("app/.fallowrc.json", r#"{"codeowners": "OWNERS"}"#);
    assert_groups(&open_at(configured, "app"), GroupBy::Owner, &[("src/a.ts", "@named")]);
}

#[test]
fn grouping_without_its_source_is_an_error() {
    for (files, by, expected) in [
        (&[][..], GroupBy::Owner, "no CODEOWNERS file"),
        (&[("CODEOWNERS", "* @a")], GroupBy::Section, "no sections"),
        (&[(".fallowrc.json", r#"{"codeowners": "OWNERS"}"#)], GroupBy::Owner, "'OWNERS': it does not exist"),
        (&[(".fallowrc.json", r#"{"codeowners": "../O"}"#), ("../O", "* @a")], GroupBy::Owner, "outside"),
    ] {
        let message = Grouping::new(&open(MemoryHost::new(files)), by).unwrap_err().message;
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn thousands_of_rules_each_find_their_files() {
    let text: String = (0..5000).map(|n| format!("/packages/p{n}/src/ @team{n}\n*.e{n} @kind{n}\n")).collect();
    let grouping = Grouping::new(&open(MemoryHost::new(&[("CODEOWNERS", &text)])), GroupBy::Owner).unwrap();
    for n in 0..5000 {
        assert_eq!(grouping.group_of(&SlashPath::new(&format!("packages/p{n}/src/a.ts"))).key, format!("@team{n}"));
        assert_eq!(grouping.group_of(&SlashPath::new(&format!("lib/a.e{n}"))).key, format!("@kind{n}"));
    }
}

#[test]
fn directories_and_packages() {
    let project = open(monorepo().with_file("libs/ui/fixtures/package.json", r#"{"name": "sample"}"#));
    assert_groups(&project, GroupBy::Directory, &[("libs/ui/a.ts", "libs"), ("top.ts", "top.ts")]);
    let expected = [("libs/ui/fixtures/a.ts", "@acme/ui"), ("libs/ui/icons/a.ts", "libs/ui/icons"), ("a.ts", "(root)")];
    assert_groups(&project, GroupBy::Package, &expected);
}
