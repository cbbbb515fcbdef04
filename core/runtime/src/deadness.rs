//! What static analysis proves about a function, once the captures have had their say on its entry points.

use fallow_captures::{CaptureFormat, ObservedFile};
use fallow_findings::{Confidence, Finding};
use fallow_graph::ModuleId;
use fallow_host::SlashPath;
use fallow_syntax::{DeclFlags, Definition, DefinitionId, DefinitionKind, Export, ExportSource};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::functions::{File, Function, Survey};

const UNSEEN_ENTRY: &str = "code that ran without a known entry point leads to it";

#[derive(Clone)]
pub(crate) enum Standing {
    /// With what is unused, such as "nothing imports `a`".
    Unused(String),
    /// It seems unused, with the doubt.
    Unknown(String),
    Used,
}

/// The doubt about a dead-code finding, if there is one.
type Doubt<'a> = Option<&'a str>;

pub(crate) struct Deadness<'a> {
    survey: &'a Survey<'a>,
    files: FxHashMap<&'a SlashPath, Doubt<'a>>,
    exports: FxHashMap<(&'a SlashPath, &'a str), Doubt<'a>>,
    /// By the line and column of the name.
    members: FxHashMap<(&'a SlashPath, u32, u32), Doubt<'a>>,
    /// Files that count as unused and were loaded all the same, by path.
    pub strays: Vec<ModuleId>,
    /// Those, and all that they import.
    led_to_by_strays: FxHashSet<ModuleId>,
}

impl<'a> Deadness<'a> {
    pub fn new(survey: &'a Survey<'a>) -> Self {
        fn doubt<S>(finding: &Finding<S>) -> Doubt<'_> {
            (finding.confidence == Confidence::Low).then(|| finding.confidence_reason.as_deref().unwrap_or_default())
        }
        let (session, found) = (survey.session, survey.facts.dead_code);
        let files: FxHashMap<_, _> = found.unused_files.iter().map(|it| (&it.path, doubt(it))).collect();
        let exports = found.unused_exports.iter().map(|it| ((&it.location.path, it.export_name.as_str()), doubt(it)));
        let members = (found.unused_class_members.iter())
            .map(|it| ((&it.location.path, it.location.line, it.location.col), doubt(it)));

        // V8 lists only what it loaded. Istanbul can list every file.
        let was_loaded = |file: &&ObservedFile| {
            survey.observations.format == CaptureFormat::V8 || file.functions.iter().any(|it| it.calls > Some(0))
        };
        let loaded = survey.observations.files.iter().filter(was_loaded).map(|file| file.module);
        let strays = Vec::from_iter(loaded.filter(|&id| files.contains_key(&session.modules[id].path)));
        let (mut led_to_by_strays, mut pending) = (FxHashSet::from_iter(strays.clone()), strays.clone());
        while let Some(id) = pending.pop() {
            let imported = session.modules[id].links.iter().flat_map(|link| &link.targets);
            pending.extend(imported.filter(|&&target| led_to_by_strays.insert(target)));
        }
        Self { survey, files, exports: exports.collect(), members: members.collect(), strays, led_to_by_strays }
    }

    pub fn of_file(&self, file: &File) -> Standing {
        match self.files.get(&file.module.path) {
            None => Standing::Used,
            Some(Some(doubt)) => Standing::Unknown((*doubt).to_owned()),
            Some(None) if self.led_to_by_strays.contains(&file.id) => Standing::Unknown(UNSEEN_ENTRY.to_owned()),
            Some(None) => Standing::Unused("no entry point leads to its file".to_owned()),
        }
    }

    pub fn of_function(&self, file: &File, function: &Function) -> Standing {
        match (self.of_file(file), function.named.holder.filter(|_| function.named.is_definition)) {
            (Standing::Used, Some(id)) => self.of_definition(file, id),
            (standing, _) => standing,
        }
    }

    fn of_definition(&self, file: &File, id: DefinitionId) -> Standing {
        let definitions = &file.module.facts.outline.definitions;
        let definition = &definitions[id];
        let name = file.module.position(definition.offset);
        match (self.members.get(&(&file.module.path, name.line, name.col)), definition.parent) {
            (Some(&doubt), _) => self.weigh(file, id, doubt, format!("nothing reads the member `{}`", definition.name)),
            // In `const job = schedule(() => {})` the callback is passed on, whoever imports `job`.
            (None, None) if definition.kind == DefinitionKind::Function => self.of_export(file, id),
            (None, Some(class)) if definitions[class].kind == DefinitionKind::Class => {
                match self.of_export(file, class) {
                    Standing::Unused(_) if self.may_register_itself(file, &definitions[class]) => {
                        Standing::Unknown("a decorator or a static initializer may register its class".to_owned())
                    }
                    standing => standing,
                }
            }
            _ => Standing::Used,
        }
    }

    /// A declaration is dead when it is exported, no name of it is imported, and its own file does not use it.
    fn of_export(&self, file: &File, id: DefinitionId) -> Standing {
        let definition = &file.module.facts.outline.definitions[id];
        let exports_it = |export: &&Export| match &export.source {
            ExportSource::Local(Some(name)) => *name == definition.name,
            ExportSource::Local(None) => export.name == definition.name && definition.span.contains(&export.offset),
            _ => false,
        };
        let exports = file.module.facts.module.exports.iter().filter(exports_it);
        let unused = |export: &Export| {
            self.exports.get(&(&file.module.path, export.name.as_str())).copied().filter(|_| !export.used_locally)
        };
        match exports.map(unused).collect::<Option<Vec<Doubt>>>() {
            Some(doubts) if !doubts.is_empty() && definition.parent.is_none() => {
                let cause = format!("neither its own file nor a used one names `{}`", definition.name);
                self.weigh(file, id, doubts.into_iter().flatten().next(), cause)
            }
            _ => Standing::Used,
        }
    }

    /// Dead-code analysis does not count the uses in an unused file, but one that ran is not unused.
    fn weigh(&self, file: &File, id: DefinitionId, doubt: Doubt, cause: String) -> Standing {
        let (session, index) = (self.survey.session, self.survey.facts.index);
        let is_from_stray = |edge: &fallow_navigate::Edge| {
            let user = session.module_at(&index.file_of(edge.from).path);
            user.is_some_and(|user| user != file.id && self.led_to_by_strays.contains(&user))
        };
        let is_named_by_stray = file.symbol(Some(id)).is_some_and(|it| index.incoming(it).iter().any(is_from_stray));
        match doubt.or(is_named_by_stray.then_some(UNSEEN_ENTRY)) {
            Some(doubt) => Standing::Unknown(doubt.to_owned()),
            None => Standing::Unused(cause),
        }
    }

    fn may_register_itself(&self, file: &File, class: &Definition) -> bool {
        let mut inside = file.module.facts.symbols.decls.iter().filter(|decl| class.span.contains(&decl.offset));
        let text = self.survey.session.project.read_text(&file.module.path).unwrap_or_default();
        let [start, end] = [class.span.start, class.span.end].map(|at| file.module.facts.lines.source_offset(at));
        let code = text.get(start as usize..end as usize).unwrap_or_default();
        let hands_itself_out = |after: &str| {
            let statement = after.trim_start().lines().next().unwrap_or_default();
            statement.starts_with('{') || (statement.contains('=') && statement.contains("this"))
        };
        inside.any(|decl| decl.flags.contains(DeclFlags::DECORATED))
            || code.split("static").skip(1).any(hands_itself_out)
    }
}
