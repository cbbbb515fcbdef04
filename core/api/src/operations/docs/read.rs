//! Questions about the docs as they stand: `docs_for_symbol`, `audit_docs`, `read_section` and `rank_sections`.

use fallow_docs::{
    BrokenLine, DependentSection, Dependents, DocsCounts, SectionPlace, Standing, State, UndocumentedExport,
};
use fallow_host::Error;
use fallow_host::words::counted;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::check::{PageParams, gate, more};
use super::{DocsOutput, DocsParams, docs_tool, site};
use crate::params::invalid;
use crate::values::Names;
use crate::{Advice, Context, Operation, ReportFooter};

pub struct DocsForSymbol;
pub struct AuditDocs;
pub struct ReadSection;
pub struct RankSections;

#[derive(clap::Args, Deserialize, JsonSchema, Tsify)]
pub struct DocsForSymbolRequest {
    /// A name, Class.method, an option such as server.port, FILE:NAME or a symbol id.
    pub symbol: String,
    #[command(flatten)]
    #[serde(flatten)]
    pub page: PageParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub docs: DocsParams,
}

#[derive(Default, clap::Args, Deserialize, JsonSchema, Tsify)]
#[serde(default)]
pub struct AuditDocsRequest {
    #[command(flatten)]
    #[serde(flatten)]
    pub page: PageParams,
    #[command(flatten)]
    #[serde(flatten)]
    pub docs: DocsParams,
}

#[derive(clap::Args, Deserialize, JsonSchema, Tsify)]
pub struct ReadSectionRequest {
    /// owner/repo:path#anchor; the repository may be left out.
    pub section_id: String,
    #[command(flatten)]
    #[serde(flatten)]
    pub docs: DocsParams,
}

#[derive(clap::Args, Deserialize, JsonSchema, Tsify)]
pub struct RankSectionsRequest {
    /// The sections to order.
    #[arg(value_name = "SECTION_ID", required = true)]
    #[serde(deserialize_with = "Names::list")]
    pub section_ids: Vec<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub docs: DocsParams,
}

#[derive(Serialize, Tsify)]
pub struct SymbolDocs {
    /// The ids of all that the name can mean.
    pub symbols: Vec<String>,
    pub total: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_offset: Option<usize>,
    /// The nearest first.
    pub sections: Vec<DependentSection>,
    /// The lines of all those sections that do not fit the code.
    pub already_stale: Vec<BrokenLine>,
}

#[derive(Serialize, Tsify)]
pub struct DocsStanding {
    pub repo: String,
    #[serde(flatten)]
    pub counts: DocsCounts,
    /// Every example line that does not fit the code.
    pub stale: Vec<BrokenLine>,
    /// One page of the exports that no docs name.
    pub undocumented: Vec<UndocumentedExport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_offset: Option<usize>,
}

#[derive(Serialize, Tsify)]
pub struct SectionText {
    #[serde(flatten)]
    pub place: SectionPlace,
    /// With its heading, up to the next heading of any level.
    pub markdown: String,
    pub examples: Vec<SectionExample>,
}

#[derive(Serialize, Tsify)]
pub struct SectionExample {
    pub example_id: String,
    pub language: String,
    pub line: u32,
    pub code: String,
    /// It is not meant to fit today's code, and is not checked.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub quiet: bool,
}

#[derive(Serialize, Tsify)]
pub struct RankedSections {
    pub sections: Vec<RankedSection>,
}

#[derive(Serialize, Tsify)]
pub struct RankedSection {
    #[serde(flatten)]
    pub place: SectionPlace,
    /// The PageRank of its page among those of its repository.
    pub rank: f64,
}

#[tsify::declare]
pub type DocsForSymbolOutput = DocsOutput<SymbolDocs>;
#[tsify::declare]
pub type AuditDocsOutput = DocsOutput<DocsStanding>;
#[tsify::declare]
pub type ReadSectionOutput = DocsOutput<SectionText>;
#[tsify::declare]
pub type RankSectionsOutput = DocsOutput<RankedSections>;

impl Operation for DocsForSymbol {
    const TOOL: &str = "docs_for_symbol";
    const COMMAND: &str = "docs for";
    const ALIASES: &[&str] = &["for-symbol"];
    const SUMMARY: &str = "List the doc sections and examples that depend on a symbol, before you change it";
    docs_tool!(DocsForSymbolRequest => DocsForSymbolOutput);

    fn run(context: &Context, request: &DocsForSymbolRequest) -> Result<DocsForSymbolOutput, Error> {
        let site = request.docs.site(context, Some(&request.symbol))?;
        site.with_graph(|graph, footer| {
            let targets = graph.find(&request.symbol)?;
            let found = Dependents::of(graph, &targets)?;
            let name = if let [only] = &targets[..] { only.name(graph.index) } else { request.symbol.clone() };
            let (sections, next_offset) = request.page.of(&found.sections, context);
            let (summary, sections) = (found.summary(&name) + &more(next_offset, context), sections.to_vec());
            let Dependents { symbols, already_stale, sections: all } = found;
            Ok(site.output(
                Self::TOOL,
                summary,
                SymbolDocs { symbols, total: all.len(), next_offset, sections, already_stale },
                footer,
            ))
        })
    }
}

impl Operation for AuditDocs {
    const TOOL: &str = "audit_docs";
    const COMMAND: &str = "docs audit";
    const SUMMARY: &str = "Score the docs: example lines that no longer fit the code, and exports that no page names";
    const GUIDE: &[Advice] = &[(
        "stale",
        "A line is listed only when the whole of the module, class or options type is known, so an empty list is no \
         proof that the examples run. `run_example` tries one.",
    )];
    docs_tool!(AuditDocsRequest => AuditDocsOutput);

    fn run(context: &Context, request: &AuditDocsRequest) -> Result<AuditDocsOutput, Error> {
        let site = request.docs.site(context, None)?;
        site.analyze(|run, library| {
            let others = run.other_sources(run.session);
            let standing = Standing::of(library, &run.stage("examples", || State::new(run.session, &others, library)));
            let (undocumented, next_offset) = request.page.of(&standing.undocumented, context);
            let (summary, undocumented) = (standing.summary(), undocumented.to_vec());
            let mut footer = site::footer(run, library, &others.gaps);
            footer.gate_outcomes.extend(gate(standing.stale.len(), "out of date", context));
            let Standing { counts, stale, .. } = standing;
            let answer = DocsStanding { repo: site.code.repo.clone(), counts, stale, undocumented, next_offset };
            Ok(site.output(Self::TOOL, summary, answer, footer))
        })
    }
}

impl Operation for ReadSection {
    const TOOL: &str = "read_section";
    const COMMAND: &str = "docs read";
    const ALIASES: &[&str] = &["read-section"];
    const SUMMARY: &str = "Show the Markdown of a doc section, with the ids of its examples";
    docs_tool!(ReadSectionRequest => ReadSectionOutput);

    fn run(context: &Context, request: &ReadSectionRequest) -> Result<ReadSectionOutput, Error> {
        let site = request.docs.site(context, Some(&request.section_id))?;
        site.read(|library| {
            let at = library.find_section(&request.section_id)?;
            let describe = |at| {
                let example = library.example(at);
                let (language, code) = (example.language.clone(), example.code.clone());
                SectionExample {
                    example_id: library.example_id(at),
                    language,
                    line: example.line,
                    code,
                    quiet: example.is_quiet,
                }
            };
            let (place, examples) = (library.place(at), Vec::from_iter(library.examples_in(at).map(describe)));
            let summary = format!(
                "{}, lines {} to {}, with {}.",
                place.section_id,
                place.line,
                place.end_line,
                counted(examples.len(), "example")
            );
            let answer = SectionText { place, markdown: library.text_of(at).replace("\r\n", "\n"), examples };
            Ok(site.output(Self::TOOL, summary, answer, ReportFooter::default()))
        })
    }
}

impl Operation for RankSections {
    const TOOL: &str = "rank_sections";
    const COMMAND: &str = "docs rank";
    const ALIASES: &[&str] = &["rank-sections"];
    const SUMMARY: &str = "Order doc sections by how central their pages are, going by the links between pages";
    docs_tool!(RankSectionsRequest => RankSectionsOutput);

    fn run(context: &Context, request: &RankSectionsRequest) -> Result<RankSectionsOutput, Error> {
        let first = request.section_ids.first().ok_or_else(|| invalid("`section_ids` is empty".to_owned()))?;
        let site = request.docs.site(context, Some(first))?;
        site.read(|library| {
            let ranks = library.ranks();
            let rank = |id: &String| {
                let at = library.find_section(id)?;
                Ok(RankedSection { place: library.place(at), rank: (ranks[at.page] * 1e6).round() / 1e6 })
            };
            let mut sections = request.section_ids.iter().map(rank).collect::<Result<Vec<_>, Error>>()?;
            sections.sort_by(|a, b| b.rank.total_cmp(&a.rank));
            let summary = format!(
                "Of {}, the most central is {}.",
                counted(sections.len(), "section"),
                sections[0].place.section_id
            );
            Ok(site.output(Self::TOOL, summary, RankedSections { sections }, ReportFooter::default()))
        })
    }
}
