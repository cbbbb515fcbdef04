//! `fallow audit` on real repositories.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::Sandbox;

/// A function with `branches` paths and a little more.
fn complex(name: &str, branches: usize) -> String {
    let cases: String = (0..branches).map(|at| format!("  if (code === {at}) return \"zone {at}\";\n")).collect();
    format!("export function {name}(code: number) {{\n{cases}}}\n")
}

fn sum(name: &str) -> String {
    let terms: String = (0..8).map(|at| format!("  total += (orders[{at}] * {}) % 7;\n", at + 2)).collect();
    format!("export function {name}(orders: number[]) {{\n  let total = 0;\n{terms}  return total;\n}}\n")
}

const INDEX: &str = "import { vat } from './tax';\nimport { zone } from './zones';\nimport { cart } from './cart';\n\
    import { bill } from './bill';\nconsole.log(vat, zone, cart, bill);\n";
const TAX: &str = "export const vat = 21;\nexport const oldVat = 19;\n";

/// A committed project in `dir` that already has an unused export and file, a complex function and a clone.
fn shop_in(dir: &str) -> Sandbox {
    let sandbox = Sandbox(TempDir::new().unwrap());
    let write = |path: &str, text: &str| sandbox.write(&format!("{dir}/{path}"), text);
    write("package.json", r#"{"name": "shop", "private": true, "main": "src/index.ts"}"#);
    write("src/index.ts", INDEX);
    write("src/tax.ts", TAX);
    write("src/zones.ts", &complex("zone", 25));
    write("src/cart.ts", &sum("cart"));
    write("src/bill.ts", &sum("bill"));
    write("src/old café.ts", "export const forgotten = true;\n");
    sandbox.git("init -b main");
    sandbox.commit();
    sandbox
}

fn shop() -> Sandbox {
    shop_in(".")
}

impl Sandbox {
    fn audit_in(&self, dir: &str, flags: &str) -> (Value, Option<i32>) {
        let output = self.run(env!("CARGO_BIN_EXE_fallow"), dir, &format!("audit -f json {flags}"), &[]);
        (serde_json::from_slice(&output.stdout).unwrap(), output.status.code())
    }

    /// The verdict, then each finding that is not merely inherited.
    fn audit(&self, flags: &str) -> Vec<String> {
        let (report, code) = self.audit_in("repo", flags);
        assert_eq!(code, Some(i32::from(report["verdict"] == "fail")), "{report}");
        let lists = ["dead_code", "duplication", "complexity"].map(|part| report[part].as_object().cloned());
        let findings = lists.into_iter().flatten().flat_map(|part| part.into_values());
        let findings = findings.flat_map(|list| list.as_array().cloned().unwrap_or_default());
        let describe = |finding: Value| {
            let attribution = finding["attribution"].as_str().filter(|it| *it != "inherited")?;
            let rule = finding["finding_id"].as_str()?.split(':').nth(1)?;
            let name = ["export_name", "name", "package_name", "path"].iter().find_map(|key| finding[key].as_str());
            Some(format!("{attribution} {rule} {}", name.unwrap_or_default()).trim().to_owned())
        };
        report["verdict"].as_str().map(str::to_owned).into_iter().chain(findings.filter_map(describe)).collect()
    }

    fn edit(&self, path: &str, from: &str, to: &str) {
        let text = fs::read_to_string(self.path("repo").join(path)).unwrap();
        assert!(text.contains(from), "{path} has no {from}");
        self.write(path, &text.replace(from, to));
    }

    fn remove(&self, path: &str) {
        fs::remove_file(self.path("repo").join(path)).unwrap();
    }
}

#[test]
fn only_what_is_new_decides_the_verdict() {
    let shop = shop();
    assert_eq!(shop.audit(""), ["pass"]);
    shop.write("src/tax.ts", &format!("// Rates.\n{TAX}"));
    assert_eq!(shop.audit(""), ["pass"]);
    assert_eq!(shop.audit("--gate all"), ["fail"]);
    shop.write("src/tax.ts", &format!("{TAX}export const newVat = 22;\n"));
    assert_eq!(shop.audit(""), ["fail", "introduced unused-export newVat"]);

    let (report, _) = shop.audit_in("repo", "");
    let exports = report["dead_code"]["unused_exports"].as_array().unwrap();
    assert_eq!(Vec::from_iter(exports.iter().map(|it| &it["introduced"])), [true, false]);
    assert_eq!(report["summary"]["dead_code_issues"], 2);
    assert_eq!(report["dead_code"]["unused_files"], json!([]));
}

#[test]
fn what_a_change_kills_elsewhere_is_reported() {
    let shop = shop();
    shop.write("src/index.ts", "import './tax';\nimport { cart } from './cart';\nimport './zones';\ncart([]);\n");
    let killed = ["unused-file src/bill.ts", "unused-export vat", "unused-export zone"];
    assert_eq!(shop.audit("")[1..], killed.map(|it| format!("introduced {it}")));
    shop.write("src/index.ts", INDEX);
    shop.remove("src/bill.ts");
    assert_eq!(shop.audit(""), ["fail", "introduced unresolved-import src/index.ts"]);
}

#[test]
fn renames_and_moves_introduce_nothing() {
    let shop = shop();
    for name in ["tax", "zones", "cart", "old café"] {
        let text = fs::read_to_string(shop.path(&format!("repo/src/{name}.ts"))).unwrap();
        shop.remove(&format!("src/{name}.ts"));
        shop.write(&format!("src/lib/new {name}.ts"), &text.replace('\n', "\r\n"));
        shop.write(
            "src/index.ts",
            &fs::read_to_string(shop.path("repo/src/index.ts"))
                .unwrap()
                .replace(&format!("./{name}"), &format!("./lib/new {name}")),
        );
    }
    assert_eq!(shop.audit(""), ["pass"]);
    assert_eq!(shop.audit_in("repo", "").0["changed_files_count"], 5);

    shop.commit();
    shop.edit("src/lib/new tax.ts", "oldVat", "formerVat");
    shop.write("src/lib/new zones.ts", "export { region as zone } from '../bill';\n");
    shop.write("src/bill.ts", &(complex("region", 25).replace("code", "key") + &sum("bill")));
    assert_eq!(shop.audit(""), ["pass"]);

    shop.commit();
    shop.edit("src/lib/new tax.ts", "export const formerVat = 19;", "");
    shop.edit("src/lib/new cart.ts", "export function", "export const formerVat = 19;\nexport function");
    assert_eq!(shop.audit(""), ["pass"]);
    assert_eq!(shop.audit("--base HEAD~1"), ["fail", "introduced unused-export formerVat"], "short, renamed and moved");
}

#[test]
fn a_short_export_that_only_shares_its_value_with_a_deleted_one_is_new() {
    let shop = shop();
    shop.write("src/tax.ts", "export const vat = 21;\n");
    shop.write("src/zones.ts", &(complex("zone", 25) + "export const retries = 19;\n"));
    assert_eq!(shop.audit(""), ["fail", "introduced unused-export retries"]);
}

#[test]
fn a_copy_is_new_though_its_original_is_old() {
    let shop = shop();
    shop.write("src/zones.ts", &(complex("zone", 25) + &complex("area", 25).replace("export ", "")));
    assert_eq!(shop.audit(""), ["fail", "introduced code-duplication", "introduced complexity area"]);
    shop.write("src/zones.ts", &(complex("zone", 25) + &sum("third").replace("export ", "")));
    assert_eq!(shop.audit(""), ["warn", "introduced code-duplication"]);
    assert_eq!(shop.audit("--fail-on-warnings")[0], "fail");
    assert_eq!(shop.audit("--skip dupes"), ["pass"]);
}

#[test]
fn a_function_is_held_against_its_earlier_self() {
    let shop = shop();
    shop.write("src/zones.ts", &complex("zone", 26));
    assert_eq!(shop.audit(""), ["warn", "worsened complexity zone"]);
    assert_eq!([shop.audit("--worsened error")[0].clone(), shop.audit("--worsened off")[0].clone()], ["fail", "pass"]);
    shop.write("src/zones.ts", &complex("zone", 24));
    assert_eq!(shop.audit(""), ["pass"]);
    shop.write("src/zones.ts", &complex("zone", 3));
    shop.commit();
    shop.write("src/zones.ts", &complex("zone", 6));
    assert_eq!(shop.audit(""), ["warn", "introduced complexity zone"], "an estimate of coverage only warns");
    shop.write("src/zones.ts", &complex("zone", 21));
    assert_eq!(shop.audit(""), ["fail", "introduced complexity zone"]);
}

#[test]
fn a_new_cycle_fails_and_a_moved_one_does_not() {
    let shop = shop();
    shop.write("src/tax.ts", &format!("import './cart';\n{TAX}"));
    shop.write("src/cart.ts", &format!("import './tax';\n{}", sum("cart")));
    assert_eq!(shop.audit(""), ["fail", "introduced circular-dependency"]);
    shop.commit();
    shop.git("mv src/tax.ts src/a.ts");
    ["src/cart.ts", "src/index.ts"].iter().for_each(|path| shop.edit(path, "./tax", "./a"));
    assert_eq!(shop.audit(""), ["pass"]);
}

#[test]
fn new_styles_warn_and_old_ones_do_not() {
    let shop = shop();
    shop.write("src/a.css", "#top .a { color: red }\n");
    shop.edit("src/index.ts", "console", "import './a.css';\ndocument.body.className = 'a b';\nconsole");
    shop.commit();
    shop.write("src/a.css", "#side .b { color: blue }\n#top .a { color: red }\n");
    assert_eq!(shop.audit(""), ["warn", "introduced css-selector-complexity src/a.css"]);
    assert_eq!(shop.audit("--no-css-deep"), shop.audit(""));
    assert_eq!(shop.audit_in("repo", "").0["complexity"]["styling_findings"][0]["line"], 1);
    assert_eq!(shop.audit("--no-css"), ["pass"]);
    shop.write("src/a.css", "#top .a { color: red }\n@keyframes spin { to { opacity: 0 } }\n");
    assert_eq!(shop.audit(""), ["warn", "introduced css-dead-surface src/a.css"]);
    shop.commit();
    shop.edit("src/a.css", "red", "green");
    assert_eq!(shop.audit(""), ["pass"]);
}

#[test]
fn turning_a_rule_on_makes_no_old_finding_new() {
    let shop = shop();
    shop.write(".fallowrc.json", r#"{"rules": {"unused-exports": "off"}, "entry": ["src/old*"]}"#);
    shop.commit();
    shop.write(".fallowrc.json", r#"{"entry": ["src/old*"]}"#);
    assert_eq!(shop.audit(""), ["pass"]);
    shop.write(".fallowrc.json", r#"{"audit": {"worsened": "off", "css": null}}"#);
    assert_eq!(shop.audit(""), ["fail", "introduced unused-file src/old café.ts"]);
}

#[test]
fn staged_looks_at_the_index_and_changes_nothing() {
    let shop = shop();
    shop.write("src/tax.ts", &format!("{TAX}export const staged = 1;\n"));
    shop.write("src/new/gone.ts", "export {};\n");
    shop.git("add -A");
    shop.write("src/tax.ts", &format!("{TAX}export const unstaged = 1;\n"));
    fs::remove_dir_all(shop.path("repo/src/new")).unwrap();
    shop.write("src/untracked.ts", "export {};\n");
    let state = || (fs::read(shop.path("repo/.git/index")).unwrap(), shop.git("--no-optional-locks status -s"));
    let before = state();
    let staged = ["fail", "introduced unused-file src/new/gone.ts", "introduced unused-export staged"];
    assert_eq!(shop.audit("--staged"), staged);
    let in_tree = ["fail", "introduced unused-file src/untracked.ts", "introduced unused-export unstaged"];
    assert_eq!(shop.audit(""), in_tree);
    assert_eq!(state(), before);
    assert_eq!(shop.audit_in("repo", "--staged --base main").1, Some(2));
}

#[test]
fn a_merge_does_not_answer_for_the_other_branch() {
    let shop = shop();
    shop.git("switch -c topic");
    shop.write("src/theirs.ts", "export {};\n");
    shop.commit();
    assert_eq!(shop.audit(""), ["fail", "introduced unused-file src/theirs.ts"]);
    shop.git("switch main");
    shop.git("merge --no-ff --no-commit topic");
    assert_eq!(shop.audit("--staged"), ["pass"]);
}

#[test]
fn a_first_commit_introduces_everything() {
    let shop = shop();
    let after = shop.audit("--base HEAD~1");
    assert_eq!(after.len(), 5, "{after:?}");
    shop.git("update-ref -d HEAD");
    assert_eq!([shop.audit(""), shop.audit("--staged")], [after.clone(), after]);
}

#[test]
fn a_root_below_the_top_of_a_linked_work_tree_works() {
    let shop = shop_in("apps/my shop");
    shop.git("worktree add ../linked -b topic");
    fs::write(shop.path("linked/apps/my shop/src/tax.ts"), format!("{TAX}export const newVat = 22;\n")).unwrap();
    fs::write(shop.path("linked/outside.ts"), "export {};\n").unwrap();
    let (report, code) = shop.audit_in("linked/apps/my shop", "");
    assert_eq!((code, &report["changed_files_count"]), (Some(1), &json!(1)));
    assert_eq!(report["dead_code"]["unused_exports"][0]["path"], "src/tax.ts");
    assert_eq!(report["attribution"]["dead_code_introduced"], 1);
}

#[test]
fn a_base_that_git_lacks_is_an_error_with_a_remedy() {
    let shop = shop();
    shop.write("src/tax.ts", "export const vat = 21;\n");
    shop.commit();
    shop.git(&format!("clone --depth 1 file://{} ../shallow", shop.path("repo").display()));
    fs::create_dir(shop.path("plain")).unwrap();
    let cases = [
        ("repo", "--base nope", "git fetch"),
        ("repo", "--base=--output=x", "Give one branch"),
        ("shallow", "--base HEAD~1", "fetch-depth: 0"),
        ("plain", "", "git checkout"),
    ];
    for (dir, flags, remedy) in cases {
        let (report, code) = shop.audit_in(dir, flags);
        assert_eq!((code, &report["code"]), (Some(2), &json!("FALLOW_CHANGED_FILES_FAILED")), "{flags}");
        assert!(report["help"].as_str().unwrap().contains(remedy), "{report}");
    }
}

#[test]
fn inherited_findings_are_counted_and_few_are_listed() {
    let shop = shop();
    let many: String = (0..30).map(|at| format!("export const rate{at} = {at};\n")).collect();
    shop.write("src/tax.ts", &format!("{TAX}{many}"));
    shop.commit();
    shop.write("src/tax.ts", &format!("{TAX}{many}// Done.\n"));
    let listed = |flags| shop.audit_in("repo", flags).0["dead_code"]["unused_exports"].as_array().unwrap().len();
    assert_eq!([listed(""), listed("--show-inherited"), listed("--gate all")], [5, 31, 31]);
    let attribution = &shop.audit_in("repo", "").0["attribution"];
    assert_eq!([&attribution["dead_code_inherited"], &attribution["inherited_omitted"]], [31, 26]);
}

#[test]
fn a_changed_file_that_does_not_parse_is_no_pass() {
    let shop = shop();
    shop.write("src/zones.ts", "export const zone = {;\n");
    assert_eq!(shop.audit("")[0], "warn");
}
