//! Expressions that load a module: `import()`, `require` and its relatives, globs, URLs and test mocks.

use oxc_ast::AstKind;
use oxc_ast::ast::*;
use oxc_semantic::NodeId;
use oxc_span::GetSpan;

use super::Extractor;
use super::facts::{Import, ImportKind, Reach, Timing, Use, UsePath};

/// How far a specifier is followed through constants and nested expressions.
const MAX_HOPS: u8 = 6;

impl Extractor<'_, '_> {
    pub(super) fn read_call(&mut self, id: NodeId, call: &CallExpression) {
        let Some(argument) = call.arguments.first().and_then(Argument::as_expression) else { return };
        match call.callee.get_inner_expression() {
            callee if self.is_require(callee) && self.forwarded.contains(&id) => {
                // Unlike `export *`, this forwards a default export too.
                self.load(
                    id,
                    argument,
                    ImportKind::Star,
                    vec![Use { path: UsePath::from(["default".into()]), reach: Reach::Name }],
                );
            }
            callee if self.is_require(callee) => {
                let mut uses = Vec::new();
                self.follow_value(id, UsePath::new(), &mut uses);
                self.load(id, argument, ImportKind::Require, uses);
            }
            Expression::StaticMemberExpression(member) => self.read_method_call(id, call, member, argument),
            _ => {}
        }
        // A file that puts its own path into options asks to be loaded from there.
        if call.callee_name() == Some("fileURLToPath")
            && matches!(argument, Expression::StaticMemberExpression(member) if is_meta_property(member, "url"))
            && matches!(self.semantic.nodes().parent_kind(id), AstKind::ObjectProperty(_))
        {
            self.facts.exports.iter_mut().for_each(|export| export.pinned = true);
        }
        self.read_command(call);
        self.read_path_call(call);
    }

    #[inline(never)]
    fn read_method_call(
        &mut self,
        id: NodeId,
        call: &CallExpression,
        member: &StaticMemberExpression,
        argument: &Expression,
    ) {
        let object = member.object.get_inner_expression();
        let is_meta = matches!(object, Expression::ImportMeta(_));
        let is_test_runner = || object.is_specific_id("jest") || object.is_specific_id("vi");
        let everything = || vec![Use { path: UsePath::new(), reach: Reach::Whole }];
        match member.property.name.as_str() {
            "resolve" if is_meta || self.is_require(object) => {
                self.load(id, argument, ImportKind::Resolve, everything())
            }
            "glob" | "globEager" if is_meta || object.is_specific_id("Astro") => self.read_glob(call, argument),
            "context" if self.is_require(object) => self.read_context(call, argument),
            "mock" | "doMock" | "unstable_mockModule" if is_test_runner() => {
                self.load(id, argument, ImportKind::Mock, Vec::new());
            }
            "requireActual" | "requireMock" | "importActual" | "importMock" if is_test_runner() => {
                let mut uses = Vec::new();
                self.follow_mocked_original(id, member.property.name.starts_with("import"), &mut uses);
                self.load(id, argument, ImportKind::Dynamic, uses);
            }
            _ => {}
        }
    }

    fn follow_mocked_original(&self, id: NodeId, is_promise: bool, uses: &mut Vec<Use>) {
        if is_promise { self.follow_promise(id, uses) } else { self.follow_value(id, UsePath::new(), uses) }
    }

    /// `require` itself, or what `createRequire` returned under any name.
    pub(super) fn is_require(&self, callee: &Expression) -> bool {
        let makes_require = |value: &Expression| matches!(value, Expression::CallExpression(call) if call.callee_name() == Some("createRequire"));
        match callee {
            Expression::Identifier(name) if name.name == "require" && self.symbol_of(name).is_none() => true,
            Expression::Identifier(name) if self.mentions_create_require => {
                self.constant_value(name).is_some_and(makes_require)
            }
            _ => makes_require(callee),
        }
    }

    #[inline(never)]
    pub(super) fn read_dynamic_import(&mut self, id: NodeId, import: &ImportExpression) {
        let is_mocked = matches!(self.semantic.nodes().parent_kind(id), AstKind::CallExpression(call)
            if call.callee.is_specific_member_access("vi", "mock") || call.callee.is_specific_member_access("vi", "doMock"));
        let mut uses = Vec::new();
        if !is_mocked {
            self.follow_promise(id, &mut uses);
        }
        self.load(id, &import.source, if is_mocked { ImportKind::Mock } else { ImportKind::Dynamic }, uses);
    }

    #[inline(never)]
    pub(super) fn read_import_type(&mut self, id: NodeId, import: &TSImportType) {
        let mut path = UsePath::new();
        let mut qualifier = import.qualifier.as_ref();
        while let Some(name) = qualifier {
            let (right, left) = match name {
                TSImportTypeQualifier::Identifier(first) => (&first.name, None),
                TSImportTypeQualifier::QualifiedName(pair) => (&pair.right.name, Some(&pair.left)),
            };
            path.insert(0, right.as_str().into());
            qualifier = left;
        }
        let mut uses = Vec::new();
        self.follow_value(id, path, &mut uses);
        let written = Import::new(&import.source.value, ImportKind::Static, import.span.start);
        let import = self.facts.imports.push(Import {
            specifier_offset: import.source.span.start,
            timing: Timing::Never,
            uses,
            ..written
        });
        self.origins.loads.insert(id, import);
    }

    fn load(&mut self, id: NodeId, specifier: &Expression, kind: ImportKind, uses: Vec<Use>) {
        let nodes = self.semantic.nodes();
        let offset = nodes.kind(id).span().start;
        let (mut is_lazy, mut is_guarded) = (!matches!(kind, ImportKind::Require | ImportKind::Star), false);
        for ancestor in nodes.ancestor_kinds(id).take(64) {
            is_lazy |= ancestor.is_function_like();
            is_guarded |= match ancestor {
                AstKind::TryStatement(attempt) => attempt.handler.is_some() && attempt.block.span.end > offset,
                AstKind::StaticMemberExpression(member) => member.property.name == "catch",
                _ => false,
            };
        }
        let patterns = self.spellings(specifier, MAX_HOPS);
        if matches!((&kind, &patterns[..]), (ImportKind::Require | ImportKind::Dynamic, [only]) if !only.contains('*'))
        {
            self.origins.loads.insert(id, self.facts.imports.next_idx());
        }
        for pattern in patterns {
            let kind = if !pattern.contains('*') {
                kind.clone()
            } else if pattern.trim_start_matches(['.', '/']).starts_with('*') && !pattern.starts_with('.') {
                self.facts.has_computed_import |= kind != ImportKind::Mock;
                continue;
            } else {
                ImportKind::Glob { exclude: Vec::new() }
            };
            self.facts.imports.push(Import {
                specifier_offset: specifier.span().start,
                timing: if is_lazy { Timing::Lazy } else { Timing::Eager },
                optional: is_guarded,
                uses: uses.clone(),
                ..Import::new(&pattern, kind, offset)
            });
        }
    }

    /// The texts that an expression can evaluate to, with `*` for each part that is only known at run time.
    pub(super) fn spellings(&self, expression: &Expression, hops: u8) -> Vec<String> {
        let unknown = || vec!["*".to_owned()];
        let Some(hops) = hops.checked_sub(1) else { return unknown() };
        let single = |part: &Expression| match <[String; 1]>::try_from(self.spellings(part, hops)) {
            Ok([text]) => text,
            Err(_) => "*".to_owned(),
        };
        match expression.get_inner_expression() {
            Expression::StringLiteral(string) => vec![string.value.to_string()],
            Expression::Identifier(name) if name.name == "__dirname" => vec![".".to_owned()],
            Expression::StaticMemberExpression(member) if is_meta_property(member, "dirname") => vec![".".to_owned()],
            Expression::Identifier(name) => {
                self.constant_value(name).map_or_else(unknown, |value| self.spellings(value, hops))
            }
            Expression::ConditionalExpression(choice) => [&choice.consequent, &choice.alternate]
                .into_iter()
                .flat_map(|branch| self.spellings(branch, hops))
                .collect(),
            Expression::BinaryExpression(sum) if sum.operator == BinaryOperator::Addition => {
                vec![(single(&sum.left) + &single(&sum.right)).replace("**", "*")]
            }
            Expression::TemplateLiteral(template) => {
                let mut parts = template.expressions.iter().map(single);
                let text: String = template
                    .quasis
                    .iter()
                    .map(|quasi| quasi.value.raw.to_string() + &parts.next().unwrap_or_default())
                    .collect();
                vec![text.replace("**", "*")]
            }
            Expression::CallExpression(call)
                if matches!(call.callee_name(), Some("join" | "resolve")) && self.is_anchored(call) =>
            {
                let parts =
                    call.arguments.iter().map(|part| part.as_expression().map_or_else(|| "*".to_owned(), single));
                vec![parts.collect::<Vec<_>>().join("/")]
            }
            _ => unknown(),
        }
    }

    /// Whether a `path.join` or `path.resolve` call starts from the file's own folder.
    pub(super) fn is_anchored(&self, call: &CallExpression) -> bool {
        match call.arguments.first().and_then(Argument::as_expression) {
            Some(Expression::Identifier(name)) => name.name == "__dirname",
            Some(Expression::StaticMemberExpression(member)) => is_meta_property(member, "dirname"),
            _ => false,
        }
    }

    /// `new URL(path, import.meta.url)`, which is how workers and assets are named.
    #[inline(never)]
    pub(super) fn read_url(&mut self, new: &NewExpression) {
        let [path, base] = new.arguments.as_slice() else { return };
        let is_own_url = matches!(base, Argument::StaticMemberExpression(member) if is_meta_property(member, "url"));
        let Some(path) = path.as_expression().filter(|_| is_own_url && new.callee.is_specific_id("URL")) else {
            return;
        };
        for text in self.spellings(path, MAX_HOPS) {
            self.push_anchored_path(&text, new.span.start);
        }
    }

    /// `path.join(__dirname, ...)`, whatever it is then handed to.
    #[inline(never)]
    fn read_path_call(&mut self, call: &CallExpression) {
        if matches!(call.callee_name(), Some("join" | "resolve")) && self.is_anchored(call) {
            let parts = call.arguments.iter().map(|part| {
                match part.as_expression().map(|part| self.spellings(part, MAX_HOPS)) {
                    Some(mut texts) if texts.len() == 1 => texts.remove(0),
                    _ => "*".to_owned(),
                }
            });
            self.push_anchored_path(&parts.collect::<Vec<_>>().join("/"), call.span.start);
        }
    }

    fn push_anchored_path(&mut self, text: &str, offset: u32) {
        if !text.starts_with('*') {
            self.facts.imports.push(Import::new(text, ImportKind::PathString { anchored: true }, offset).using_all());
        }
    }

    fn read_glob(&mut self, call: &CallExpression, patterns: &Expression) {
        let patterns: Vec<String> = match patterns.get_inner_expression() {
            Expression::ArrayExpression(list) => {
                list.elements.iter().filter_map(|item| item.as_expression()).filter_map(literal_text).collect()
            }
            single => literal_text(single).into_iter().collect(),
        };
        let option = |name: &str| match call.arguments.get(1) {
            Some(Argument::ObjectExpression(options)) => options.properties.iter().find_map(|property| {
                property
                    .as_property()
                    .filter(|property| property.key.is_specific_static_name(name))
                    .and_then(|found| literal_text(&found.value))
            }),
            _ => None,
        };
        let path: UsePath = option("import").filter(|name| name != "*").into_iter().map(Into::into).collect();
        let base = option("base").map_or_else(String::new, |base| base + "/");
        let rebase =
            |pattern: &str| if pattern.starts_with('.') { format!("{base}{pattern}") } else { pattern.to_owned() };
        let exclude: Vec<_> = patterns
            .iter()
            .filter_map(|pattern| pattern.strip_prefix('!'))
            .map(|pattern| rebase(pattern).into())
            .collect();
        for pattern in patterns.iter().filter(|pattern| !pattern.starts_with('!')) {
            let import = Import::new(&rebase(pattern), ImportKind::Glob { exclude: exclude.clone() }, call.span.start);
            self.facts.imports.push(Import { uses: vec![Use { path: path.clone(), reach: Reach::Whole }], ..import });
        }
    }

    fn read_context(&mut self, call: &CallExpression, folder: &Expression) {
        let Some(folder) = literal_text(folder) else { return };
        let is_deep = !matches!(call.arguments.get(1), Some(Argument::BooleanLiteral(deep)) if !deep.value);
        let filter = match call.arguments.get(2) {
            Some(Argument::RegExpLiteral(filter)) if filter.regex.flags.is_empty() => {
                Some(filter.regex.pattern.text.as_str().into())
            }
            _ => None,
        };
        self.facts
            .imports
            .push(Import::new(&folder, ImportKind::Context { is_deep, filter }, call.span.start).using_all());
    }
}

fn is_meta_property(member: &StaticMemberExpression, name: &str) -> bool {
    matches!(member.object, Expression::ImportMeta(_)) && member.property.name == name
}

fn literal_text(expression: &Expression) -> Option<String> {
    match expression {
        Expression::StringLiteral(string) => Some(string.value.to_string()),
        Expression::TemplateLiteral(template) => template.single_quasi().map(|text| text.to_string()),
        _ => None,
    }
}
