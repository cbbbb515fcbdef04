//! `fallow change-impact` on a git diff.

use std::fs;

use serde_json::Value;

use super::Sandbox;

const TAX: &str = "// Rates.\nexport function tax(net: number) {\n  check(/https?:\\/\\//);\n  return net * 21;\n}\n\n\
                   export function round(it: number) {\n  return it | 0;\n}\n";
const CART: &str = "import { round, tax } from './tax';\nexport function total() {\n  return tax(1);\n}\n\
                    export function shown() {\n  return round(2);\n}\n";

fn committed(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    files.iter().for_each(|(path, text)| sandbox.write(path, text));
    sandbox.commit();
    sandbox
}

fn shop() -> Sandbox {
    committed(&[
        ("src/tax.ts", TAX),
        ("src/cart.ts", CART),
        ("src/cart.test.ts", "import { total } from './cart';\ntotal();\n"),
        ("src/tax.test.ts", "import { tax } from './tax';\ntax(1);\n"),
    ])
}

impl Sandbox {
    fn change_impact(&self, flags: &str) -> Value {
        let output = self.run(env!("CARGO_BIN_EXE_fallow"), "repo", &format!("change-impact -f json {flags}"), &[]);
        serde_json::from_slice(&output.stdout).unwrap()
    }

    /// The changed symbols and the broken uses of the work tree.
    fn changed_and_broken(&self) -> [Vec<String>; 2] {
        let impact = self.change_impact("--changed");
        [rows(&impact["changed_symbols"], &["symbol", "status"]), rows(&impact["broken"], &["file", "line", "missing"])]
    }
}

fn rows(list: &Value, keys: &[&str]) -> Vec<String> {
    let row = |item: &Value| Vec::from_iter(keys.iter().map(|key| item[key].to_string().replace('"', ""))).join(" ");
    list.as_array().unwrap().iter().map(row).collect()
}

const NONE: &[&str] = &[];

#[test]
fn lines_map_to_their_symbols_and_comments_to_none() {
    let sandbox = shop();
    let cases: [(String, &[&str]); 6] = [
        (TAX.replace("21;", "21; // Up.\n\n  /* Really. */").replace("Rates", "Taxes"), &[]),
        (format!("\u{feff}{}", TAX.replace('\n', "\r\n")), &[]),
        (TAX.replace("21", "22"), &["tax modified"]),
        (TAX.replace("//);", "//i);"), &["tax modified"]),
        (TAX.replace("  return it | 0;\n", ""), &["round modified"]),
        (TAX.replace("\n\n", "\nclass New {\n  run() {}\n}\n"), &["New added"]),
    ];
    for (text, expected) in cases {
        sandbox.write("src/tax.ts", &text);
        assert_eq!(sandbox.changed_and_broken(), [expected, NONE], "{text}");
    }
}

#[test]
fn a_base_implies_the_diff_and_changed_tests_come_first() {
    let sandbox = shop();
    sandbox.write("src/tax.ts", &TAX.replace("21", "22"));
    sandbox.commit();
    assert_eq!(sandbox.change_impact("--changed")["changed_files_total"], 0);
    sandbox.write("src/new é.test.ts", "it('works', () => {});\n");
    sandbox.write("rates.json", "{}");
    let impact = sandbox.change_impact("--base HEAD~1");
    let tests = ["src/new é.test.ts null", "src/tax.test.ts 1", "src/cart.test.ts 2"];
    assert_eq!(rows(&impact["tests"], &["file", "depth"]), tests);
    assert!(impact["lower_bound_reasons"].to_string().contains("rates.json"), "{impact}");
    assert!(sandbox.change_impact("--base nope").to_string().contains("--base 'nope'"));
}

#[test]
fn what_is_removed_breaks_those_who_still_use_it() {
    let sandbox = shop();
    sandbox.write("src/tax.ts", &TAX[..TAX.find("\nexport function round").unwrap()]);
    assert_eq!(sandbox.changed_and_broken(), [["round removed"], ["src/cart.ts 6 round"]]);
    assert_eq!(sandbox.change_impact("--changed")["risk"]["level"], "high");

    let broken_with = |cart: String| {
        sandbox.write("src/cart.ts", &cart);
        sandbox.changed_and_broken()[1].clone()
    };
    assert_eq!(broken_with(format!("\n{}", CART.replace("round(2)", "round(3)"))), ["src/cart.ts 7 round"]);
    assert_eq!(broken_with(CART.replace("round, tax", "tax, round")), ["src/cart.ts 6 round"]);
    assert_eq!(broken_with(CART.replace("round, ", "").replace("round(2)", "2")), NONE);
    assert_eq!(broken_with(format!("import {{ round }} from 'lodash';\n{}", CART.replace("round, ", ""))), NONE);
}

#[test]
fn a_lost_export_breaks_its_users_and_a_symbol_that_moves_behind_its_export_does_not() {
    let sandbox = shop();
    sandbox.write("src/tax.ts", &TAX.replace("export function round", "function round"));
    assert_eq!(sandbox.changed_and_broken(), [["round modified"], ["src/cart.ts 6 round"]]);
    let (kept, moved) = TAX.split_at(TAX.find("export function round").unwrap());
    sandbox.write("src/tax.ts", &format!("{kept}export * from './round';\n"));
    sandbox.write("src/round.ts", moved);
    assert_eq!(sandbox.changed_and_broken()[1], NONE);
}

#[test]
fn a_re_export_of_what_is_removed_is_broken_and_a_use_that_is_no_longer_inferred_is_not() {
    let kit = "import { tax } from './tax';\nexport const kit = { apply: tax };\n";
    let sandbox = committed(&[
        ("src/tax.ts", TAX),
        ("src/index.ts", "export {\n  tax,\n  round,\n} from './tax';\n"),
        ("src/kit.ts", kit),
        ("src/user.ts", "import { kit } from './kit';\nkit.apply(1);\n"),
    ]);
    sandbox.write("src/tax.ts", &TAX[..TAX.find("\nexport function round").unwrap()]);
    sandbox.write("src/kit.ts", &kit.replace("{ apply: tax }", "Reflect.get({ it: { apply: tax } }, 'it')"));
    assert_eq!(sandbox.changed_and_broken()[1], ["src/index.ts 3 round"]);
}

#[test]
fn a_name_that_lives_on_as_a_local_a_key_or_in_another_file_is_not_broken() {
    let sandbox = committed(&[
        ("src/view.ts", "export const KEY = 1;\nexport class View {\n  left = 0;\n}\n"),
        (
            "src/a.ts",
            "import { KEY } from './view';\nimport { View } from './view';\nlog(KEY, { left: new View().left });\n",
        ),
        ("src/b.ts", "const SIZE = 1;\nexport function size() {\n  return SIZE;\n}\n"),
    ]);
    sandbox.write("src/view.ts", "export class View {\n  x = 0;\n}\n");
    sandbox.write("src/App.view.ts", "export const KEY = 1;\n");
    let user = "import { KEY } from './App.view';\nimport { View } from './view';\nlog(KEY, { left: new View().x });\n";
    sandbox.write("src/a.ts", user);
    sandbox.write("src/b.ts", "export function size() {\n  const SIZE = 2;\n  return SIZE;\n}\n");
    assert_eq!(sandbox.changed_and_broken()[1], NONE);
}

#[test]
fn a_deleted_or_moved_file_breaks_the_importers_that_were_left_behind() {
    let sandbox = shop();
    sandbox.write("src/index.ts", "export * from './tax';\n");
    sandbox.commit();
    sandbox.git("mv src/tax.ts src/rates.ts");
    sandbox.write("src/cart.ts", &CART.replace("./tax", "./rates"));
    let impact = sandbox.change_impact("--changed");
    assert!(rows(&impact["changed_files"], &["file", "renamed_from"]).contains(&"src/rates.ts src/tax.ts".to_owned()));
    assert_eq!(sandbox.changed_and_broken()[1], ["src/index.ts 1 null", "src/tax.test.ts 2 tax"]);

    sandbox.git("reset --hard");
    fs::remove_file(sandbox.path("repo/src/tax.ts")).unwrap();
    let [changed, broken] = sandbox.changed_and_broken();
    assert_eq!(changed, ["tax removed", "round removed"]);
    assert_eq!(broken, ["src/cart.ts 3 tax", "src/cart.ts 6 round", "src/index.ts 1 null", "src/tax.test.ts 2 tax"]);
    let tests = rows(&sandbox.change_impact("--changed")["tests"], &["file"]);
    assert_eq!(tests, ["src/tax.test.ts", "src/cart.test.ts"]);
}

#[test]
fn python_and_go_are_read_alike() {
    let tax = "def tax(net):\n    \"\"\"Adds it.\"\"\"\n    net += 1\n    log('#', net)\n\ndef spare():\n    pass\n";
    let sandbox = committed(&[
        ("tax.py", tax),
        ("cart.py", "from tax import tax\n\ndef total():\n    return tax(1)\n"),
        ("go.mod", "module shop\n"),
        ("a.go", "package shop\n\nfunc Price() int {\n\treturn 1\n}\n"),
        ("b.go", "package shop\n\nfunc Total() int {\n\treturn Price()\n}\n"),
    ]);
    sandbox.write("tax.py", &tax.replace("Adds it.", "Adds\n    tax.").replace("+= 1", "+= 1  # One."));
    sandbox.git("mv a.go price.go");
    assert_eq!(sandbox.changed_and_broken(), [NONE, NONE]);
    sandbox.write("tax.py", &tax.replace("    log('#', net)\n", ""));
    assert_eq!(sandbox.changed_and_broken(), [&["tax modified"], NONE]);
    sandbox.write("tax.py", &tax.replace("def tax", "def vat"));
    sandbox.git("rm -f price.go");
    assert_eq!(sandbox.changed_and_broken()[1], ["b.go 4 Price", "cart.py 4 tax"]);
}

#[test]
fn imports_re_exports_and_top_level_code_reach_those_who_rely_on_them() {
    let user = "import { tax as levy } from './barrel';\nimport { round } from './tax';\nimport { pad } from 'left';\n\
                import './side';\nexport const price = () => levy(1);\nexport const shown = () => pad(round(1));\n";
    let sandbox = committed(&[
        ("tax.ts", TAX),
        ("alt.ts", "export function tax() {}\n"),
        ("barrel.ts", "export { tax } from './tax';\nexport { round } from './tax';\n"),
        ("side.ts", "globalThis.x = 1;\n"),
        ("use.ts", user),
        ("price.test.ts", "import { price } from './use';\nprice();\n"),
        ("shown.test.ts", "import { shown } from './use';\nshown();\n"),
    ]);
    let after = |path: &str, text: &str| {
        sandbox.git("reset --hard");
        sandbox.write(path, text);
        let impact = sandbox.change_impact("--changed");
        let callers = impact["callers_by_depth"].as_array().unwrap().iter().take(1);
        [
            rows(&impact["changed_symbols"], &["symbol"]),
            callers.flat_map(|it| rows(&it["callers"], &["file", "line"])).collect(),
            rows(&impact["tests"], &["file"]),
            rows(&impact["broken"], &["line", "missing"]),
        ]
        .map(|it| it.join(", "))
    };
    let barrel = "export { tax } from './alt';\nexport { round } from './tax';\n";
    assert_eq!(after("barrel.ts", barrel), ["<module>", "use.ts 5", "price.test.ts", ""]);
    assert_eq!(after("side.ts", "globalThis.x = 2;"), ["<module>", "use.ts 4", "price.test.ts, shown.test.ts", ""]);
    assert_eq!(after("use.ts", &user.replace("./barrel", "./alt")), ["price", "price.test.ts 2", "price.test.ts", ""]);
    assert_eq!(after("use.ts", &user.replace("left", "right")), ["shown", "shown.test.ts 2", "shown.test.ts", ""]);
    assert_eq!(after("use.ts", &user.replace("./barrel", "./tax"))[0], "<module>");
    assert_eq!(after("use.ts", user.split_once('\n').unwrap().1)[3], "4 tax");
    assert_eq!(after("use.ts", &user.replace("import { round } from './tax';", ""))[3], "6 round");
}
