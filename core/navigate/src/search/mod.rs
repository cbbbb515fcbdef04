//! Finds symbols by words or by name.

mod corpus;
mod english;
mod excerpt;
mod query;
mod rank;
mod score;
mod standing;
mod terms;

use fallow_host::{Error, ErrorCode, SlashPath};
use rayon::prelude::*;
use serde::Serialize;
use tsify::Tsify;

use self::corpus::Corpus;
use self::excerpt::Excerpts;
use self::query::Query;
use self::rank::{Candidate, Ranker};
use self::score::Scores;
use self::terms::Term;
use crate::{FileId, Index, Page, SymbolId, SymbolKind, SymbolPlace};

pub struct SearchOptions<'a> {
    pub limit: usize,
    /// Only files whose path holds this.
    pub path: Option<&'a str>,
    pub kind: Option<SymbolKind>,
    pub include_tests: bool,
}

#[derive(Debug, Serialize, Tsify)]
pub struct SearchAnswer {
    pub query: String,
    /// The best first.
    pub results: Vec<SearchResult>,
    /// The symbols that match any of the query, shown or not.
    pub total: usize,
    /// The words of the query that are nowhere in the project's code.
    pub unmatched_words: Vec<String>,
    /// Why there are no results.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct SearchResult {
    /// For code outside every definition, the line is the one that matches best.
    #[serde(flatten)]
    pub place: SymbolPlace,
    pub end_line: u32,
    /// Orders the results of one query. It is above 1 when the query is the symbol's name.
    pub score: f64,
    /// The line that declares it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signature: Option<String>,
    /// The line that holds most of the query, unless that is the signature.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub best_match: Option<MatchingLine>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_test: bool,
}

#[derive(Debug, Serialize, Tsify)]
pub struct MatchingLine {
    pub line: u32,
    pub text: String,
}

impl Index {
    /// `read` gives the text of a file. The first search reads them all, and later ones only those of their results.
    pub fn search(
        &self,
        root: &SlashPath,
        typed: &str,
        options: &SearchOptions,
        read: impl Fn(&SlashPath) -> Option<String> + Sync,
    ) -> Result<SearchAnswer, Error> {
        let query = &Query::new(typed);
        if query.concepts.is_empty() && query.identifier.is_empty() {
            let message = format!("the query '{}' has no word to search for", typed.escape_debug());
            return Err(Error::new(ErrorCode::InvalidParameters, message)
                .with_help("Give words or identifiers, such as `refresh token expiry` or `parseConfig`."));
        }
        let corpus = &*self.derived(|| Corpus::new(self, &read));
        let scores = &Scores::new(corpus, query);
        let ranker = Ranker { index: self, corpus, query, scores };
        let files = self.files_holding(root, options.path.unwrap_or_default());
        let is_wanted = |id: SymbolId| {
            let symbol = &self.symbols[id];
            options.kind.is_none_or(|kind| kind == symbol.kind) && (options.include_tests || !symbol.is_test)
        };
        let excerpts = Excerpts { query, rarities: &scores.rarities };
        let ranked = ranker.rank(files.iter().copied(), is_wanted);
        let describe = |found: &Candidate| {
            self.describe(found, &excerpts, &read(&self.file_of(found.chunk.symbol).path).unwrap_or_default())
        };
        let (results, total) = (ranked.par_iter().take(options.limit).map(describe).collect(), ranked.len());
        let message = (total == 0).then(|| match (options.path, ranker.rank(self.files.indices(), |_| true).len()) {
            (Some(path), _) if files.is_empty() => format!("No source file has '{}' in its path.", path.escape_debug()),
            (_, 0) => format!("Nothing matches '{}'. Try other words, or `map` for an overview.", typed.escape_debug()),
            (_, count) => format!("Nothing matches '{}' with these filters; {count} without.", typed.escape_debug()),
        });
        Ok(SearchAnswer { query: typed.to_owned(), results, total, unmatched_words: unmatched(corpus, typed), message })
    }

    /// A path that starts with `./` or is absolute has to be the start of a file's path.
    fn files_holding(&self, root: &SlashPath, typed: &str) -> Vec<FileId> {
        let typed = typed.replace('\\', "/");
        let whole = root.join(&typed);
        let is_anchored = typed == "." || typed.starts_with("./") || SlashPath::new(&typed).is_absolute();
        let start = if whole == *root { Some("") } else { whole.below(root) }.filter(|_| is_anchored);
        let wanted = match start {
            Some(start) if typed.ends_with('/') && !start.is_empty() => format!("/{start}/"),
            Some(start) => format!("/{start}"),
            None => typed,
        };
        let fits = |path: String| if start.is_some() { path.starts_with(&wanted) } else { path.contains(&wanted) };
        self.files.indices().filter(|&id| fits(format!("/{}", self.files[id].path))).collect()
    }

    fn describe(&self, found: &Candidate, excerpts: &Excerpts, text: &str) -> SearchResult {
        let (id, mut place) = (found.chunk.symbol, self.place(found.chunk.symbol));
        let mut best_match = excerpts.best_line(text, found.chunk).map(|(line, text)| MatchingLine { line, text });
        let mut signature = None;
        if self.is_top_level(id) {
            place.line = best_match.as_ref().map_or(place.line, |it| it.line);
        } else {
            signature = excerpts.signature(text, place.line);
            best_match.take_if(|it| it.line == place.line || found.is_named());
        }
        let (symbol, score) = (&self.symbols[id], (f64::from(found.score) * 1e4).round() / 1e4);
        SearchResult { place, end_line: symbol.last_line, score, signature, best_match, is_test: symbol.is_test }
    }
}

fn unmatched(corpus: &Corpus, typed: &str) -> Vec<String> {
    let mut missing: Vec<String> = Vec::new();
    for word in query::leading_words(typed) {
        let joined = terms::parts(word).concat();
        let is_meant = !joined.is_empty() && !english::is_stop_word(&joined);
        let is_repeated = missing.iter().any(|known| known == word);
        if is_meant && !is_repeated && corpus.holders(Term::of(&joined)).is_empty() {
            missing.push(word.to_owned());
        }
    }
    missing
}

impl SearchAnswer {
    pub fn write(&self, page: &mut Page) {
        if let Some(message) = &self.message {
            return page.line(0, message);
        }
        if !self.unmatched_words.is_empty() {
            page.line(0, &format!("No exact match for: {}", self.unmatched_words.join(", ")));
        }
        page.heading("Results", self.results.len(), self.total);
        for result in &self.results {
            let test = if result.is_test { ", test" } else { "" };
            page.line(1, &format!("{} ({}{test})", result.place.text(), result.place.kind.name()));
            match (&result.best_match, &result.signature) {
                (Some(MatchingLine { line, text }), _) => page.line(2, &format!("{line}: {text}")),
                (None, Some(signature)) => page.line(2, signature),
                (None, None) => {}
            }
        }
    }
}
