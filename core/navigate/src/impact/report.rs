//! The impact of a change, as JSON and as text.

use fallow_host::SlashPath;
use serde::Serialize;
use tsify::Tsify;

use crate::map::ModuleShare;
use crate::{CallConfidence, CallSite, Page, SymbolPlace, TOP_LEVEL};

/// Each list is cut to the limit, and its total counts all.
#[derive(Default, Serialize, Tsify)]
pub struct ChangeImpact {
    /// The git ref that the work tree was compared with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base: Option<String>,
    pub risk: ChangeRisk,
    pub changed_files: Vec<TouchedFile>,
    pub changed_files_total: usize,
    /// Product code first. What is nested in a target, or in something added or removed, is not listed.
    pub changed_symbols: Vec<TouchedSymbol>,
    pub changed_symbols_total: usize,
    /// Code that still uses what the change removes.
    pub broken: Vec<BrokenUse>,
    pub broken_total: usize,
    pub callers_by_depth: Vec<CallerLevel>,
    pub callers_total: usize,
    /// What overrides or implements a changed member, and may have to follow it.
    pub implementations: Vec<SymbolPlace>,
    pub implementations_total: usize,
    /// The other files that import a changed one, product code first.
    #[tsify(type = "string[]")]
    pub importers: Vec<SlashPath>,
    pub importers_total: usize,
    /// The modules of `map`, with how many of their files change, break or hold a caller.
    pub modules: Vec<ModuleShare>,
    pub modules_total: usize,
    /// Changed tests first, then the nearest.
    pub tests: Vec<TestToRun>,
    pub tests_total: usize,
    /// Whether the change may reach more than is counted here.
    pub is_lower_bound: bool,
    pub lower_bound_reasons: Vec<String>,
}

#[derive(Default, Serialize, Tsify)]
pub struct ChangeRisk {
    pub level: ChangeRiskLevel,
    pub reasons: Vec<String>,
}

#[derive(Default, Clone, Copy, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum ChangeRiskLevel {
    #[default]
    Low,
    Medium,
    High,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum TouchStatus {
    /// It was asked about.
    Target,
    Removed,
    Renamed,
    Modified,
    Added,
    /// Only its comments or layout differ.
    CommentsOnly,
    /// It is no source file of the project.
    NotAnalyzed,
}

#[derive(Serialize, Tsify)]
pub struct TouchedFile {
    #[tsify(type = "string")]
    pub file: SlashPath,
    pub status: TouchStatus,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "string")]
    pub renamed_from: Option<SlashPath>,
}

#[derive(Serialize, Tsify)]
pub struct TouchedSymbol {
    /// For a removed symbol, where it was in the base.
    #[serde(flatten)]
    pub place: SymbolPlace,
    pub status: TouchStatus,
}

#[derive(Serialize, Tsify)]
pub struct BrokenUse {
    #[serde(flatten)]
    pub site: CallSite,
    /// The symbol that it can no longer reach. Absent when it imports the file as a whole.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub missing: Option<String>,
    /// The path in the base.
    #[tsify(type = "string")]
    pub missing_from: SlashPath,
}

#[derive(Serialize, Tsify)]
pub struct CallerLevel {
    /// 1 for what calls or names the changed code itself.
    pub depth: u32,
    pub callers: Vec<ImpactCaller>,
    pub total: usize,
}

#[derive(Serialize, Tsify)]
pub struct ImpactCaller {
    #[serde(flatten)]
    pub site: CallSite,
    /// What it calls or names there.
    pub uses: String,
    /// The next few lines where it does the same.
    pub other_lines: Vec<u32>,
}

#[derive(Serialize, Tsify)]
pub struct TestToRun {
    #[tsify(type = "string")]
    pub file: SlashPath,
    pub is_changed: bool,
    /// How many calls away it is. Absent if it is only changed, or only imports a changed file of its own name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    pub confidence: CallConfidence,
    /// How much of the changed symbols it reaches.
    pub reaches_percent: u32,
}

impl ChangeImpact {
    /// Notes why the change may reach more than is counted.
    pub fn add_doubt(&mut self, reason: String) {
        self.is_lower_bound = true;
        self.lower_bound_reasons.push(reason);
    }

    pub fn write(&self, page: &mut Page) {
        if let (Some(base), 0) = (&self.base, self.changed_files_total + self.changed_symbols_total) {
            return page.line(0, &format!("Nothing has changed since {base}."));
        }
        let level = ["low", "medium", "high"][self.risk.level as usize];
        page.line(0, &format!("Risk: {level}"));
        self.risk.reasons.iter().for_each(|reason| page.line(1, reason));
        let files = self.base.as_ref().map_or("Files".to_owned(), |base| format!("Files changed since {base}"));
        page.list(&files, self.changed_files_total, self.changed_files.iter().map(TouchedFile::text).collect());
        page.heading("Changed symbols", self.changed_symbols.len(), self.changed_symbols_total);
        by_file(page, &self.changed_symbols, |it| &it.place, |it| it.status.remark().to_owned());
        page.heading("Broken by what is removed", self.broken.len(), self.broken_total);
        by_file(page, &self.broken, |it| &it.site.place, BrokenUse::remarks);
        for CallerLevel { depth, callers, total } in &self.callers_by_depth {
            page.heading(&format!("Callers at depth {depth}"), callers.len(), *total);
            by_file(page, callers, |it| &it.site.place, |it| it.remarks(*depth > 1 || self.names_several()));
        }
        page.heading("Implementations", self.implementations.len(), self.implementations_total);
        by_file(page, &self.implementations, |it| it, |_| String::new());
        page.list("Imported by", self.importers_total, self.importers.iter().map(SlashPath::to_string).collect());
        page.list("Modules touched", self.modules_total, self.modules.iter().map(ModuleShare::text).collect());
        page.list("Tests to run", self.tests_total, self.tests.iter().map(TestToRun::text).collect());
        self.lower_bound_reasons.iter().for_each(|reason| page.line(0, &format!("A lower bound: {reason}")));
    }

    /// Whether a direct caller has to say what it calls.
    fn names_several(&self) -> bool {
        let mut direct = self.callers_by_depth.iter().take(1).flat_map(|level| &level.callers);
        !matches!(&self.changed_symbols[..], [only] if direct.all(|it| it.uses == only.place.symbol))
    }
}

/// One row for each run of items in one file.
fn by_file<T>(page: &mut Page, items: &[T], place: impl Fn(&T) -> &SymbolPlace, remarks: impl Fn(&T) -> String) {
    for in_file in items.chunk_by(|a, b| place(a).file == place(b).file) {
        let describe = |it: &T| format!("{} {}{}", place(it).line, place(it).symbol, remarks(it));
        page.line(
            1,
            &format!("{}:{}", place(&in_file[0]).file, Vec::from_iter(in_file.iter().map(describe)).join(", :")),
        );
    }
}

impl TouchStatus {
    fn remark(self) -> &'static str {
        match self {
            Self::Target | Self::Modified | Self::Renamed => "",
            Self::Removed => " (removed)",
            Self::Added => " (added)",
            Self::CommentsOnly => " (only comments or layout)",
            Self::NotAnalyzed => " (not analyzed)",
        }
    }
}

impl TouchedFile {
    fn text(&self) -> String {
        match &self.renamed_from {
            Some(old) => format!("{} (renamed from {old})", self.file),
            None => format!("{}{}", self.file, self.status.remark()),
        }
    }
}

impl BrokenUse {
    pub(super) fn what_is_missing(&self) -> String {
        match self.missing.as_deref() {
            None | Some("default" | TOP_LEVEL) => self.missing_from.to_string(),
            Some(symbol) => symbol.to_owned(),
        }
    }

    fn remarks(&self) -> String {
        let doubt = if self.site.confidence == CallConfidence::ByName { " (by name)" } else { "" };
        format!(" needs {}{doubt}", self.what_is_missing())
    }
}

impl ImpactCaller {
    fn remarks(&self, names_callee: bool) -> String {
        let callee = if names_callee { format!(" > {}", self.uses) } else { String::new() };
        let lines = Vec::from_iter(self.other_lines.iter().map(u32::to_string)).join(" ");
        let lines = if lines.is_empty() { lines } else { format!(" [also {lines}]") };
        format!("{callee}{}{lines}", self.site.remarks())
    }
}

impl TestToRun {
    fn text(&self) -> String {
        let remarks = [
            self.is_changed.then(|| "changed".to_owned()),
            self.depth.map(|depth| format!("depth {depth}")),
            (1..100).contains(&self.reaches_percent).then(|| format!("reaches {}%", self.reaches_percent)),
            (self.confidence == CallConfidence::ByName).then(|| "by name".to_owned()),
            (self.depth.is_none() && !self.is_changed).then(|| "imports it".to_owned()),
        ];
        format!("{} ({})", self.file, Vec::from_iter(remarks.into_iter().flatten()).join(", "))
    }
}
