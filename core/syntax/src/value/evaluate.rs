//! A partial evaluator for config files written as code. It runs nothing: what it cannot work out is `Unknown`.

use fallow_host::SlashPath;
use oxc_ast::AstKind;
use oxc_ast::ast::*;
use oxc_semantic::{Semantic, SymbolId};
use oxc_span::GetSpan;
use rustc_hash::FxHashMap;

use super::{PROJECT_ROOT, Value};
use crate::{Language, parse};

/// Constants are inlined at each use, so a few lines could otherwise describe an enormous or endless value.
const FUEL: u32 = 100_000;
const MAX_DEPTH: u32 = 96;

pub(super) struct Evaluator<'s, 'a> {
    pub semantic: &'s Semantic<'a>,
    /// The file's own path, below [`PROJECT_ROOT`].
    pub file: SlashPath,
    import: &'s dyn Fn(&str) -> Option<Value>,
    /// The arguments of the local functions being evaluated.
    pub arguments: FxHashMap<SymbolId, Value>,
    /// The variables whose later changes are being evaluated.
    pub changing: Vec<SymbolId>,
    pub fuel: u32,
    depth: u32,
}

/// The exports of a script as an object; `module.exports` is its `default`. `None` when it does not parse.
///
/// `import` gives the same for a specifier that the script imports, if that is a file of the project.
pub fn evaluate_module(code: &str, path: &SlashPath, import: &dyn Fn(&str) -> Option<Value>) -> Option<Value> {
    let Language::Script(source_type) = Language::of(path)? else { return None };
    let file = SlashPath::new(PROJECT_ROOT).join(path);
    let outcome = parse::with_script(code, source_type, false, |script, semantic| {
        let (arguments, changing) = (FxHashMap::default(), Vec::new());
        let mut evaluator = Evaluator { semantic, file, import, arguments, changing, fuel: FUEL, depth: 0 };
        Value::Object(script.program.body.iter().flat_map(|statement| evaluator.exports(statement)).collect())
    });
    outcome.ok()
}

impl<'a> Evaluator<'_, 'a> {
    fn exports(&mut self, statement: &Statement<'a>) -> Vec<(String, Value)> {
        let default = |value| vec![("default".to_owned(), value)];
        match statement {
            Statement::ExportDefaultDeclaration(export) => default(match &export.declaration {
                ExportDefaultDeclarationKind::FunctionDeclaration(function) => self.returned(function.body.as_deref()),
                other => other.as_expression().map_or(Value::Unknown, |value| self.evaluate(value)),
            }),
            Statement::TSExportAssignment(export) => default(self.evaluate(&export.expression)),
            Statement::ExportDeclaration(export) => {
                let names = match &export.declaration {
                    Declaration::VariableDeclaration(list) => {
                        list.declarations.iter().filter_map(|item| item.id.get_binding_identifier()).collect()
                    }
                    other => Vec::from_iter(other.id()),
                };
                names.into_iter().map(|name| (name.name.to_string(), self.symbol(name.symbol_id()))).collect()
            }
            Statement::ExportNamedDeclaration(export) => (export.specifiers.iter())
                .filter_map(|specifier| match &specifier.local {
                    ModuleExportName::IdentifierReference(local) => {
                        Some((specifier.exported.name().to_string(), self.identifier(local)))
                    }
                    _ => None,
                })
                .collect(),
            Statement::ExportFromDeclaration(export) => (export.specifiers.iter())
                .map(|specifier| {
                    (
                        specifier.exported.name().to_string(),
                        self.imported(&export.source.value, Some(&specifier.local.name())),
                    )
                })
                .collect(),
            Statement::ExpressionStatement(statement) => {
                let Expression::AssignmentExpression(assignment) = &statement.expression else { return Vec::new() };
                let target = assignment.left.span().source_text(self.semantic.source_text());
                match target.trim_start_matches("module.").strip_prefix("exports") {
                    Some("" | ".default") => default(self.evaluate(&assignment.right)),
                    Some(key) => default(Value::Object(vec![(
                        key.trim_start_matches('.').to_owned(),
                        self.evaluate(&assignment.right),
                    )])),
                    None => Vec::new(),
                }
            }
            _ => Vec::new(),
        }
    }

    pub fn evaluate(&mut self, expression: &Expression<'a>) -> Value {
        if self.fuel == 0 || self.depth == MAX_DEPTH {
            return Value::Unknown;
        }
        self.fuel -= 1;
        self.depth += 1;
        let value = self.evaluate_inner(expression.get_inner_expression());
        self.depth -= 1;
        value
    }

    fn evaluate_inner(&mut self, expression: &Expression<'a>) -> Value {
        match expression {
            Expression::StringLiteral(string) => Value::Text(string.value.to_string()),
            Expression::BooleanLiteral(boolean) => Value::Bool(boolean.value),
            Expression::NumericLiteral(number) => Value::Number(number.value),
            Expression::NullLiteral(_) => Value::Null,
            Expression::RegExpLiteral(regex) => Value::Regex(regex.regex.pattern.text.to_string()),
            Expression::Identifier(name) => self.identifier(name),
            Expression::ArrayExpression(array) => self.array(array),
            Expression::ObjectExpression(object) => self.object(object),
            Expression::TemplateLiteral(template) => {
                self.template(template).map_or_else(|| command_start(template), Value::Text)
            }
            Expression::BinaryExpression(sum) if sum.operator == BinaryOperator::Addition => {
                let parts = self.evaluate_text(&sum.left).zip(self.evaluate_text(&sum.right));
                parts.map_or(Value::Unknown, |(left, right)| Value::Text(left + &right))
            }
            Expression::ConditionalExpression(choice) => {
                Value::OneOf(vec![self.evaluate(&choice.consequent), self.evaluate(&choice.alternate)])
            }
            Expression::LogicalExpression(and) if and.operator.is_and() => self.evaluate(&and.right),
            Expression::LogicalExpression(or) => Value::OneOf(vec![self.evaluate(&or.left), self.evaluate(&or.right)]),
            Expression::AwaitExpression(awaited) => self.evaluate(&awaited.argument),
            Expression::ArrowFunctionExpression(arrow) => match &arrow.body {
                ArrowFunctionBody::FunctionBody(body) => self.returned(Some(body)),
                body => body.as_expression().map_or(Value::Unknown, |value| self.evaluate(value)),
            },
            Expression::FunctionExpression(function) => self.returned(function.body.as_deref()),
            Expression::StaticMemberExpression(member) => self.member(&member.object, &member.property.name),
            Expression::ComputedMemberExpression(member) => match self.evaluate_text(&member.expression) {
                Some(key) => self.member(&member.object, &key),
                None => one_of(self.evaluate(&member.object).select("*").into_iter()),
            },
            Expression::CallExpression(call) => self.call(&call.callee, &call.arguments),
            Expression::NewExpression(new) => self.call(&new.callee, &new.arguments),
            _ => Value::Unknown,
        }
    }

    /// A string that is built from others; real ones are short.
    pub fn evaluate_text(&mut self, expression: &Expression<'a>) -> Option<String> {
        let value = self.evaluate(expression);
        value.alternatives().into_iter().find_map(Value::as_text).filter(|text| text.len() < 4096).map(str::to_owned)
    }

    fn template(&mut self, template: &TemplateLiteral<'a>) -> Option<String> {
        let mut text = String::new();
        for (index, quasi) in template.quasis.iter().enumerate() {
            text += &quasi.value.cooked?;
            if let Some(part) = template.expressions.get(index) {
                text += &self.evaluate_text(part)?;
            }
        }
        Some(text)
    }

    fn array(&mut self, array: &ArrayExpression<'a>) -> Value {
        let mut items = Vec::new();
        for element in &array.elements {
            match element {
                ArrayExpressionElement::SpreadElement(spread) => {
                    items.extend(self.evaluate(&spread.argument).items().into_iter().cloned())
                }
                _ => items.extend(element.as_expression().map(|item| self.evaluate(item))),
            }
        }
        Value::List(items)
    }

    fn object(&mut self, object: &ObjectExpression<'a>) -> Value {
        let mut entries = Vec::new();
        for property in &object.properties {
            match property {
                ObjectPropertyKind::ObjectProperty(property) => {
                    let key = property.key.static_name().map(|name| name.to_string());
                    let key = key.or_else(|| self.evaluate_text(property.key.as_expression()?)).unwrap_or_default();
                    entries.push((key, self.evaluate(&property.value)));
                }
                ObjectPropertyKind::SpreadProperty(spread) => {
                    let spread = self.evaluate(&spread.argument);
                    entries.extend(spread.entries().into_iter().map(|(key, value)| (key.to_owned(), value.clone())));
                }
            }
        }
        Value::Object(entries)
    }

    fn identifier(&mut self, name: &IdentifierReference) -> Value {
        match (name.name.as_str(), self.symbol_of(name)) {
            ("__dirname", _) => Value::Text(self.file.dir().to_string()),
            ("__filename", _) => Value::Text(self.file.to_string()),
            (_, Some(symbol)) => self.symbol(symbol),
            _ => Value::Unknown,
        }
    }

    pub fn symbol_of(&self, name: &IdentifierReference) -> Option<SymbolId> {
        self.semantic.scoping().get_reference(name.reference_id.get()?).symbol_id()
    }

    pub fn symbol(&mut self, symbol: SymbolId) -> Value {
        let first = self.first_value(symbol);
        self.with_changes(symbol, first)
    }

    fn first_value(&mut self, symbol: SymbolId) -> Value {
        if let Some(argument) = self.arguments.get(&symbol).cloned() {
            return self.charged(argument);
        }
        let declaration = self.semantic.symbol_declaration(symbol);
        let specifier = match self.semantic.nodes().parent_kind(declaration.id()) {
            AstKind::ImportDeclaration(import) => import.source.value.as_str(),
            _ => "",
        };
        match declaration.kind() {
            AstKind::VariableDeclarator(variable) => match (&variable.id, &variable.init) {
                (BindingPattern::BindingIdentifier(_), Some(value)) => self.evaluate(value),
                (BindingPattern::ObjectPattern(_), Some(object)) => {
                    self.member(object, self.semantic.scoping().symbol_name(symbol))
                }
                _ => Value::Unknown,
            },
            AstKind::Function(function) => self.returned(function.body.as_deref()),
            AstKind::ImportSpecifier(named) => self.imported(specifier, Some(&named.imported.name())),
            AstKind::ImportDefaultSpecifier(_) => self.imported(specifier, Some("default")),
            AstKind::ImportNamespaceSpecifier(_) => self.imported(specifier, None),
            _ => Value::Unknown,
        }
    }

    pub fn imported(&mut self, specifier: &str, name: Option<&str>) -> Value {
        let module = (self.import)(specifier).unwrap_or_default();
        let value = match name {
            Some(name) => one_of(module.entries().into_iter().filter(|(key, _)| *key == name).map(|(_, value)| value)),
            None => module,
        };
        self.charged(value)
    }

    /// Copying a finished value costs as much fuel as building it did.
    fn charged(&mut self, value: Value) -> Value {
        self.fuel = self.fuel.saturating_sub(value.descendants().len() as u32);
        value
    }

    fn member(&mut self, object: &Expression<'a>, name: &str) -> Value {
        match (object, name) {
            (Expression::ImportMeta(_), "dirname") => Value::Text(self.file.dir().to_string()),
            (Expression::ImportMeta(_), "url" | "filename") => Value::Text(self.file.to_string()),
            _ => match self.evaluate(object) {
                url @ Value::Text(_) if matches!(name, "pathname" | "href") => url,
                object => one_of(object.entries().into_iter().filter(|(key, _)| *key == name).map(|(_, value)| value)),
            },
        }
    }

    /// A function that returns nothing configures through its calls, as in `config.set({ ... })`.
    fn returned(&mut self, body: Option<&FunctionBody<'a>>) -> Value {
        let mut pending: Vec<&Statement<'a>> = body.iter().flat_map(|body| &body.statements).rev().collect();
        let (mut results, mut effects) = (Vec::new(), Vec::new());
        while let Some(statement) = pending.pop() {
            match statement {
                Statement::ReturnStatement(exit) => {
                    results.extend(exit.argument.as_ref().map(|value| self.evaluate(value)))
                }
                Statement::ExpressionStatement(effect) => effects.push(&effect.expression),
                Statement::BlockStatement(block) => pending.extend(block.body.iter().rev()),
                Statement::IfStatement(choice) => pending.extend(choice.alternate.iter().chain([&choice.consequent])),
                Statement::SwitchStatement(switch) => {
                    pending.extend(switch.cases.iter().flat_map(|case| &case.consequent))
                }
                Statement::TryStatement(attempt) => pending.extend(attempt.block.body.iter().rev()),
                _ => {}
            }
        }
        if results.is_empty() {
            results.extend(effects.into_iter().map(|effect| self.evaluate(effect)));
        }
        one_of(results.iter())
    }
}

fn one_of<'v>(values: impl Iterator<Item = &'v Value>) -> Value {
    let mut values: Vec<Value> = values.cloned().collect();
    if values.len() > 1 { Value::OneOf(values) } else { values.pop().unwrap_or_default() }
}

/// A command line still names its program when its arguments are computed.
fn command_start(template: &TemplateLiteral) -> Value {
    match template.quasis.first().and_then(|start| start.value.raw.rsplit_once(' ')) {
        Some((words, _)) => Value::OneOf(vec![Value::Unknown, Value::Text(format!("{words} "))]),
        None => Value::Unknown,
    }
}
