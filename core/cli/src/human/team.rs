//! The commands of a team: `docs index` and `serve`.

use fallow_api::operations::docs::index::{IndexRepos, IndexReposOutput, IndexReposRequest};
use fallow_api::words::counted;
use fallow_mcp::http::{Serve, ServeOutput, ServeRequest};

use super::{Human, View};
use crate::screen::{FAINT, GOOD, PLAIN, STRONG, WARNING};

impl Human for IndexRepos {
    fn render(view: &mut View, _: &IndexReposRequest, response: &IndexReposOutput) {
        view.heading("Indexed", &format!("in {}", response.store));
        let rows = response.repos.iter().map(|repo| {
            let commit = repo.commit.as_deref().map_or("no commit", |it| it.get(..7).unwrap_or(it));
            let size = format!("{}, {}", counted(repo.files, "file"), counted(repo.pages, "page"));
            let style = if response.indexed.contains(&repo.name) { STRONG } else { PLAIN };
            let packages = match &repo.packages[..] {
                [] => String::new(),
                [only] => format!("publishes {only}"),
                all => format!("publishes {}", counted(all.len(), "package")),
            };
            [(style, repo.name.clone()), (FAINT, commit.to_owned()), (PLAIN, size), (FAINT, packages)]
        });
        view.screen.table(&Vec::from_iter(rows));
        view.screen.gap();
        for warning in &response.warnings {
            view.screen.put(WARNING, warning).end();
        }
        match (&response.indexed[..], &response.removed[..]) {
            ([], []) if response.repos.is_empty() => {
                view.paragraph("Nothing yet. `fallow docs index` adds this checkout.")
            }
            ([], []) => {}
            (indexed, []) => view.screen.put(GOOD, "✓ Indexed ").put(PLAIN, &indexed.join(", ")).end(),
            (_, removed) => view.screen.put(GOOD, "✓ Removed ").put(PLAIN, &removed.join(", ")).end(),
        }
    }
}

impl Human for Serve {
    fn render(view: &mut View, _: &ServeRequest, response: &ServeOutput) {
        view.screen.put(PLAIN, &format!("Stopped after {}.", counted(response.requests, "request"))).end();
    }
}
