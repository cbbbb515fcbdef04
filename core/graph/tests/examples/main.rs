//! Examples fitted to small packages in memory.

mod links;
mod misfits;
mod offers;
mod scope;

use std::sync::Arc;

use fallow_graph::Session;
use fallow_graph::fit::{Fit, Snippet, Snippets};
use fallow_host::{MemoryHost, SlashPath};
use fallow_project::{OpenOptions, Project};
use fallow_syntax::Wanted;

const MANIFEST: (&str, &str) = ("package.json", r#"{ "name": "lib", "exports": { ".": "./dist/index.js" } }"#);

fn load(files: &[(&str, &str)]) -> Session {
    let host = files.iter().fold(MemoryHost::default(), |host, (path, text)| host.with_file(path, *text));
    let project = Project::open(Arc::new(host), &OpenOptions::default()).unwrap();
    Session::load(project, Wanted { modules: true, outline: true, ..Wanted::NOTHING })
}

/// The package `lib`, of one file that is not built yet.
fn library(source: &str) -> Session {
    load(&[MANIFEST, ("src/index.ts", source)])
}

/// What the last block of the last page uses, with `?` where that is assumed, and its misfits, with `!` where sure.
fn fit_pages(session: &Session, language: &str, pages: &[(&str, &[&str])]) -> (String, Vec<String>) {
    let paths: Vec<SlashPath> = pages.iter().map(|(path, _)| SlashPath::new(path)).collect();
    let snippets: Vec<Snippets> = (paths.iter().zip(pages))
        .map(|(path, (_, blocks))| Snippets {
            path: Some(path).filter(|path| !path.is_empty()),
            blocks: blocks.iter().map(|code| Snippet { code, language }).collect(),
        })
        .collect();
    let Fit { uses, misfits } = session.fit_examples(&snippets).pop().unwrap().pop().unwrap();
    let code = pages.last().unwrap().1.last().unwrap();
    let word = |text: &str, offset: u32| -> String {
        text[offset as usize..].trim_start_matches('\'').chars().take_while(|it| it.is_alphanumeric()).collect()
    };
    let uses = uses.iter().map(|it| {
        let (written, declared) = (word(code, it.offset), &it.spot.name);
        if declared != "default" {
            assert_eq!(word(&session.project.read_text(&it.spot.path).unwrap(), it.spot.offset), declared);
        }
        let alias = if written == declared { String::new() } else { format!("={declared}") };
        format!("{:?}:{written}{alias}{}", it.manner, if it.is_assumed { "?" } else { "" })
    });
    let misfits = misfits.iter().map(|it| {
        let mark = if it.is_sure { "!" } else { "" };
        format!("{mark}{:?} {} {} at {}", it.kind, it.subject, it.name, word(code, it.offset))
    });
    (Vec::from_iter(uses).join(" "), misfits.collect())
}

fn uses(session: &Session, code: &str) -> String {
    fit_pages(session, "tsx", &[("README.md", &[code])]).0
}

fn misfits(session: &Session, code: &str) -> Vec<String> {
    fit_pages(session, "tsx", &[("README.md", &[code])]).1
}
