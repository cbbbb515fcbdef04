//! The map, as JSON and as text.

use fallow_host::SlashPath;
use fallow_host::words::counted;
use serde::Serialize;
use tsify::Tsify;

use crate::{Page, SymbolKind, SymbolPlace};

/// Each list is cut to the limit, and its total counts all.
#[derive(Default, Serialize, Tsify)]
pub struct ProjectMap {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub focus: Option<MapFocus>,
    pub totals: MapTotals,
    /// By lines, the most first.
    pub languages: Vec<MapLanguage>,
    /// By lines, the most first.
    pub modules: Vec<MapModule>,
    pub modules_total: usize,
    pub central_files: Vec<CentralFile>,
    pub central_files_total: usize,
    pub most_used_symbols: Vec<UsedSymbol>,
    pub most_used_symbols_total: usize,
    pub entry_points: Vec<MapEntry>,
    pub entry_points_total: usize,
    /// With a focus: its most central files, by path.
    pub outline: Vec<FileOutline>,
    pub outline_total: usize,
}

#[derive(Serialize, Tsify)]
pub struct MapFocus {
    pub folder: String,
    /// Modules of the whole project, with how many of their files outside the folder it uses.
    pub depends_on: Vec<ModuleShare>,
    pub depends_on_total: usize,
    /// The same for the files that use it.
    pub used_by: Vec<ModuleShare>,
    pub used_by_total: usize,
}

#[derive(Default, Serialize, Tsify)]
pub struct MapTotals {
    pub files: usize,
    pub test_files: usize,
    /// Examples, benchmarks, templates and playgrounds.
    pub sample_files: usize,
    pub lines: u64,
    pub symbols: usize,
}

#[derive(Serialize, Tsify)]
pub struct MapLanguage {
    pub language: &'static str,
    pub files: usize,
    pub lines: u64,
}

#[derive(Serialize, Tsify)]
pub struct MapModule {
    /// Unique in the map.
    pub name: String,
    /// Where most of it lies.
    pub folder: String,
    /// The words that set it apart.
    pub terms: Vec<String>,
    pub files: usize,
    pub lines: u64,
    #[tsify(type = "string[]")]
    pub key_files: Vec<SlashPath>,
    /// The modules that it uses most, with how many of its own files use each.
    pub depends_on: Vec<ModuleShare>,
    pub depends_on_total: usize,
}

#[derive(Serialize, Tsify)]
pub struct ModuleShare {
    pub name: String,
    pub files: usize,
}

#[derive(Serialize, Tsify)]
pub struct CentralFile {
    #[tsify(type = "string")]
    pub file: SlashPath,
    /// PageRank, scaled so that the average file has 1.
    pub rank: f64,
    /// How many product files use it.
    pub used_by: usize,
    /// Its most used symbols.
    pub symbols: Vec<String>,
}

#[derive(Serialize, Tsify)]
pub struct UsedSymbol {
    #[serde(flatten)]
    pub place: SymbolPlace,
    /// How many other product files call or name it.
    pub used_by: usize,
}

#[derive(Serialize, Tsify)]
pub struct MapEntry {
    #[tsify(type = "string")]
    pub file: SlashPath,
    pub reason: String,
}

#[derive(Serialize, Tsify)]
pub struct FileOutline {
    #[tsify(type = "string")]
    pub file: SlashPath,
    pub lines: u32,
    /// The most used, by line.
    pub symbols: Vec<OutlinedSymbol>,
    pub symbols_total: usize,
}

#[derive(Serialize, Tsify)]
pub struct OutlinedSymbol {
    pub line: u32,
    pub symbol: String,
    pub kind: SymbolKind,
}

impl ModuleShare {
    pub(crate) fn text(&self) -> String {
        format!("{}: {}", self.name, counted(self.files, "file"))
    }
}

impl ProjectMap {
    pub fn write(&self, page: &mut Page) {
        self.write_totals(page);
        page.heading("Modules", self.modules.len(), self.modules_total);
        self.modules.iter().zip(1..).for_each(|(module, number)| self.write_module(page, module, number));
        if let Some(focus) = &self.focus {
            let rows = |shares: &[ModuleShare]| shares.iter().map(ModuleShare::text).collect();
            page.list("Uses outside the folder", focus.depends_on_total, rows(&focus.depends_on));
            page.list("Used from outside by", focus.used_by_total, rows(&focus.used_by));
        }
        let entry = |it: &MapEntry| format!("{} ({})", it.file, it.reason);
        page.list("Entry points", self.entry_points_total, self.entry_points.iter().map(entry).collect());
        let central = |it: &CentralFile| {
            let separator = if it.symbols.is_empty() { "" } else { ": " };
            format!("{}, used by {}{separator}{}", it.file, it.used_by, it.symbols.join(", "))
        };
        page.list("Central files", self.central_files_total, self.central_files.iter().map(central).collect());
        let used = |it: &UsedSymbol| {
            format!("{} ({}), {}", it.place.text(), it.place.kind.name(), counted(it.used_by, "file"))
        };
        page.list("Most used symbols", self.most_used_symbols_total, self.most_used_symbols.iter().map(used).collect());
        page.list("Outline", self.outline_total, self.outline.iter().map(FileOutline::text).collect());
    }

    fn write_totals(&self, page: &mut Page) {
        let MapTotals { files, test_files, sample_files, lines, symbols } = self.totals;
        let place = self.focus.as_ref().map(|focus| format!("{}: ", focus.folder)).unwrap_or_default();
        if files == 0 {
            return page.line(0, "No source files found.");
        }
        let (tests, samples) = (counted(test_files, "test file"), counted(sample_files, "sample"));
        let (files, symbols) = (counted(files, "file"), counted(symbols, "symbol"));
        page.line(0, &format!("{place}{files} ({tests}, {samples}), {lines} lines, {symbols}"));
        let languages = Vec::from_iter(self.languages.iter().map(|it| format!("{} {}", it.language, it.files)));
        page.line(0, &format!("Files by language: {}", languages.join(", ")));
    }

    fn write_module(&self, page: &mut Page, module: &MapModule, number: usize) {
        // A module in the list is referred to by its number there.
        let refer = |used: &ModuleShare| match self.modules.iter().position(|it| it.name == used.name) {
            Some(at) => format!("#{}", at + 1),
            None => used.name.clone(),
        };
        let uses = Vec::from_iter(module.depends_on.iter().map(refer)).join(", ");
        let uses = if uses.is_empty() { uses } else { format!("; uses {uses}") };
        let more = more(module.depends_on_total - module.depends_on.len());
        let size = format!("{}, {} lines", counted(module.files, "file"), module.lines);
        page.line(1, &format!("#{number} {}: {size}{uses}{more}", module.name));
        page.line(2, &Vec::from_iter(module.key_files.iter().map(SlashPath::as_str)).join(", "));
    }
}

impl FileOutline {
    fn text(&self) -> String {
        let is_called = |kind| matches!(kind, SymbolKind::Function | SymbolKind::Method);
        let symbol = |it: &OutlinedSymbol| match it.kind {
            kind if is_called(kind) => format!("{} {}()", it.line, it.symbol),
            SymbolKind::Variable | SymbolKind::Property => format!("{} {}", it.line, it.symbol),
            kind => format!("{} {} {}", it.line, kind.name(), it.symbol),
        };
        let symbols = Vec::from_iter(self.symbols.iter().map(symbol)).join(", ");
        let separator = if symbols.is_empty() { "" } else { ": " };
        let (lines, more) = (counted(self.lines as usize, "line"), more(self.symbols_total - self.symbols.len()));
        format!("{} ({lines}){separator}{symbols}{more}", self.file)
    }
}

fn more(count: usize) -> String {
    if count == 0 { String::new() } else { format!(" and {count} more") }
}
