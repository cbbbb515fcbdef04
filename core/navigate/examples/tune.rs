use fallow_navigate::{Index, search::*};
use std::sync::Arc;
fn main() {
    let all: Vec<_> = ["hono", "excalidraw", "vite"].map(|r| {
        let o = fallow_project::OpenOptions { root: Some(format!("/work/repos/{r}")), no_cache: true, ..Default::default() };
        let p = fallow_project::Project::open(Arc::new(fallow_host::OsHost::default()), &o).unwrap();
        let s = fallow_graph::Session::load(p, fallow_syntax::Wanted { modules: true, outline: true, ..fallow_syntax::Wanted::NOTHING });
        let i = Index::new(&[s.linked_files()]);
        (r, s, i)
    }).into();
    for line in std::io::stdin().lines() {
        let line = line.unwrap();
        let f: Vec<&str> = line.split('\t').collect();
        *KNOBS.write().unwrap() = f[2].split_whitespace().map(|it| { let (a, b) = it.split_once('=').unwrap(); (a.to_owned(), b.parse().unwrap()) }).collect();
        let (_, s, i) = all.iter().find(|it| it.0 == f[0]).unwrap();
        let a = i.search(&s.project.root, f[1], &SearchOptions { limit: 10, path: None, kind: None, include_tests: true }, |p| if f[2].contains("fast") { None } else { s.project.read_text(p).ok() }).unwrap();
        println!("{}", a.results.iter().map(|r| format!("{}#{}", r.place.file, r.place.symbol)).collect::<Vec<_>>().join("\t"));
    }
}
