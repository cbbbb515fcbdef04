//! Calls in a config: the path and list helpers that everyone uses, and the config's own functions.

use fallow_host::SlashPath;
use oxc_ast::AstKind;
use oxc_ast::ast::*;

use super::evaluate::Evaluator;
use super::{PROJECT_ROOT, Value};
use crate::package_name;

impl<'a> Evaluator<'_, 'a> {
    pub fn call(&mut self, callee: &Expression<'a>, arguments: &[Argument<'a>]) -> Value {
        if let Expression::StaticMemberExpression(method) = callee
            && matches!(method.property.name.as_str(), "map" | "flatMap")
            && let Some(list) = self.map(&method.object, arguments)
        {
            return list;
        }
        let mut values = self.evaluate_arguments(arguments);
        let (name, receiver) = match callee.get_inner_expression() {
            Expression::Identifier(name) => match self.call_local(name, &values) {
                Some(value) => return value,
                None => (name.name.as_str(), None),
            },
            Expression::StaticMemberExpression(member) => (member.property.name.as_str(), Some(&member.object)),
            // `withPlugin(options)(config)`
            inner => {
                values.insert(0, self.evaluate(inner));
                ("", None)
            }
        };
        let texts: Option<Vec<&str>> =
            values.iter().map(|value| value.alternatives().into_iter().find_map(Value::as_text)).collect();
        let names_a_module = receiver
            .is_some_and(|object| matches!(object, Expression::ImportMeta(_)) || object.is_specific_id("require"));
        let path = |path: SlashPath| Value::Text(path.to_string());
        match (name, texts.as_deref(), receiver) {
            ("resolve", Some([module, ..]), _) if names_a_module && !module.starts_with('.') => {
                Value::Text((*module).to_owned())
            }
            ("resolve", Some(parts), _) => path(parts.iter().fold(self.file.dir(), |path, part| path.join(part))),
            ("join", Some(parts @ [first, ..]), _) if first.starts_with(['/', '.']) || parts.len() > 1 => {
                Value::Text(parts.join("/"))
            }
            ("dirname", Some([file]), _) => path(SlashPath::new(file).dir()),
            ("cwd", Some([]), _) => path(self.file.dir()),
            ("URL", Some([relative, base]), _) if base.starts_with(PROJECT_ROOT) => {
                path(SlashPath::new(base).dir().join(relative))
            }
            ("fileURLToPath" | "pathToFileURL" | "normalizePath" | "normalize", Some([text]), _) => {
                Value::Text((*text).to_owned())
            }
            // The pattern stands for its matches.
            ("glob" | "globSync" | "globby" | "globbySync" | "sync", ..) if !values.is_empty() => values.swap_remove(0),
            ("require", Some([specifier]), None) if specifier.starts_with('.') => {
                self.imported(specifier, Some("default"))
            }
            ("filter" | "flat" | "toString" | "replace" | "replaceAll", _, Some(receiver)) => self.evaluate(receiver),
            ("concat", _, Some(receiver)) => {
                values.insert(0, self.evaluate(receiver));
                Value::List(values.iter().flat_map(Value::items).cloned().collect())
            }
            _ => {
                // The earlier calls of a chain stay reachable, behind the arguments.
                let earlier = receiver.filter(|receiver| matches!(receiver, Expression::CallExpression(_)));
                values.extend(earlier.map(|call| self.evaluate(call)));
                let package = self.package_of(callee).unwrap_or_default();
                Value::Call { callee: name.to_owned(), package, arguments: values }
            }
        }
    }

    /// The result of a function that the config, or a file it imports, defines. Its arguments stay reachable, since
    /// a helper that merges them into a base config is more than we follow.
    fn call_local(&mut self, name: &IdentifierReference, values: &[Value]) -> Option<Value> {
        let symbol = self.symbol_of(name)?;
        let parameters = match self.semantic.symbol_declaration(symbol).kind() {
            AstKind::Function(function) => function.params.items.as_slice(),
            AstKind::VariableDeclarator(variable) => match variable.init.as_ref()?.get_inner_expression() {
                Expression::ArrowFunctionExpression(arrow) => &arrow.params.items,
                Expression::FunctionExpression(function) => &function.params.items,
                _ => return None,
            },
            _ => &[],
        };
        let names = parameters
            .iter()
            .map(|parameter| parameter.pattern.get_binding_identifier().map(BindingIdentifier::symbol_id));
        let bound = names.zip(values).filter_map(|(name, value)| Some((name?, value.clone())));
        let outer = std::mem::replace(&mut self.arguments, bound.collect());
        let result = self.symbol(symbol);
        self.arguments = outer;
        match result {
            Value::Unknown => None,
            Value::Text(_) => Some(result),
            _ if !parameters.is_empty() || values.is_empty() => Some(result),
            _ => Some(Value::OneOf(vec![
                result,
                Value::Call { callee: name.name.to_string(), package: String::new(), arguments: values.to_vec() },
            ])),
        }
    }

    pub fn evaluate_arguments(&mut self, arguments: &[Argument<'a>]) -> Vec<Value> {
        let evaluate = |argument: &Argument<'a>| match argument {
            Argument::SpreadElement(spread) => self.evaluate(&spread.argument),
            _ => argument.as_expression().map_or(Value::Unknown, |value| self.evaluate(value)),
        };
        arguments.iter().map(evaluate).collect()
    }

    /// `list.map(item => ...)`
    fn map(&mut self, list: &Expression<'a>, arguments: &[Argument<'a>]) -> Option<Value> {
        let function = arguments.first()?.as_expression()?;
        let Expression::ArrowFunctionExpression(arrow) = function else { return None };
        let parameter = arrow.params.items.first()?.pattern.get_binding_identifier()?.symbol_id();
        let mut results = Vec::new();
        for item in self.evaluate(list).items() {
            self.arguments.insert(parameter, item.clone());
            results.extend(self.evaluate(function).items().into_iter().cloned());
        }
        self.arguments.remove(&parameter);
        Some(Value::List(results))
    }

    /// The package that `name`, `name.member` or `require(...)` comes from.
    fn package_of(&self, mut callee: &Expression<'a>) -> Option<String> {
        while let Expression::StaticMemberExpression(member) = callee {
            callee = &member.object;
        }
        if let Expression::Identifier(name) = callee {
            let declaration = self.semantic.symbol_declaration(self.symbol_of(name)?);
            callee = match (declaration.kind(), self.semantic.nodes().parent_kind(declaration.id())) {
                (_, AstKind::ImportDeclaration(import)) => return Some(package_name(&import.source.value).to_owned()),
                (AstKind::VariableDeclarator(variable), _) => variable.init.as_ref()?,
                _ => return None,
            };
        }
        let Expression::CallExpression(call) = callee else { return None };
        Some(package_name(&call.common_js_require()?.value).to_owned())
    }
}
