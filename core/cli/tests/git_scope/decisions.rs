//! The decisions of a change, the review that leads with them, and the evidence on one target.

use serde_json::{Value, json};
use tempfile::TempDir;

use super::Sandbox;

const STORE: &str = "type Options = { mode: 'a' | 'b' };\n\
    export function load(id: string, options?: Options): number {\n  return id.length;\n}\n\
    export const limit = 3;\n\
    export class Box {\n  private secret = 1;\n  open(key: string): void {}\n}\n";

/// `app` reads `infra` only through a barrel that lies in no zone.
fn library() -> Sandbox {
    let sandbox = Sandbox(TempDir::new().unwrap());
    let zones = ["app", "infra"].map(|name| json!({"name": name, "patterns": [format!("src/{name}/**")]}));
    sandbox.write(".fallowrc.json", &json!({"boundaries": {"zones": zones}}).to_string());
    sandbox.manifest(json!({"dependencies": {"old": "1"}}));
    sandbox.write("src/index.ts", "export * from './app/api';\n");
    sandbox.write("src/barrel.ts", "export * from './infra/store';\n");
    sandbox.write("src/app/api.ts", "import { use } from './use';\nexport const run = () => use;\n");
    sandbox.write(
        "src/app/use.ts",
        "import { load, limit, Box } from '../barrel';\nexport const use = [load, limit, Box];\n",
    );
    sandbox.write("src/infra/store.ts", STORE);
    sandbox.git("init -b main");
    sandbox.commit();
    sandbox
}

impl Sandbox {
    fn manifest(&self, mut fields: Value) {
        (fields["name"], fields["main"]) = (json!("library"), json!("src/index.ts"));
        self.write("package.json", &fields.to_string());
    }

    fn succeeding(&self, args: &str) -> String {
        let output = self.run(env!("CARGO_BIN_EXE_fallow"), "repo", args, &[]);
        assert_eq!(output.status.code(), Some(0), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    fn answer(&self, args: &str) -> Value {
        serde_json::from_str(&self.succeeding(&format!("{args} --format json"))).unwrap()
    }

    fn decisions(&self) -> Vec<Value> {
        self.answer("decision-surface --base HEAD")["decisions"].as_array().unwrap().clone()
    }

    fn signal_keys(&self) -> Vec<String> {
        self.decisions().iter().map(|it| it["signal_key"].as_str().unwrap().to_owned()).collect()
    }
}

#[test]
fn only_what_a_caller_can_see_is_a_contract() {
    let sandbox = library();
    let cases = [
        ("id.length", "2 * id.length", false),
        ("limit = 3", "limit = 4", false),
        ("secret = 1", "hidden = ''", false),
        ("(id: string, options?: Options)", "(\r\n  /* who */ id: string,\r\n  given?: Options,\r\n)", false),
        ("{ mode: 'a' | 'b' }", "{\n  mode:\n    | \"a\"\n    | \"b\";\n}", false),
        (
            "function load(id: string, options?: Options): number",
            "const load = (id: string, o?: Options): number =>",
            false,
        ),
        ("export const limit = 3;", "export const limit = (;", false),
        ("id: string", "id: number", true),
        ("options?", "options", true),
        ("'a' | 'b'", "'a'", true),
        ("open(key: string)", "open()", true),
        ("export const limit", "const limit", true),
    ];
    for (old, new, is_decision) in cases {
        sandbox.write("src/infra/store.ts", &STORE.replace(old, new));
        assert_eq!(
            sandbox.signal_keys(),
            Vec::from_iter(is_decision.then_some("contract:src/infra/store.ts")),
            "{new}"
        );
    }
}

#[test]
fn an_optional_addition_weighs_less_than_a_required_one() {
    let sandbox = library();
    for (parameter, consequence) in [("key: string, force?: boolean", 1), ("key: string, force: boolean", 2)] {
        sandbox.write("src/infra/store.ts", &STORE.replace("key: string", parameter));
        assert_eq!(sandbox.decisions()[0]["consequence"], consequence, "{parameter}");
    }
}

#[test]
fn a_rename_is_no_decision_and_keeps_the_earlier_id() {
    let sandbox = library();
    let changed = STORE.replace("id: string", "id: number");
    sandbox.write("src/infra/store.ts", &changed);
    let before = sandbox.decisions().remove(0);
    assert_eq!((&before["internal_consumer_count"], &before["expert"]), (&json!(1), &json!(["a"])));
    assert_eq!((&before["bus_factor_one"], before.get("previous_signal_id")), (&json!(true), None));

    sandbox.git("mv src/infra/store.ts src/infra/shelf.ts");
    sandbox.write("src/barrel.ts", "export * from './infra/shelf';\n");
    let after = sandbox.decisions().remove(0);
    assert_eq!(after["previous_signal_id"], before["signal_id"]);
    assert_ne!(after["signal_id"], before["signal_id"]);
    sandbox.write("src/infra/shelf.ts", STORE);
    assert_eq!(sandbox.signal_keys(), [""; 0]);
}

#[test]
fn decisions_are_ranked_and_capped() {
    let sandbox = library();
    sandbox.manifest(
        json!({"dependencies": {"zod": "3", "near": "file:../near"}, "devDependencies": {"old": "2", "tool": "1"}}),
    );
    sandbox.write("src/app/api.ts", "import '../infra/store';\nexport const start = 1;\n");
    let keys = ["package.json::zod", "removed:src/index.ts::run", "app->-infra", "src/index.ts::start"];
    let mut found = sandbox.signal_keys();
    found[2..].sort();
    assert_eq!(found, keys);
    for (asked, shown) in [(0, 3), (99, 5)] {
        let report = sandbox.answer(&format!("decision-surface --base HEAD --max-decisions {asked}"));
        assert_eq!((report["decisions"].as_array().unwrap().len(), &report["signal_count"]), (shown, &json!(5)));
    }
}

#[test]
fn without_zones_workspaces_are_the_parts() {
    let sandbox = Sandbox::new();
    sandbox.write("libs/a/one.ts", "import '../b/one';\n");
    assert_eq!(sandbox.signal_keys(), ["a->-b"]);
    assert_eq!(sandbox.answer("decision-surface --base HEAD --workspace b")["signal_count"], 0);
}

#[test]
fn the_expert_is_someone_other_than_the_author() {
    let sandbox = library();
    sandbox.write("src/infra/store.ts", &STORE.replace("id: string", "id: number"));
    sandbox.git("commit -am change --author 'B <b@example.com>'");
    assert_eq!(sandbox.answer("decision-surface --base HEAD~1")["decisions"][0]["expert"], json!(["a"]));
}

#[test]
fn a_review_never_fails_and_keeps_names_as_text() {
    let sandbox = library();
    sandbox.manifest(json!({"dependencies": {"@team/x <b>": "1"}}));
    let report = sandbox.answer("audit --brief --base HEAD");
    assert_eq!((&report["kind"], &report["verdict"]), (&json!("audit-brief"), &json!("fail")));
    assert_eq!(report["decisions"]["decisions"][0]["category"], "dependency");
    assert!(sandbox.succeeding("review --base HEAD --brief").trim_start().starts_with("Decisions"));
    let markdown = sandbox.succeeding("review --base HEAD --format markdown");
    assert!(markdown.contains("dependency `@team/x <b>`. What"), "{markdown}");
}

#[test]
fn evidence_is_bounded_and_narrowed_to_a_symbol() {
    let sandbox = library();
    let spare: String = (0..30).map(|at| format!("export const spare{at} = {at};\n")).collect();
    sandbox.write("src/infra/store.ts", &format!("{STORE}{spare}"));
    let file = sandbox.answer("inspect --file src/infra/store.ts --churn");
    let dead = &file["evidence"]["dead_code"];
    assert_eq!(dead["data"]["unused_exports"].as_array().unwrap().len(), 20);
    assert_eq!(dead["omitted"]["unused_exports"], 10);
    assert_eq!(file["evidence"]["churn"]["data"]["observed_commits"], 1);
    assert_eq!(file["evidence"]["security"]["status"], "ok");

    let symbol = sandbox.answer("inspect --symbol src/barrel.ts:spare7 --symbol-chain");
    assert_eq!(symbol["identity"]["declared_in"], "src/infra/store.ts");
    assert_eq!(symbol["evidence"]["dead_code"]["data"]["total_issues"], 1);
    assert_eq!(symbol["evidence"]["symbol_chain"]["status"], "ok");
    assert!(symbol["warnings"][0].as_str().unwrap().contains("trace_file, impact_closure"));
}
