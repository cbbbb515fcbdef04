//! Scopes and groups on projects in memory. What needs a real git is tested through the command line.

mod diffs;
mod groups;
mod selection;

use std::sync::Arc;

use fallow_findings::{Confidence, Headline, Place, Rule};
use fallow_host::MemoryHost;
use fallow_project::{OpenOptions, Project, Severity};

const EXPORT: Rule = Rule { id: "unused-export", key: "", flag: "", title: "", why: "", default: Severity::Error };
const CYCLE: Rule = Rule { id: "circular-dependency", ..EXPORT };

fn open(host: MemoryHost) -> Project {
    open_at(host, ".")
}

fn open_at(host: MemoryHost, root: &str) -> Project {
    Project::open(Arc::new(host), &OpenOptions { root: Some(root.to_owned()), ..OpenOptions::default() }).unwrap()
}

fn monorepo() -> MemoryHost {
    MemoryHost::new(&[
        ("package.json", r#"{"name": "acme", "workspaces": ["apps/*", "libs/*", "libs/ui/icons"]}"#),
        ("apps/web/package.json", r#"{"name": "web"}"#),
        ("libs/date-utils/package.json", r#"{"name": "@acme/date-utils"}"#),
        ("libs/ui/package.json", r#"{"name": "@acme/ui"}"#),
        ("libs/ui/icons/package.json", "{}"),
    ])
}

fn finding(rule: &'static Rule, places: Vec<Place>) -> Headline {
    Headline {
        figures: Vec::new(),
        rule,
        places,
        id: String::new(),
        subject: String::new(),
        message: String::new(),
        severity: rule.default,
        confidence: Confidence::High,
        confidence_reason: None,
        baseline_keys: Vec::new(),
        attribution: None,
        group: None,
    }
}
