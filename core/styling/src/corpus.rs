//! Every text that may define or use a style, read once.

use fallow_graph::{Module, Session};
use fallow_host::SlashPath;
use fallow_host::parallel::prelude::*;
use fallow_project::{Folder, Globs, PackageId, Visibility, is_test_path};
use fallow_syntax::{Language, LineIndex, StyleBlock, style_blocks};

use crate::css::value::is_among;
use crate::css::{Dialect, Reach, Sheet};
use crate::scripts::{self, ScriptStyles};

/// Files that are not source, and may name a class or a custom property all the same.
const OTHER_TEXTS: &str = "md mdoc markdown svx htm xhtml svg php erb haml slim ejs hbs handlebars mustache liquid \
    njk twig jinja j2 pug jade cshtml razor heex eex tmpl gohtml templ jsp marko gts gjs styl stylus rs py rb ex elm \
    json yaml yml";
/// No one writes a longer line by hand.
const LONGEST_WRITTEN_LINE: usize = 2000;

pub(crate) struct Document<'s> {
    pub path: &'s SlashPath,
    pub module: Option<&'s Module>,
    pub package: PackageId,
    /// False for tests, fixtures, and generated or ignored files, which only count as users.
    pub is_reported: bool,
    /// The text, with its stylesheets blanked out; those in template literals stay.
    pub code: String,
    pub sheets: Vec<Sheet>,
    pub script: ScriptStyles,
    /// It holds Sass, Less or Stylus.
    pub is_preprocessed: bool,
    pub lines: LineIndex,
}

pub(crate) struct Corpus<'s> {
    pub session: &'s Session,
    /// By path.
    pub documents: Vec<Document<'s>>,
}

impl<'s> Corpus<'s> {
    pub fn load(session: &'s Session) -> Self {
        Self::load_some(session, |_| true)
    }

    pub fn load_some(session: &'s Session, is_wanted: impl Fn(&SlashPath) -> bool) -> Self {
        let project = &session.project;
        let is_other_text = |path: &SlashPath| {
            is_among(path.extension(), OTHER_TEXTS) && !path.file_name().contains("-lock.")
                || Language::of(path).is_some() && session.module_at(path).is_none()
        };
        let listed = project.listing.files().iter().filter(|file| file.visibility != Visibility::Excluded);
        let others = listed.filter(|file| is_other_text(&file.path)).map(|file| (&file.path, None));
        let mut files: Vec<_> = session.modules.iter().map(|it| (&it.path, Some(it))).chain(others).collect();
        files.retain(|(path, _)| is_wanted(path));
        files.sort_by_key(|&(path, _)| path);
        let ignored = Globs::new(&project.config.health.ignore);
        let read = |&(path, module): &(&'s SlashPath, Option<&'s Module>)| {
            let is_product = module.is_some_and(|it| it.is_own && it.folder != Some(Folder::Fixtures));
            let is_reported = is_product && !is_test_path(path) && !ignored.matches(path);
            let text = project.read_text(path).ok()?;
            Some(Document::new(path, module, project.packages.owner(path).id, is_reported, text))
        };
        Self { session, documents: files.par_iter().filter_map(read).collect() }
    }

    /// The indices of the documents that `document` imports.
    pub fn imported_by(&self, document: &Document) -> impl Iterator<Item = usize> {
        let targets = document.module.into_iter().flat_map(|module| &module.links).flat_map(|link| &link.targets);
        targets.filter_map(|&target| self.at(&self.session.modules[target].path))
    }

    pub fn at(&self, path: &SlashPath) -> Option<usize> {
        self.documents.binary_search_by_key(&path, |document| document.path).ok()
    }

    pub fn reported(&self) -> impl Iterator<Item = &Document<'s>> {
        self.documents.iter().filter(|document| document.is_reported)
    }

    pub fn sheets(&self) -> impl Iterator<Item = (&Document<'s>, &Sheet)> {
        self.documents.iter().flat_map(|document| document.sheets.iter().map(move |sheet| (document, sheet)))
    }

    pub fn reported_sheets(&self) -> impl Iterator<Item = (&Document<'s>, &Sheet)> {
        self.sheets().filter(|(document, _)| document.is_reported)
    }
}

impl<'s> Document<'s> {
    fn new(
        path: &'s SlashPath,
        module: Option<&'s Module>,
        package: PackageId,
        is_reported: bool,
        code: String,
    ) -> Self {
        let (lines, sheets, script) = (LineIndex::new(&code), Vec::new(), ScriptStyles::default());
        let mut document =
            Self { path, module, package, is_reported, code, sheets, script, is_preprocessed: false, lines };
        match Language::of(path) {
            Some(language) if language.is_stylesheet() => document.read_stylesheet(),
            Some(Language::Script(_) | Language::Foreign) | None => {}
            Some(language) => document.read_style_blocks(language),
        }
        if let Some(module) = module {
            document.script = scripts::read(module, &document.code, &mut document.sheets);
        }
        document
    }

    fn read_stylesheet(&mut self) {
        let name = self.path.file_name();
        self.is_reported &= !name.contains(".min.") && !is_minified(&self.code);
        let reach = if name.contains(".module.") { Reach::Module } else { Reach::Global };
        let dialect = dialect_of(self.path.extension());
        self.is_preprocessed = dialect != Some(Dialect::Css);
        if let Some(dialect) = dialect {
            self.sheets.push(Sheet::parse(&std::mem::take(&mut self.code), 0, dialect, reach, &[]));
        }
    }

    fn read_style_blocks(&mut self, language: Language) {
        if !self.code.contains("<style") {
            return;
        }
        let text = self.code.clone();
        for block in style_blocks(&text, language).iter().filter(|block| !block.sheet.trim().is_empty()) {
            let dialect = dialect_of(block.lang.unwrap_or("css"));
            self.is_preprocessed |= dialect != Some(Dialect::Css);
            // In MDX and `<style is:inline>{css}</style>` the content is an expression.
            let Some(dialect) = dialect.filter(|_| !block.sheet.trim_start().starts_with('{')) else { continue };
            self.sheets.push(Sheet::parse(block.sheet, block.offset, dialect, reach_of(block, language), &[]));
            let start = block.offset as usize;
            self.code.replace_range(start..start + block.sheet.len(), &" ".repeat(block.sheet.len()));
        }
    }

    pub fn is_component(&self) -> bool {
        matches!(Language::of(self.path), Some(Language::Vue | Language::Svelte | Language::Astro))
    }

    pub fn line(&self, offset: u32) -> u32 {
        self.lines.position(offset).line
    }
}

/// None for the indented syntaxes, which are only searched for words.
fn dialect_of(language: &str) -> Option<Dialect> {
    match language {
        "css" | "pcss" | "postcss" => Some(Dialect::Css),
        "scss" | "less" => Some(Dialect::Preprocessed),
        _ => None,
    }
}

fn reach_of(block: &StyleBlock, language: Language) -> Reach {
    let has = |name| block.attributes.contains(&name);
    match language {
        Language::Vue if has("module") => Reach::Module,
        Language::Vue if has("scoped") => Reach::Scoped,
        Language::Svelte | Language::Astro if !has("global") && !has("is:global") && !has("is:inline") => Reach::Scoped,
        _ => Reach::Global,
    }
}

/// A long line with many rules; one with a data URL has few.
fn is_minified(sheet: &str) -> bool {
    sheet.lines().any(|line| line.len() > LONGEST_WRITTEN_LINE && line.matches('}').count() > 20)
}
