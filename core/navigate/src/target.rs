//! From what someone typed to the file or symbol that they mean.

use fallow_host::{Error, ErrorCode, SlashPath};

use crate::{FileId, Index, SymbolId, SymbolKind};

const MOST_CANDIDATES: usize = 12;
const MOST_SUGGESTIONS: usize = 5;
const LEAST_LIKENESS: f64 = 0.7;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Target {
    File(FileId),
    Symbol(SymbolId),
}

impl Index {
    /// The one thing that `typed` names. Several are an error that lists them.
    pub fn find_target(&self, root: &SlashPath, typed: &str) -> Result<Target, Error> {
        match self.find_targets(root, typed)?[..] {
            [only] => Ok(only),
            ref several => {
                let mut listed: Vec<String> = several.iter().take(MOST_CANDIDATES).map(|it| self.spell(*it)).collect();
                listed.extend((several.len() > MOST_CANDIDATES).then(|| "…".to_owned()));
                let message = format!("'{}' is ambiguous: it fits {} targets", typed.escape_debug(), several.len());
                Err(Error::new(ErrorCode::AmbiguousTarget, message)
                    .with_help(format!("Name one: {}", listed.join(", "))))
            }
        }
    }

    /// All that `typed` can mean, the most used first; never none. It is a path or its end, `FILE:LINE`,
    /// `FILE:SYMBOL`, `Owner.member`, `Owner::member` or a name.
    pub fn find_targets(&self, root: &SlashPath, typed: &str) -> Result<Vec<Target>, Error> {
        let typed = typed.trim().trim_end_matches("()");
        let files = self.files_named(root, typed);
        if !files.is_empty() {
            return Ok(files.into_iter().map(Target::File).collect());
        }
        let splits =
            typed.match_indices([':', '#']).map(|(at, _)| (self.files_named(root, &typed[..at]), &typed[at + 1..]));
        let (files, name) = splits.into_iter().find(|(files, _)| !files.is_empty()).unwrap_or((Vec::new(), typed));
        let line = name.split(':').next().and_then(|line| line.parse::<u32>().ok()).filter(|_| !files.is_empty());
        let mut symbols = match line {
            Some(line) => self.symbols_on(&files, line, name.rsplit(':').next().unwrap_or(name), typed)?,
            None => self.symbols_named(name.trim_start_matches(':'), &files),
        };
        if symbols.is_empty() && files.is_empty() {
            symbols = self.modules_named(typed);
        }
        if symbols.is_empty() {
            return Err(self.unknown(typed, name, &files));
        }
        symbols.sort_by_key(|&it| (self.symbols[it].is_test, std::cmp::Reverse(self.incoming(it).len())));
        let target = |it| if self.is_top_level(it) { Target::File(self.symbols[it].file) } else { Target::Symbol(it) };
        Ok(symbols.into_iter().map(target).collect())
    }

    /// A spelling that names only this target.
    pub fn spell(&self, target: Target) -> String {
        match target {
            Target::File(file) => self.files[file].path.to_string(),
            Target::Symbol(symbol) => format!("{}:{}", self.file_of(symbol).path, self.symbols[symbol].line),
        }
    }

    fn files_named(&self, root: &SlashPath, typed: &str) -> Vec<FileId> {
        let path = root.join(typed).relative_to(root);
        if let Some(file) = self.file_at(&path) {
            return vec![file];
        }
        let ending = format!("/{path}");
        self.files.iter_enumerated().filter(|(_, file)| file.path.ends_with(&ending)).map(|(id, _)| id).collect()
    }

    /// `name` chooses among several on one line.
    fn symbols_on(&self, files: &[FileId], line: u32, name: &str, typed: &str) -> Result<Vec<SymbolId>, Error> {
        let long_enough = files.iter().filter(|file| (1..=self.files[**file].line_count).contains(&line));
        let named = |file| {
            self.named(name).iter().copied().find(|&it| (self.symbols[it].file, self.symbols[it].line) == (file, line))
        };
        let symbols: Vec<SymbolId> =
            long_enough.map(|&file| named(file).unwrap_or_else(|| self.symbol_on(file, line))).collect();
        if symbols.is_empty() {
            let file = &self.files[files[0]];
            return Err(not_found(typed).with_help(format!("{} has lines 1 to {}.", file.path, file.line_count)));
        }
        Ok(symbols)
    }

    /// In `files`, unless that is empty.
    fn symbols_named(&self, written: &str, files: &[FileId]) -> Vec<SymbolId> {
        let (written, is_macro) = written.strip_suffix('!').map_or((written, false), |name| (name, true));
        let (name, owners) = split(written);
        let is_here = |file: FileId| files.is_empty() || files.contains(&file);
        let called = |name: &str| {
            let fits = |it: &SymbolId| !is_macro || self.symbols[*it].kind == SymbolKind::Macro;
            Vec::from_iter(self.named(name).iter().copied().filter(|it| is_here(self.symbols[*it].file) && fits(it)))
        };
        let owned = |all: &[SymbolId], owners: &[&str]| {
            Vec::from_iter(all.iter().copied().filter(|&it| self.is_owned_by(it, owners)))
        };
        // `Cart#add` is a way to write `Cart.add`, and `Cart.#add` is private.
        let is_private = written.strip_suffix(name).and_then(|it| it.strip_suffix('#'));
        let is_private = is_private.is_some_and(|before| before.is_empty() || before.ends_with(['.', ':', '#']));
        let (all, private) = (if is_private { Vec::new() } else { called(name) }, called(&format!("#{name}")));
        let mut found = owned(&all, &owners);
        if let ([], [owner, ..]) = (&found[..], &owners[..]) {
            let inherits = |it: SymbolId| self.named(owner).iter().any(|&heir| self.inherits(heir, it));
            found = all.iter().copied().filter(|&it| inherits(it)).collect();
        }
        // What a file exports under the name beats a member or a local function that has it.
        if found.is_empty() || (owners.is_empty() && found.iter().all(|it| self.symbols[*it].parent.is_some())) {
            let mut exported = Vec::from_iter(self.aliased(written).iter().filter(|it| is_here(it.0)).map(|it| it.1));
            exported.sort_unstable();
            exported.dedup();
            found = if exported.is_empty() { found } else { exported };
        }
        if found.is_empty() {
            found = owned(&private, &owners);
        }
        // A Rust path may begin with the name of its crate, which need not be that of a folder.
        if let ([], [inner @ .., outermost]) = (&found[..], &owners[..])
            && written.contains("::")
            && !outermost.starts_with(char::is_uppercase)
            && self.named(outermost).is_empty()
        {
            found = owned(&all, inner);
            found.retain(|&it| self.file_of(it).language == "rust" && self.lineage(it).count() <= inner.len() + 1);
        }
        // Tests and the insides of functions reuse names freely, and a member is not what a bare name means.
        self.prefer(&mut found, |it| !self.symbols[it].is_test);
        self.prefer(&mut found, |it| self.lineage(it).count() == owners.len() + 1);
        self.prefer(&mut found, |it| !self.is_shadowed_type(it));
        found
    }

    /// The top levels of the files that a module path such as `shop.core` or `store::disk` names.
    fn modules_named(&self, written: &str) -> Vec<SymbolId> {
        let ending = format!("/{}", written.trim_start_matches("crate::").replace("::", "/").replace('.', "/"));
        let is_named = |file: &&crate::index::File| {
            let path = format!("/{}", file.path);
            let module = path.strip_suffix(".py").or(path.strip_suffix(".rs")).unwrap_or_default();
            module.strip_suffix("/__init__").or(module.strip_suffix("/mod")).unwrap_or(module).ends_with(&ending)
        };
        self.files.iter().filter(is_named).map(|file| file.top).collect()
    }

    fn prefer(&self, symbols: &mut Vec<SymbolId>, is_better: impl Fn(SymbolId) -> bool) {
        if symbols.iter().any(|&it| is_better(it)) {
            symbols.retain(|&it| is_better(it));
        }
    }

    /// `owners` go outwards. Those beyond the symbol's own may name its file or folders, as a module path does.
    fn is_owned_by(&self, symbol: SymbolId, owners: &[&str]) -> bool {
        let path = &self.file_of(symbol).path;
        let mut places = path.rsplit('/').map(|name| name.split('.').next().unwrap_or(name));
        let mut outer = self.lineage(symbol).skip(1).map(|it| &self.symbols[it]);
        // The keys between an object and a method deep inside it may be left out.
        owners.iter().all(|owner| match outer.find(|it| it.name == *owner || it.kind != SymbolKind::Property) {
            Some(outer) => outer.name == *owner,
            None => *owner == "crate" || places.any(|place| place.replace('-', "_") == *owner),
        })
    }

    fn inherits(&self, heir: SymbolId, member: SymbolId) -> bool {
        let (mut bases, mut next) = (vec![heir], 0);
        while let Some(&base) = bases.get(next) {
            let new: Vec<_> = self.symbols[base].supertypes.iter().filter(|it| !bases.contains(it)).collect();
            bases.extend(new);
            next += 1;
        }
        self.symbols[member].parent.is_some_and(|owner| bases.contains(&owner))
    }

    /// A type or namespace beside a value of its name is one thing to a reader.
    fn is_shadowed_type(&self, symbol: SymbolId) -> bool {
        let is_type = |it: SymbolId| {
            matches!(self.symbols[it].kind, SymbolKind::Type | SymbolKind::Interface | SymbolKind::Module)
        };
        let own = &self.symbols[symbol];
        is_type(symbol) && self.named(&own.name).iter().any(|&it| self.symbols[it].file == own.file && !is_type(it))
    }

    fn unknown(&self, typed: &str, name: &str, files: &[FileId]) -> Error {
        let looks_like_path = files.is_empty() && (typed.contains('/') || self.has_extension_of(typed));
        let (wanted, choices): (&str, Vec<(&str, Target)>) = if looks_like_path {
            let name = typed.split(':').next().and_then(|path| path.rsplit(['/', '\\']).next()).unwrap_or(typed);
            (name, self.files.iter_enumerated().map(|(id, it)| (it.path.file_name(), Target::File(id))).collect())
        } else {
            let symbols = self.files.iter().flat_map(|file| file.symbols());
            let last = name.rsplit(['.', ':', '#']).next().unwrap_or(name);
            (last, symbols.map(|id| (self.symbols[id].name.as_str(), Target::Symbol(id))).collect())
        };
        let (wanted, (_, owners)) = (wanted.to_lowercase(), split(name));
        let score = |(name, target): (&str, Target)| {
            let name = name.trim_start_matches('#').to_lowercase();
            let is_comparable = name.len().abs_diff(wanted.len()) <= wanted.len() / 2;
            let likeness = if is_comparable { strsim::normalized_damerau_levenshtein(&wanted, &name) } else { 0.0 };
            let holds = wanted.len() > 3 && name.contains(&wanted);
            let is_here = matches!(target, Target::Symbol(id) if files.contains(&self.symbols[id].file));
            // Among the members of the owner that was named, little likeness is enough.
            let is_owned = matches!(target, Target::Symbol(id) if !owners.is_empty() && self.is_owned_by(id, &owners));
            let holds = holds || (is_owned && name.starts_with(&wanted));
            let nearness = if is_owned { 0.2 } else { 0.0 } + if is_here { 0.1 } else { 0.0 };
            (likeness.max(if holds { LEAST_LIKENESS } else { 0.0 }) + nearness, target)
        };
        let mut near: Vec<_> = choices.into_iter().map(score).filter(|(score, _)| *score >= LEAST_LIKENESS).collect();
        near.sort_by(|a, b| b.0.total_cmp(&a.0));
        let describe = |&(_, target): &(f64, Target)| match target {
            Target::Symbol(id) => format!("{} ({})", self.qualified_name(id), self.spell(target)),
            Target::File(_) => self.spell(target),
        };
        not_found(typed).with_help(match Vec::from_iter(near.iter().take(MOST_SUGGESTIONS).map(describe))[..] {
            [] => "Use `search` to find it by words, or `map` for an overview.".to_owned(),
            ref near => format!("Did you mean {}?", near.join(", ")),
        })
    }

    fn has_extension_of(&self, typed: &str) -> bool {
        let path = SlashPath::new(typed.split(':').next().unwrap_or(typed));
        self.files.iter().any(|file| file.path.extension() == path.extension())
    }
}

/// The last name, and its owners going outwards.
fn split(written: &str) -> (&str, Vec<&str>) {
    let mut names = written.rsplit(['.', ':', '#']).filter(|name| !name.is_empty() && *name != "prototype");
    (names.next().unwrap_or_default(), names.collect())
}

fn not_found(typed: &str) -> Error {
    Error::new(ErrorCode::TraceTargetNotFound, format!("no file or symbol is named '{}'", typed.escape_debug()))
}
