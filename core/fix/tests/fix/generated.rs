//! Whatever the project, a fix leaves one that parses, whose names all lead somewhere, and that has every effect still.

use std::fmt::Write;
use std::sync::Arc;

use fallow_graph::Session;
use fallow_syntax::ExportSource;
use fastrand::Rng;

use crate::{Flags, fix_with, host, with_fixer};

/// `N` is the declared name, `V` a value in scope, and `effect(ID)` something that must survive.
const DECLARATIONS: &[&str] = &[
    "export const N = V;",
    "const N = () => V;",
    "/** Doc. */\nexport function N() {\n  return [V, V];\n}",
    "export function N(a: 1): 1;\nexport function N(a: 2): 2;\nexport function N(a: unknown) { return V; }",
    "export const N = effect(ID, V);",
    "export const N = { a: effect(ID) }, N_b = V;",
    "export const { N, N_b = V, ...N_c } = effect(ID);",
    "export const [N_b, N] = [V, V];",
    "export class N { static a = effect(ID); b = V; }",
    "export interface N { a: 1 }\n// Plain.\nexport const N = V; // Beside.",
    "export enum N { A, B, C }\neffect(ID, N.B);",
    "let N = V;\nexport {\n  N,\n  N as N_b\n};",
    "export function N() {}\n(effect)(ID, V);",
    "export const N = 1;\n;[V].map(() => effect(ID));",
];

fn module(rng: &mut Rng, index: usize, exports: &[Vec<String>]) -> (String, Vec<String>) {
    let (mut text, mut scope, mut exported) = (String::new(), vec!["0".to_owned()], Vec::new());
    for (other, names) in exports.iter().enumerate() {
        let chosen: Vec<String> = names.iter().filter(|_| rng.u8(..3) == 0).cloned().collect();
        let list = chosen.join(if rng.bool() { ", " } else { ",\n  " });
        match rng.u8(..4) {
            _ if chosen.is_empty() || chosen.iter().any(|name| scope.contains(name) || exported.contains(name)) => {}
            0 => {
                writeln!(text, "export {{ {list} }} from './m{other}';").unwrap();
                exported.extend(chosen);
            }
            1 => {
                writeln!(text, "import * as m{other} from './m{other}';").unwrap();
                scope.extend(chosen.iter().map(|name| format!("m{other}.{name}")));
            }
            _ => {
                writeln!(text, "import {{ {list} }} from './m{other}';").unwrap();
                scope.extend(chosen);
            }
        }
    }
    for at in 0..rng.usize(2..7) {
        let (form, name) = (DECLARATIONS[rng.usize(..DECLARATIONS.len())], format!("n{index}_{at}"));
        let mut code = form.replace("ID", &format!("'{name}'")).replace('N', &name);
        while code.contains('V') {
            code = code.replacen('V', &scope[rng.usize(..scope.len())], 1);
        }
        write!(text, "{code}\n{}", if rng.bool() { "\n" } else { "" }).unwrap();
        exported.extend(form.contains("export").then(|| name.clone()));
        scope.push(name);
    }
    if rng.bool() {
        writeln!(text, "export default {};", scope[rng.usize(..scope.len())]).unwrap();
    }
    let endings = ["\n", ";\n", ";\r\n"];
    (text.replace(";\n", endings[rng.usize(..3)]), exported)
}

/// What is wrong with the project, and the effects of the files that it loads.
fn inspect(session: &Session) -> (Vec<String>, Vec<String>) {
    let mut faults = Vec::new();
    for (_, module) in session.sources() {
        let facts = &module.facts.module;
        let imported =
            module.imports().flat_map(|(import, link)| import.uses.iter().map(move |used| (link, used.path.first())));
        let forwarded = facts.exports.iter().filter_map(|export| match &export.source {
            ExportSource::Named(import, name) => Some((&module.links[*import], Some(name))),
            _ => None,
        });
        for (link, name) in imported.chain(forwarded).chain(module.links.iter().map(|link| (link, None))) {
            let is_there = |target| name.is_none_or(|name| !session.find_export(target, name).is_empty());
            faults.extend(
                (!link.targets.iter().copied().any(is_there)).then(|| format!("{} misses {name:?}", module.path)),
            );
        }
        faults.extend(module.facts.problem.iter().map(|problem| format!("{}: {problem:?}", module.path)));
        faults.extend(facts.globals.iter().filter(|name| *name != "effect").map(|name| format!("{name} is unbound")));
    }
    let (mut loaded, mut effects) = (vec![session.module_at("main.ts").unwrap()], Vec::new());
    while let Some(module) = loaded.pop().map(|id| &session.modules[id]) {
        let text = session.project.read_text(&module.path).unwrap();
        let is_effect = |line: &&str| line.contains("effect") && !line.contains("from");
        effects.extend(text.lines().filter(is_effect).filter_map(|line| Some(line.split('\'').nth(1)?.to_owned())));
        let running = module.imports().filter(|(import, _)| module.survives_compilation(import));
        loaded.extend(running.flat_map(|(_, link)| &link.targets));
    }
    effects.sort();
    effects.dedup();
    (faults, effects)
}

#[test]
fn generated_projects_stay_whole() {
    let mut fixes = 0;
    for seed in 0..40 {
        let (mut rng, mut exports, mut files) = (Rng::with_seed(seed), Vec::new(), Vec::new());
        for index in 0..6 {
            let (text, exported) = module(&mut rng, index, &exports);
            files.push((if index == 5 { "main.ts".to_owned() } else { format!("m{index}.ts") }, text));
            exports.push(exported);
        }
        let files: Vec<_> = files.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect();
        let flags = Flags { delete_files: seed % 3 == 0, show_cascade: seed % 2 == 0, production: false };
        let before = with_fixer(Arc::new(host(&files)), flags, |fixer| inspect(fixer.session));
        assert_eq!(before.0, [""; 0], "seed {seed} makes a broken project: {files:#?}");
        let fixed = fix_with(host(&files), flags);
        let after = with_fixer(fixed.host.clone(), flags, |fixer| inspect(fixer.session));
        assert_eq!(after, before, "seed {seed}:\n{}", fixed.report.diff);
        fixes += fixed.report.total_fixed;
    }
    assert!(fixes > 400, "only {fixes} fixes were tried");
}
