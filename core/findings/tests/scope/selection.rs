//! `--workspace` and `--file`.

use fallow_findings::{Scope, ScopeRequest};
use fallow_host::{Error, MemoryHost};

use crate::{monorepo, open};

const PROBES: [&str; 5] = ["top.ts", "apps/web/x.ts", "libs/date-utils/x.ts", "libs/ui/x.ts", "libs/ui/icons/x.ts"];

fn resolve(request: ScopeRequest) -> Result<Scope, Error> {
    Scope::resolve(&open(PROBES.iter().fold(monorepo(), |host, path| host.with_file(path, ""))), &request)
}

fn workspaces(list: &str) -> ScopeRequest {
    ScopeRequest { workspaces: vec![list.to_owned()], ..ScopeRequest::default() }
}

fn kept(scope: &Scope) -> Vec<usize> {
    (0..PROBES.len()).filter(|&index| scope.contains_file(PROBES[index])).collect()
}

#[test]
fn workspaces_are_chosen_by_name_path_or_glob() {
    for (list, expected) in [
        ("@acme/ui", &[3][..]),
        ("./apps/web/", &[1]),
        (r"apps\web", &[1]),
        ("/project/apps/web", &[1]),
        ("web, libs/ui/icons", &[1, 4]),
        ("*-utils", &[2]),
        ("@acme/{ui,date-utils},web", &[1, 2, 3]),
        ("!@acme/ui,libs/**", &[2, 4]),
        ("!web", &[2, 3, 4]),
        ("*", &[1, 2, 3, 4]),
        (".", &[0]),
    ] {
        assert_eq!(kept(&resolve(workspaces(list)).unwrap()), expected, "{list}");
    }
}

#[test]
fn a_selection_that_cannot_be_meant_is_an_error() {
    for (list, guess) in [("web,ui", "'@acme/ui'?"), ("@acme/date-util", "'@acme/date-utils'?"), ("web,!web", "`!`")] {
        let help = resolve(workspaces(list)).unwrap_err().help.unwrap();
        assert!(help.contains(guess), "{help}");
    }
    let both = ScopeRequest { changed_workspaces: Some("main".to_owned()), ..workspaces("web") };
    assert!(resolve(both).unwrap_err().message.contains("together"));
    let single = Scope::resolve(&open(MemoryHost::default()), &workspaces("web"));
    assert!(single.unwrap_err().message.contains("no workspaces"));
    assert!(resolve(workspaces("!wbe")).unwrap().warnings()[0].contains("excludes nothing"));
}

#[test]
fn files_may_be_spelled_in_any_way() {
    let files = ["./top.ts", r"apps\web\x.ts", "/project/libs/ui", "gone.ts"].map(str::to_owned).to_vec();
    let scope = resolve(ScopeRequest { files: files.clone(), ..ScopeRequest::default() }).unwrap();
    assert_eq!(kept(&scope), [0, 1, 3, 4]);
    assert!(!scope.contains_file("package.json"));
    assert_eq!(scope.warnings(), ["--file 'gone.ts' was not found, so nothing is reported for it."]);
    assert_eq!(kept(&resolve(ScopeRequest { files, ..workspaces("web") }).unwrap()), [1]);
}

#[test]
fn a_ref_for_an_unknown_workspace_leaves_the_report_whole() {
    let package_refs = [("apps/wbe".to_owned(), "main".to_owned())].into();
    let scope = resolve(ScopeRequest { package_refs, ..ScopeRequest::default() }).unwrap();
    assert!(scope.is_whole() && scope.warnings()[0].contains("did you mean 'apps/web'?"));
}
