//! The part of the health report that comes from history, as a person sees it.

use super::Sandbox;

/// Five commits that each change `a.ts`, `b.ts` and the denser `a.test.ts`.
fn busy() -> Sandbox {
    let sandbox = Sandbox::new();
    for version in 0..5 {
        for (path, test) in [("a.ts", "x && x"), ("b.ts", "x"), ("a.test.ts", "x && x && x")] {
            sandbox.write(path, &format!("export function pick(x) {{\n  return {test} ? 1 : {version};\n}}\n"));
        }
        sandbox.commit();
    }
    sandbox
}

fn health(sandbox: &Sandbox, flags: &str) -> String {
    let output = sandbox.run(env!("CARGO_BIN_EXE_fallow"), "repo", &format!("health {flags}"), &[]);
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn product_code_comes_before_tests_and_each_table_is_explained() {
    let sandbox = busy();
    let report = health(&sandbox, "--ownership");
    let mut rest = report.as_str();
    for text in [
        "Hotspots  3 files with at least 3 commits in the 6 months up to HEAD",
        "a.ts\n",
        "b.ts\n",
        "100.0",
        "a.test.ts (test)",
        "The score is 100 for",
        "Ownership  a bus factor of 1 in 3 of 3 hotspots",
        "a (100%)",
        "The bus factor is",
        "Change coupling  3 pairs of files",
        "a.ts",
        "a.test.ts",
        "Together is",
    ] {
        rest = rest.split_once(text).unwrap_or_else(|| panic!("no {text:?} in its place in\n{report}")).1;
    }
}

#[test]
fn no_cache_leaves_the_git_folder_alone() {
    let sandbox = busy();
    for (flags, is_cached) in [("--hotspots --no-cache", false), ("--hotspots", true)] {
        health(&sandbox, flags);
        assert_eq!(sandbox.path("repo/.git/fallow/history").exists(), is_cached);
    }
}
