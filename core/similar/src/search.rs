//! The search for candidates, and the look-up of one.

use std::cmp::Reverse;

use fallow_dupes::CloneGroup;
use fallow_findings::{Collector, Place, Scope};
use fallow_graph::Session;
use fallow_host::words::{counted, escape, grouped};
use fallow_host::{Error, ErrorCode};
use fallow_syntax::Wanted;

use crate::clones::Clones;
use crate::id::CandidateId;
use crate::pairs::{Comparison, Known, MOST_EXACT_COMPARISONS, MOST_PAIRS_OF_ONE};
use crate::report::*;
use crate::vectors::{Vector, Vectors};
use crate::{Embedder, Function, functions, program};

/// Suits the pinned model.
const DEFAULT_THRESHOLD: f64 = 0.55;
const DEFAULT_MIN_LINES: u32 = 3;
const DEFAULT_TOP: usize = 50;
const MOST_FUNCTIONS: usize = 100_000;

/// A field left as `None` takes its value from the config, or the default.
#[derive(Debug, Clone, Copy, Default)]
pub struct Options {
    pub threshold: Option<f64>,
    pub min_lines: Option<u32>,
    pub top: Option<usize>,
    /// After this time on the host's clock, the functions that have no vector yet are left to the next search.
    pub deadline_ms: Option<f64>,
}

pub struct Search<'a> {
    /// Loaded with [`Self::WANTED`].
    pub session: &'a Session,
    pub scope: &'a Scope,
    pub embedder: &'a dyn Embedder,
    pub options: Options,
}

/// One candidate, found again.
pub struct Reproduced {
    pub generation: SimilarGeneration,
    pub candidate: SimilarCandidate,
    /// Left, then right.
    pub functions: [Function; 2],
    /// Every clone group of the project.
    pub clone_groups: Vec<CloneGroup>,
    /// Those that join the two functions, by their place in `clone_groups`.
    pub shared_groups: Vec<usize>,
}

impl Search<'_> {
    pub const WANTED: Wanted = Wanted { tokens: true, complexity: true, ..Wanted::NOTHING };

    pub fn find(&self, warnings: &mut Vec<String>) -> Result<SimilarCodeReport, Error> {
        let (generation, found) = (self.generation()?, self.clones());
        let (all, mut skips) = functions::gather(self.session, &found.compared, generation.min_lines);
        // Those in scope lead, since each pair needs one. A limit takes the shortest of the others first.
        let mut functions = Vec::from_iter(&all);
        if functions.len() > MOST_FUNCTIONS {
            functions.sort_by_cached_key(|it| (!self.is_in_scope(it), Reverse(it.tokens.len())));
            skips.functions_over_limit = functions.drain(MOST_FUNCTIONS..).count();
        }
        functions.sort_by_cached_key(|it| !self.is_in_scope(it));
        if !functions.first().is_some_and(|first| self.is_in_scope(first)) {
            warnings
                .push("No function in scope is compared; the skips say why. That is not a clean result.".to_owned());
            functions.clear();
        }

        let mut store = Vectors::open(&self.session.project, self.embedder, warnings);
        let cache = store.fill(&functions, self.options.deadline_ms)?;
        store.tidy(&Vec::from_iter(&all));
        warnings.extend(store.warning());
        skips.pending_functions = functions.extract_if(.., |it| store.of(it).is_none()).count();
        let vectors = Vec::from_iter(functions.iter().filter_map(|it| store.of(it)));

        let clones = Clones::new(self.session, &found.groups, &functions);
        let known = |one: usize, other: usize| match (functions[one], functions[other]) {
            (a, b) if a.overlaps(b) => Some(Known::Nested),
            _ if clones.joins(&functions, one, other) => Some(Known::Clone),
            (a, b) => a.kinship.joins(&b.kinship).then_some(Known::Related),
        };
        let subjects = functions.partition_point(|it| self.is_in_scope(it));
        let comparison = Comparison { vectors: &vectors, subjects, threshold: generation.threshold, known: &known };
        let is_exact = comparison.can_be_exact();
        let pairs = comparison.run(is_exact);
        (skips.nested_pairs, skips.clone_pairs, skips.related_pairs) = (pairs.nested, pairs.clones, pairs.related);

        let (top, reasons) = (self.options.top.unwrap_or(DEFAULT_TOP), self.shortfalls(&skips, is_exact));
        let shown = pairs.top(top, |pair| pair.members.map(|at| functions[at].module)).into_iter();
        Ok(SimilarCodeReport {
            generation,
            candidates: shown.map(|pair| self.candidate(pair.members.map(|at| (functions[at], vectors[at])))).collect(),
            candidates_total: pairs.closest.len(),
            completion: SimilarCompletion {
                status: if reasons.is_empty() { SimilarStatus::Complete } else { SimilarStatus::Partial },
                reasons,
                functions_compared: functions.len(),
                functions_cut: vectors.iter().filter(|vector| vector.is_cut).count(),
                limits: SimilarLimits {
                    max_functions: MOST_FUNCTIONS,
                    max_exact_comparisons: MOST_EXACT_COMPARISONS,
                    max_pairs_per_function: MOST_PAIRS_OF_ONE,
                    top,
                },
                skips,
                cache,
            },
        })
    }

    /// Scores the two functions of an id, and no others. It warns if the options would keep them off the list.
    pub fn reproduce(&self, written: &str, warnings: &mut Vec<String>) -> Result<Reproduced, Error> {
        let (generation, found) = (self.generation()?, self.clones());
        let pair = self.functions_of(written, functions::gather(self.session, &found.compared, 0).0)?;
        let both = pair.each_ref();
        let mut store = Vectors::open(&self.session.project, self.embedder, warnings);
        store.fill(&both, None)?;
        let candidate = self.candidate(both.map(|it| (it, store.of(it).expect("there was no deadline"))));
        let clones = Clones::new(self.session, &found.groups, &both);
        let is_short = |it: &Function| it.end_line - it.start_line + 1 < generation.min_lines;
        let obstacles = [
            (candidate.similarity < generation.threshold, "its similarity is below the threshold"),
            (pair.iter().any(is_short), "a function is shorter than min_lines"),
            (!pair.iter().any(|it| self.is_in_scope(it)), "neither function is in scope"),
            (clones.joins(&both, 0, 1), "`fallow dupes` finds it"),
            (pair[0].kinship.joins(&pair[1].kinship), "the two are related by design"),
        ];
        let obstacles = obstacles.into_iter().filter(|&(applies, _)| applies);
        warnings.extend(obstacles.map(|(_, why)| format!("A search with these options leaves the pair out: {why}.")));
        Ok(Reproduced {
            generation,
            candidate: SimilarCandidate { candidate_id: written.to_owned(), ..candidate },
            shared_groups: clones.shared(0, 1).map(|(group, _)| group).collect(),
            functions: pair,
            clone_groups: found.groups,
        })
    }

    fn functions_of(&self, written: &str, mut all: Vec<Function>) -> Result<[Function; 2], Error> {
        let refuse = |code, why: &str| {
            Error::new(code, format!("the candidate `{}` {why}", escape(written)))
                .with_help("Take a current id from `fallow similar-code`, or the tool find_similar_code.")
        };
        let id = CandidateId::parse(written).ok_or_else(|| refuse(ErrorCode::InvalidParameters, "is not an id"))?;
        let stale = |why: &str| Err(refuse(ErrorCode::CandidateNotFound, why));
        if !id.is_of(self.embedder.model()) {
            return stale("was found with another model than the one that is set up");
        }
        match id.functions.map(|part| all.iter().position(|it| it.key.answers_to(part)).map(|at| all.remove(at))) {
            [Some(one), Some(other)] if place(&one) < place(&other) => Ok([one, other]),
            [Some(one), Some(other)] => Ok([other, one]),
            [Some(Function { name, path, start_line, .. }), None]
            | [None, Some(Function { name, path, start_line, .. })] => stale(&format!(
                "is out of date: the function paired with {name} ({path}:{start_line}) has changed or is gone"
            )),
            [None, None] => stale("is out of date: both functions have changed, or are not in this project"),
        }
    }

    fn generation(&self) -> Result<SimilarGeneration, Error> {
        let config = &self.session.project.config.similar_code;
        let threshold = self.options.threshold.or(config.threshold).unwrap_or(DEFAULT_THRESHOLD);
        if !(0.0..=1.0).contains(&threshold) {
            let (code, name) = match self.options.threshold {
                Some(_) => (ErrorCode::InvalidParameters, "the threshold"),
                None => (ErrorCode::InvalidConfig, "similarCode.threshold in the config"),
            };
            return Err(Error::new(code, format!("{name} is {threshold}")).with_help("Give a number from 0 to 1."));
        }
        let min_lines = self.options.min_lines.or(config.min_lines).unwrap_or(DEFAULT_MIN_LINES);
        Ok(SimilarGeneration {
            provider: program::PROVIDER,
            model: self.embedder.model().clone(),
            threshold,
            min_lines,
        })
    }

    fn clones(&self) -> fallow_dupes::Found<'_> {
        fallow_dupes::find(self.session, &Default::default(), &Collector::new(self.session, &[]))
    }

    fn is_in_scope(&self, function: &Function) -> bool {
        let lines = Place { end_line: Some(function.end_line), ..Place::line(&function.path, function.start_line) };
        self.scope.contains_place(&fallow_dupes::RULE, &lines)
    }

    fn candidate(&self, mut pair: [(&Function, &Vector); 2]) -> SimilarCandidate {
        pair.sort_by_key(|(function, _)| place(function));
        let [left, right] = pair.map(|(function, vector)| function.describe(vector.is_cut));
        SimilarCandidate {
            candidate_id: CandidateId::new(pair.map(|(function, _)| function), self.embedder.model()).to_string(),
            similarity: pair[0].1.similarity(pair[1].1),
            verification_status: "unverified",
            left,
            right,
        }
    }

    fn shortfalls(&self, skips: &SimilarSkips, is_exact: bool) -> Vec<String> {
        let unread = self.session.sources().filter(|(_, it)| !it.is_understood() && it.folder.is_none()).count();
        let functions = |count| counted(count, "function");
        let (pending, over) = (skips.pending_functions, skips.functions_over_limit);
        let reasons = [
            (pending > 0, format!("Time ran out with {} to embed. Call again to go on.", functions(pending))),
            (over > 0, format!("The limit left out {}. Ignore some files in similarCode.ignore.", functions(over))),
            (
                !is_exact,
                format!(
                    "There are over {} pairs, so only the likeliest were compared. Narrow the scope to compare all.",
                    grouped(MOST_EXACT_COMPARISONS as usize)
                ),
            ),
            (unread > 0, format!("{} could not be read or parsed; the diagnostics say why.", counted(unread, "file"))),
        ];
        reasons.into_iter().filter_map(|(applies, reason)| applies.then_some(reason)).collect()
    }
}

fn place(function: &Function) -> (fallow_graph::ModuleId, u32) {
    (function.module, function.bytes.start)
}
