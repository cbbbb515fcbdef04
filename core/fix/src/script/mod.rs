//! Removes exports and enum members from one script, and then whatever only they needed.
//!
//! Each pass parses the text that the one before it left, so edits never overlap and each result is known to parse.

mod commonjs;
mod editor;
mod effects;
mod enums;
mod exports;
mod leaks;
mod literals;
mod loads;
mod narrowing;
mod outline;
mod patterns;
mod statements;
mod surroundings;
mod sweep;

use std::collections::BTreeSet;

use fallow_graph::ModuleId;
use fallow_project::editing::line_ending;
use fallow_syntax::{FileFacts, Language, ModuleFacts, Name, Wanted, with_tree};
use oxc_ast::ast::Statement;
use oxc_span::Span;
use rustc_hash::FxHashSet;

use crate::{Hold, Refusal};
use effects::Effects;
use outline::{Names, Outline};
use statements::{Body, source_of};
pub(crate) use surroundings::Survey;
use surroundings::{Need, Surroundings};

#[derive(Clone, Copy)]
pub(crate) enum Removal<'n> {
    Export(&'n str),
    Member { parent: &'n str, name: &'n str },
}

/// One parse of the script, with an editor on it.
struct Pass<'s, 'a> {
    body: Body<'s, 'a>,
    effects: Effects<'s, 'a>,
    outline: Outline<'s>,
    surroundings: &'s Surroundings<'s>,
}

/// The script as we found it.
struct Original {
    /// Private code that nothing needed, which is not ours to delete.
    unneeded: FxHashSet<String>,
    read: FxHashSet<String>,
    /// The variables that the compiler does not narrow.
    open: FxHashSet<String>,
    is_module: bool,
    directives: usize,
}

struct Job<'s> {
    surroundings: Surroundings<'s>,
    text: &'s str,
}

/// The new text, and for each removal that was left out, why.
pub(crate) fn prune(
    survey: &Survey,
    module: ModuleId,
    text: &str,
    removals: &[Removal],
) -> (String, Vec<Option<Refusal>>) {
    let job = Job { surroundings: Surroundings::new(survey, module), text };
    let Ok((_, original)) = job.pass(text, Original::of) else {
        return (
            text.to_owned(),
            vec![Some((Hold::Unsupported, "the file has a syntax error".into())); removals.len()],
        );
    };
    // A batch that fails is halved, until each removal at fault stands alone.
    let (mut result, mut accepted, mut refusals) = (text.to_owned(), Vec::new(), Vec::new());
    let mut batches = vec![removals];
    while let Some(batch) = batches.pop() {
        let trial = [&accepted[..], batch].concat();
        match job.attempt(&original, &trial) {
            Ok(text) => {
                (result, accepted) = (text, trial);
                refusals.resize(refusals.len() + batch.len(), None);
            }
            Err(refusal) if batch.len() == 1 => refusals.push(Some(refusal)),
            Err(_) => batches.extend([&batch[batch.len() / 2..], &batch[..batch.len() / 2]]),
        }
    }
    (result, refusals)
}

/// The top-level names of a file without imports or exports, which TypeScript shows to all others.
pub(crate) fn global_names(text: &str, language: Language) -> Vec<Name> {
    let names = with_tree(text, language, |semantic| {
        let (scoping, body) = (semantic.scoping(), &semantic.nodes().program().body);
        let symbols = scoping.iter_bindings_in(scoping.root_scope_id());
        let is_script = !body.iter().any(Statement::is_module_declaration);
        symbols.filter(|_| is_script).map(|symbol| Name::from(scoping.symbol_name(symbol))).collect::<BTreeSet<_>>()
    });
    names.into_iter().flatten().collect()
}

impl Original {
    fn of(pass: &mut Pass) -> Self {
        let nothing = FxHashSet::default();
        let needed = pass.outline.needed(&nothing);
        Self {
            unneeded: pass.outline.declared_names().filter(|name| !needed.contains(name)).map(str::to_owned).collect(),
            read: pass.outline.read_names().into_iter().map(str::to_owned).collect(),
            open: narrowing::variables(pass)
                .into_iter()
                .filter(|(_, is_open)| *is_open)
                .map(|(name, _)| name.to_owned())
                .collect(),
            is_module: pass.is_module(),
            directives: pass.body.semantic.nodes().program().directives.len(),
        }
    }
}

impl Pass<'_, '_> {
    fn is_module(&self) -> bool {
        self.body.statements.iter().any(Statement::is_module_declaration)
    }

    /// The compiler drops an import whose remaining names are all types, and with it the loading of the module.
    fn keep_loading(&mut self, facts: &ModuleFacts) {
        let imports = facts.imports.iter_enumerated().filter(|(id, _)| self.surroundings.runs(facts, *id));
        let mut loaded: Names = imports.map(|(_, import)| import.specifier.as_str()).collect();
        for (index, statement) in self.body.statements.iter().enumerate() {
            let Some((source, false)) = source_of(statement) else { continue };
            if loaded.insert(&source.value) && self.surroundings.need_for(&source.value, false) == Some(Need::Runs) {
                let extent = self.body.extent(index);
                let bare = format!("import {}", self.body.editor.slice(Span::new(source.span.start, extent.end)));
                self.body.editor.add_line_after(extent, &bare);
            }
        }
    }
}

impl Job<'_> {
    fn pass<T>(&self, text: &str, edit: impl FnOnce(&mut Pass) -> T) -> Result<(String, T), Refusal> {
        let surroundings = &self.surroundings;
        let outcome = with_tree(text, surroundings.module.language, |semantic| {
            let effects = Effects::new(semantic, surroundings);
            let mut outline = Outline::new(semantic, &effects, &surroundings.jsx_factories);
            if !surroundings.module.language.is_script() {
                outline.pin_markup(text, semantic.source_text());
            }
            let mut pass = Pass { body: Body::new(text, semantic), effects, outline, surroundings };
            let answer = edit(&mut pass);
            (pass.body.finish(), answer)
        });
        outcome.ok_or_else(|| (Hold::Unsupported, "the file would no longer parse".into()))
    }

    fn facts(&self, text: &str) -> ModuleFacts {
        FileFacts::extract(text, self.surroundings.module.language, Wanted { modules: true, ..Wanted::default() })
            .module
    }

    fn attempt(&self, original: &Original, removals: &[Removal]) -> Result<String, Refusal> {
        let (mut dead, mut members) = (Names::default(), Vec::new());
        for removal in removals {
            match *removal {
                Removal::Export(name) => _ = dead.insert(name),
                Removal::Member { parent, name } => members.push((parent, name)),
            }
        }
        let (text, outcome) = self.pass(self.text, |pass| enums::remove_members(pass, &members))?;
        outcome?;
        let (mut text, ()) = self.pass(&text, |pass| exports::unexport(pass, &dead))?;
        loop {
            let (swept, ()) = self.pass(&text, |pass| sweep::sweep(pass, &original.unneeded))?;
            if std::mem::replace(&mut text, swept) == text {
                break;
            }
        }
        let facts = self.facts(&text);
        let (mut text, is_module) = self.pass(&text, |pass| {
            pass.keep_loading(&facts);
            if self.surroundings.forbids_unused_locals() {
                sweep::read_leftovers(pass, &original.read);
            }
            pass.is_module()
        })?;
        // Without an import or export, its names would become global and it could no longer be imported.
        if original.is_module && !is_module && self.surroundings.module.language.is_script() {
            let newline = line_ending(self.text);
            let gap = if text.trim().is_empty() { String::new() } else { newline.repeat(2) };
            text = format!("{}{gap}export {{}};{newline}", text.trim_end());
        }
        self.pass(&text, |pass| self.verify(pass, original, &facts, &dead))?.1?;
        Ok(text)
    }

    fn verify(&self, pass: &Pass, original: &Original, after: &ModuleFacts, dead: &Names) -> Result<(), Refusal> {
        let before = &self.surroundings.module.facts.module;
        let exported: Names = after.exports.iter().map(|export| export.name.as_str()).collect();
        let is_exported = |name: &str| exported.contains(name);
        let refuse = |hold, reason: &str| Err((hold, reason.to_owned()));
        if before.exports.iter().any(|export| is_exported(&export.name) == dead.contains(export.name.as_str())) {
            return refuse(Hold::SharedDeclaration, "it cannot be parted from the code that it is declared in");
        }
        let is_unbound = |name| before.globals.binary_search(name).is_err();
        if let Some(name) = after.globals.iter().find(|name| is_unbound(name)) {
            return refuse(Hold::Unsupported, &format!("the file would still read `{name}`"));
        }
        if pass.body.semantic.nodes().program().directives.len() != original.directives {
            return refuse(Hold::Unsupported, "the string after it would become a directive");
        }
        let mut variables = narrowing::variables(pass).into_iter();
        if let Some((name, _)) = variables.find(|(name, is_open)| !is_open && original.open.contains(*name)) {
            return refuse(Hold::NarrowedType, &format!("without it the compiler would narrow the type of `{name}`"));
        }
        let locals = |is_dead| {
            let exports = before.exports.iter().filter(move |export| dead.contains(export.name.as_str()) == is_dead);
            exports.filter_map(|export| export.local_name())
        };
        let public: Names = locals(false).collect();
        let private: Vec<&str> = locals(true).filter(|name| !public.contains(name)).collect();
        if self.surroundings.emits_declarations() && leaks::may_leak(pass, &private) {
            return refuse(
                Hold::DeclarationEmit,
                "an export's inferred type may hold it, and declaration files must name it",
            );
        }
        Ok(())
    }
}
