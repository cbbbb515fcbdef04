//! The command line, on projects held in memory.

mod explain;
mod fix;
mod flags;
mod formats;
mod git_scope;
mod nesting;
mod security;
mod traces;
mod viz;
mod watch;

use std::sync::Arc;

use fallow_api::Operation;
use fallow_cli::{Outcome, Terminal};
use fallow_host::MemoryHost;
use serde_json::Value;

const TOTAL: &str = "(items) {
  let sum = 0;
  for (const item of items) {
    if (item.taxed && item.price > 10) sum += item.price * 1.21;
    else sum += item.price * item.count;
  }
  return Math.round(sum * 100) / 100;
}
";

/// A project in `dir` with one unused file, one unused export, and one function written twice.
fn shop_in(dir: &str) -> MemoryHost {
    [
        ("package.json", r#"{"name": "shop", "main": "src/main.ts"}"#),
        ("src/main.ts", "import { cart } from './cart';\nimport { bill } from './bill';\ncart(bill([]));\n"),
        ("src/cart.ts", &format!("export function cart{TOTAL}")),
        ("src/bill.ts", &format!("export const spare = 1;\nexport function bill{TOTAL}")),
        ("src/old.ts", "console.log(1);\n"),
    ]
    .into_iter()
    .fold(MemoryHost::default(), |host, (path, text)| host.with_file(&format!("{dir}/{path}"), text))
}

fn shop() -> MemoryHost {
    shop_in(".")
}

fn run_on(terminal: Terminal, host: MemoryHost, line: &str) -> Outcome {
    let progress = Arc::new(|text: &str| panic!("a short run printed the progress {text:?}"));
    fallow_cli::run(Arc::new(host), shlex::split(line).unwrap(), &terminal, progress)
}

fn run(host: MemoryHost, line: &str) -> Outcome {
    run_on(Terminal::default(), host, line)
}

fn json(host: MemoryHost, line: &str) -> Value {
    serde_json::from_str(&run(host, line).stdout).unwrap()
}

#[test]
fn the_bare_run_is_one_report() {
    let outcome = run(shop(), "");
    assert_eq!(outcome.stdout, include_str!("bare.txt").replace("\r\n", "\n"));
    assert_eq!((outcome.stderr.as_str(), outcome.exit_code), ("", 1));
}

#[test]
fn exit_codes_follow_the_gates() {
    let warnings_only =
        || shop().with_file(".fallowrc.json", r#"{"rules": {"unused-files": "warn", "unused-exports": "warn"}}"#);
    for (host, line, expected) in [
        (shop(), "--format json", 0),
        (shop(), "--format json --fail-on-issues", 1),
        (shop(), "--skip dead-code", 0),
        (shop(), "--only dupes --dupes-threshold 5", 1),
        (shop(), "check --format json", 1),
        (shop(), "dead-code --unused-deps", 0),
        (warnings_only(), "dead-code", 0),
        (warnings_only(), "dead-code --fail-on-issues", 1),
        (shop(), "dupes", 0),
        (shop(), "dupes --threshold 5", 1),
        (shop(), "--fail-on-issues dupes", 1),
        (shop(), "health", 0),
        (shop(), "health --max-cyclomatic 2 --top 0", 1),
        (shop(), "health --max-cyclomatic 2 --report-only", 0),
        (shop(), "list --fail-on-issues", 0),
    ] {
        assert_eq!(run(host, line).exit_code, expected, "fallow {line}");
    }
}

#[test]
fn the_project_and_the_format_can_be_named_on_either_side_of_the_command() {
    for line in
        ["-r app -f json dead-code", "dead-code --root=app --output json", "app dead-code -fjson", "-f json check app"]
    {
        assert_eq!(json(shop_in("app"), line)["unused_files"][0]["path"], "src/old.ts", "fallow {line}");
    }
}

#[test]
fn a_path_inside_the_project_narrows_the_report() {
    let total = |host, line| json(host, line)["total_issues"].as_u64();
    let with_script = |dir: &str| shop_in(dir).with_file(&format!("{dir}/stray/x.ts"), "1");
    assert_eq!(total(with_script("."), "check . -f json"), Some(3));
    assert_eq!(total(with_script("."), "check --within src -f json"), Some(2));
    assert_eq!(total(with_script("."), "src/bill.ts check -f json"), Some(1));
    assert_eq!(total(with_script("app"), "check src --root app -f json"), Some(2));
    assert_eq!(json(with_script("."), "--within stray -f json")["dead_code"]["unused_files"][0]["path"], "stray/x.ts");
    assert_eq!(json(with_script("."), "dupes --within stray -f json")["stats"]["clone_groups"], 0);
    assert!(run(shop(), "check src/bill.ts --top 0").stdout.contains("--within src/bill.ts"));
    assert_eq!(json(with_script("."), "check stray -f json")["unused_files"][0]["path"], "x.ts");
    assert!(run(shop(), "check src").stderr.contains("--within"));

    let clone = shop_in("app").with_file("app/.git/HEAD", "").with_file("package.json", "{}");
    assert_eq!(json(clone, "check app -f json")["unused_files"][0]["path"], "src/old.ts");
}

#[cfg(unix)]
#[test]
fn a_link_in_the_project_cannot_redirect_a_report() {
    let project = tempfile::tempdir().unwrap();
    let root = project.path().canonicalize().unwrap();
    std::fs::create_dir(root.join(".git")).unwrap();
    std::os::unix::fs::symlink(".git", root.join("reports")).unwrap();
    for flag in ["--output-file", "--json-file", "--sarif-file"] {
        let args = ["check", "--root", root.to_str().unwrap(), flag, &format!("{}/reports/a", root.display())];
        let host = Arc::new(fallow_host::OsHost::default());
        let outcome = fallow_cli::run(host, args.map(str::to_owned).into(), &Terminal::default(), Arc::new(|_| {}));
        assert!(outcome.exit_code == 2 && outcome.stderr.contains("git's own folder"), "{}", outcome.stderr);
        assert!(!root.join(".git/a").exists());
    }
}

#[test]
fn json_is_one_line_with_fragments_unless_asked_otherwise() {
    let text = |line| run(shop().with_env("FALLOW_FORMAT", "json"), line).stdout;
    assert_eq!(text("dupes").lines().count(), 1);
    assert!(text("dupes").contains("Math.round") && !text("dupes --no-fragments").contains("Math.round"));
    assert!(text("dupes --pretty").starts_with("{\n  \"kind\": \"dupes\""));
    assert!(text("dupes --format human").starts_with("Duplication"));
}

#[test]
fn a_long_report_is_cut_and_names_the_command_for_the_rest() {
    let host = || (0..200).fold(shop_in("my app"), |host, n| host.with_file(&format!("my app/src/a{n}.ts"), "1"));
    let screen = run(host(), "'my app' --no-production --dupes-min-lines 3").stdout;
    assert!(screen.lines().count() <= 50, "{screen}");
    assert!(
        screen.contains("my app/src/bill.ts:1"),
        "one noisy rule hides another, or paths cannot be clicked:\n{screen}"
    );

    let rest = screen.lines().find_map(|line| line.strip_prefix("  … 190 more: fallow ")).unwrap();
    assert_eq!(rest, "dead-code --all --no-production --root 'my app'");
    assert_eq!(run(host(), rest).stdout.lines().filter(|line| line.ends_with("  unused file")).count(), 201);

    let screen = run(shop(), "--top 0 --dupes-mode weak").stdout;
    assert!(screen.contains("… 1 more: fallow dupes --all --mode weak\n"), "{screen}");
}

#[test]
fn colour_needs_a_terminal_or_a_request() {
    let coloured = |stdout_is_tty, (name, value)| {
        let terminal = Terminal { stdout_is_tty, ..Terminal::default() };
        run_on(terminal, shop().with_env(name, value), "").stdout.contains('\x1b')
    };
    assert!(coloured(true, ("NO_COLOR", "")) && coloured(false, ("FORCE_COLOR", "1")));
    assert!(!coloured(true, ("NO_COLOR", "1")) && !coloured(true, ("FORCE_COLOR", "0")) && !coloured(false, ("A", "")));
}

#[test]
fn control_characters_in_names_stay_text() {
    let report = run(shop().with_file("src/a\x1b[2J\n.ts", "1"), "dead-code").stdout;
    assert!(report.contains(r"src/a\u{1b}[2J\n.ts") && !report.contains('\x1b'), "{report}");
    assert!(!run(shop(), "--root \x1b[2J").stderr.contains('\x1b'));
}

#[test]
fn a_gap_is_shown_whatever_the_limit() {
    let report = run(shop().with_file("src/big.ts", " ".repeat(2 << 20)), "health --max-file-size 1 --top 0").stdout;
    assert!(report.contains("Gaps") && report.contains("src/big.ts"), "{report}");
}

#[test]
fn timings_go_to_stderr() {
    let stderr = run(shop(), "--performance health").stderr;
    assert!(stderr.contains("ms  health\n") && stderr.ends_with("ms  total\n"), "{stderr}");
}

#[test]
fn a_mistake_gets_its_cause_and_a_remedy() {
    for (line, cause, remedy) in [
        ("dupse", "`dupse` is neither a command nor a folder", "Did you mean `fallow dupes`?"),
        ("dead-code --unused-file", "unexpected argument '--unused-file'", "'--unused-files'"),
        ("dupes --threshold 200", "expected a percentage from 0 to 100", "--help"),
        ("--only health dupes", "--only cannot come before the command `dupes`", "fallow dupes --help"),
        ("src check src", "two project folders", "once"),
    ] {
        let outcome = run(shop(), line);
        assert_eq!((outcome.stdout.as_str(), outcome.exit_code), ("", 2));
        let (first, second) = outcome.stderr.split_once('\n').unwrap();
        assert!(first.contains(cause) && second.contains(remedy), "{}", outcome.stderr);
    }
    assert!(run(shop().with_env("FALLOW_QUIET", "maybe"), "").stderr.contains("FALLOW_QUIET"));
}

#[test]
fn errors_are_json_when_json_was_asked_for() {
    for (host, line, code) in [
        (shop(), "--nope --format json", "FALLOW_INVALID_CLI_ARGUMENTS"),
        (shop().with_env("FALLOW_FORMAT", "json"), "health --top many", "FALLOW_INVALID_CLI_ARGUMENTS"),
        (shop(), "list --root missing --format=json", "FALLOW_INVALID_ROOT"),
        (shop().with_file(".fallowrc.json", "{"), "-f json", "FALLOW_INVALID_CONFIG"),
    ] {
        let error = json(host, line);
        assert_eq!((error["code"].as_str(), error["exit_code"].as_u64()), (Some(code), Some(2)), "fallow {line}");
    }
}

#[test]
fn every_spelling_of_version_works() {
    for line in ["-v", "-V", "--version"] {
        assert_eq!(run(shop(), line).stdout, format!("fallow {}\n", fallow_api::VERSION));
    }
}

#[test]
fn help_opens_with_what_the_command_does() {
    assert!(run(shop(), "dupes --help").stdout.starts_with(fallow_api::operations::find_dupes::FindDupes::SUMMARY));
}

#[test]
fn doubtful_findings_are_marked_come_last_and_fail_nothing() {
    let host = || {
        MemoryHost::new(&[
            ("package.json", r#"{"main": "main.ts"}"#),
            ("main.ts", "import './broken';\nimport './missing';\n"),
            ("broken.ts", "import './a';\nconst = ;\n"),
            ("a.ts", "console.log(1);\n"),
        ])
    };
    let report = run(host(), "dead-code").stdout;
    let rows: Vec<&str> = report.lines().skip(3).take(2).collect();
    assert!(
        rows[0].contains("unresolved import")
            && rows[1].ends_with("unused file (low confidence)  (broken.ts could not be parsed and may use it)"),
        "{report}"
    );
    assert_eq!(run(host(), "dead-code --unused-files").exit_code, 0);
}

#[test]
fn config_prints_json_and_says_the_rest_on_stderr() {
    let configured = || shop().with_file("fallow.toml", "entry = ['a.ts']\n[effect]\n");
    let shown = run(configured(), "config");
    assert_eq!(serde_json::from_str::<Value>(&shown.stdout).unwrap()["entry"][0], "a.ts");
    assert!(shown.stderr.contains("fallow.toml: The key `effect` is not supported"), "{}", shown.stderr);
    assert!(run(configured(), "config --path").stdout.ends_with("/fallow.toml\n"));
    let missing = run(shop(), "config --path");
    assert_eq!((missing.stdout.as_str(), missing.exit_code, run(shop(), "config").exit_code), ("", 3, 0));
}

#[test]
fn migrate_reads_the_folder_that_is_named() {
    let host = shop_in("shop").with_file("shop/knip.json", r#"{"entry": ["src/old.ts"]}"#);
    let shown = run(host, "migrate ./shop --dry-run");
    assert!(shown.exit_code == 0 && shown.stdout.contains("src/old.ts"), "{shown:?}");
}

#[test]
fn the_bare_run_names_a_flag_that_it_ignores() {
    assert_eq!(run(shop(), "--include-dupes").stderr, "warning: --include-dupes has no effect on `fallow`\n");
}

#[test]
fn runtime_coverage_shows_its_further_lists_on_request() {
    let capture = r#"{"src/cart.ts": {"path": "src/cart.ts", "statementMap": {}, "s": {}, "branchMap": {}, "b": {},
        "f": {"0": 9}, "fnMap": {"0": {"name": "cart",
        "decl": {"start": {"line": 1, "column": 16}, "end": {"line": 1, "column": 20}},
        "loc": {"start": {"line": 1, "column": 28}, "end": {"line": 8, "column": 1}}}}}}"#;
    for (flag, expected) in [("", [false, false]), ("--blast-radius", [true, false]), ("--importance", [false, true])] {
        let line = format!("coverage analyze --runtime-coverage capture.json {flag}");
        let shown = run(shop().with_file("capture.json", capture), &line);
        let has_heading = |heading| shown.stdout.lines().any(|line| line.starts_with(heading));
        assert_eq!((shown.exit_code, ["Blast radius", "Importance"].map(has_heading)), (0, expected), "{shown:?}");
    }
}
