//! Links what is no code: paths, and the flags and scripts in commands.

use fallow_host::SlashPath;
use fallow_prose::{Example, PageKind};

use super::page::Linker;
use super::phrase::flags;
use super::{Link, LinkKind, Target};
use crate::library::SectionRef;

impl Linker<'_> {
    /// A path with a folder in it, from the page or from the root. A bare `index.ts` is more often the reader's own.
    pub fn file_named(&self, page: usize, text: &str) -> Option<SlashPath> {
        let listing = &self.state.session.project.listing;
        let written = text.split([':', '#']).next().filter(|it| it.contains('/') && !it.starts_with('/'))?;
        let beside = self.library.is_own(page).then(|| self.library.pages[page].path.dir().join(written));
        let mut places = beside.into_iter().chain([SlashPath::new(written)]);
        places.find(|path| listing.has_file(path) || (path.contains('/') && !listing.files_below(path).is_empty()))
    }

    /// The files, other than pages, that a page has links to.
    pub fn linked_files(&self, at: usize) -> Vec<Link> {
        let page = &self.library.pages[at];
        let link = |written: &String| {
            let path = self.file_named(at, written).filter(|path| !fallow_prose::is_page(path))?;
            let offset = page.text.find(&format!("({written}"))?;
            let section = page.sections.iter().position(|it| it.bytes.contains(&offset))?;
            let start = page.sections[section].bytes.start;
            let line = page.sections[section].line + page.text[start..offset].matches('\n').count() as u32;
            Some(plain(SectionRef { page: at, section }, line, (Target::File(path), true)))
        };
        let is_live = matches!(page.kind, PageKind::Guide | PageKind::Instructions);
        page.links.iter().filter(|_| is_live).filter_map(link).collect()
    }

    pub fn commands(&self, page: usize) -> Vec<Link> {
        let is_shell = |it: &Example| matches!(it.language.as_str(), "" | "sh" | "bash" | "shell" | "console" | "zsh");
        let mut links = Vec::new();
        for example in self.library.pages[page].examples.iter().filter(|it| !it.is_quiet && is_shell(it)) {
            let section = SectionRef { page, section: example.section };
            for (line, text) in (example.line..).zip(example.code.lines()) {
                links.extend(self.in_command(page, text).into_iter().map(|found| plain(section, line, found)));
            }
        }
        links
    }

    /// Each with whether it is firm. A guide's `npm run dev` may be the reader's own script.
    pub fn in_command(&self, page: usize, command: &str) -> Vec<(Target, bool)> {
        let words = Vec::from_iter(command.split_whitespace());
        let scripts = words.iter().enumerate().filter_map(|(at, word)| match (*word, &words[at + 1..]) {
            ("npm" | "pnpm" | "yarn" | "bun", ["run", name, ..]) | ("pnpm" | "yarn", [name, ..]) => Some(*name),
            _ => None,
        });
        let page = &self.library.pages[page];
        let is_for_contributors =
            page.kind == PageKind::Instructions || page.path.to_lowercase().contains("contributing");
        let scripts = scripts.map(|name| (Target::Script(name.into()), is_for_contributors));
        flags(command).map(|flag| (Target::Word(flag.into()), false)).chain(scripts).collect()
    }
}

fn plain(section: SectionRef, line: u32, (target, is_firm): (Target, bool)) -> Link {
    Link { section, example: None, line, target, kind: LinkKind::Uses, is_firm, has_rivals: false }
}
