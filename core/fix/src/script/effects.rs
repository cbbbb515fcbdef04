//! Whether running a piece of top-level code can be noticed from outside. Whatever is not known to be harmless can.

use oxc_ast::AstKind;
use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_semantic::{IsGlobalReference, ScopeFlags, Semantic};

/// Built-in functions and constructors that only compute a value.
const PURE_GLOBALS: &[&str] = &[
    "Array",
    "ArrayBuffer",
    "BigInt",
    "Boolean",
    "Date",
    "Error",
    "Float32Array",
    "Float64Array",
    "Int32Array",
    "Map",
    "Number",
    "RangeError",
    "RegExp",
    "Set",
    "String",
    "Symbol",
    "TextDecoder",
    "TextEncoder",
    "TypeError",
    "Uint16Array",
    "Uint32Array",
    "Uint8Array",
    "WeakMap",
    "WeakSet",
    "parseFloat",
    "parseInt",
];

/// Methods of strings and arrays that change nothing, and give a string or an array again.
const PURE_METHODS: &[&str] = &[
    "concat",
    "filter",
    "flat",
    "flatMap",
    "join",
    "map",
    "repeat",
    "slice",
    "split",
    "toLowerCase",
    "toUpperCase",
    "trim",
];

/// Functions of frameworks that only wrap or describe a component.
const PURE_IMPORTS: &[(&[&str], &[&str])] = &[
    (&["react", "preact", "preact/compat"], &["memo", "forwardRef", "createContext", "lazy", "createRef"]),
    (&["vue"], &["defineComponent", "defineAsyncComponent"]),
];

/// How many calls deep the functions of the same file are followed, which also ends recursion.
const CALL_DEPTH: u8 = 2;

/// What the rest of the project means for the code of one file.
pub(super) trait World {
    /// Whether reading a property of this name, or of any name, may run code.
    fn traps(&self, property: Option<&str>) -> bool;

    fn requiring_matters(&self, specifier: &str) -> bool;
}

pub(super) struct Effects<'s, 'a> {
    semantic: &'s Semantic<'a>,
    world: &'s dyn World,
    depth: u8,
    found: bool,
}

impl<'s, 'a> Effects<'s, 'a> {
    pub fn new(semantic: &'s Semantic<'a>, world: &'s dyn World) -> Self {
        Self { semantic, world, depth: 0, found: false }
    }

    /// Whether the nodes that `visit` goes through have any.
    pub fn of(&self, visit: impl FnOnce(&mut Self)) -> bool {
        let mut search = Self { found: false, ..*self };
        visit(&mut search);
        search.found
    }

    pub fn of_value(&self, value: &Expression<'a>) -> bool {
        self.of(|search| search.visit_expression(value))
    }

    pub fn is_global(&self, expression: &Expression, name: &str) -> bool {
        self.global_name(expression) == Some(name)
    }

    /// Whether the call makes a component, which is a new object.
    pub fn wraps_component(&self, call: &CallExpression) -> bool {
        let member = call.callee.as_member_expression();
        let Some(root) = member.map_or(&call.callee, MemberExpression::object).get_identifier_reference() else {
            return false;
        };
        let scoping = self.semantic.scoping();
        let Some(symbol) = scoping.get_reference(root.reference_id()).symbol_id() else { return false };
        let (nodes, declaration) = (self.semantic.nodes(), scoping.symbol_declaration(symbol));
        let AstKind::ImportDeclaration(import) = nodes.parent_kind(declaration) else { return false };
        let name = match nodes.kind(declaration) {
            AstKind::ImportSpecifier(named) if member.is_none() => Some(named.imported.name().as_str()),
            _ => member.and_then(MemberExpression::static_property_name),
        };
        PURE_IMPORTS.iter().any(|(packages, names)| {
            packages.contains(&import.source.value.as_str()) && name.is_some_and(|name| names.contains(&name))
        })
    }

    fn global_name<'e>(&self, expression: &'e Expression) -> Option<&'e str> {
        let identifier = expression.get_identifier_reference()?;
        identifier.is_global_reference(self.semantic.scoping()).then(|| identifier.name.as_str())
    }

    fn is_pure_call(&self, call: &CallExpression<'a>) -> bool {
        let first = call.arguments.first().and_then(Argument::as_expression).map(Expression::get_inner_expression);
        if let (true, Some(Expression::StringLiteral(specifier))) = (self.is_global(&call.callee, "require"), first) {
            return !self.world.requiring_matters(&specifier.value);
        }
        let is_fresh = matches!(first, Some(Expression::ObjectExpression(_) | Expression::ArrayExpression(_)));
        let method = call
            .callee
            .as_member_expression()
            .and_then(|member| self.global_name(member.object()).zip(member.static_property_name()));
        match method {
            Some(("Object", "freeze" | "seal")) => is_fresh,
            Some(("Object", "keys" | "values" | "entries" | "fromEntries")) => !self.world.traps(None),
            Some(("Math", name)) => name != "random",
            Some(("Symbol", "for") | ("Object", "create") | ("Array", "isArray") | ("Date", "now")) => true,
            _ => {
                self.is_pure_global(&call.callee, &call.arguments)
                    || self.wraps_component(call)
                    || self.is_pure_helper(&call.callee)
                    || self.is_pure_method(call)
            }
        }
    }

    /// What a name stands for, if it is declared once and never assigned again.
    fn declaration(&self, name: &Expression) -> Option<AstKind<'a>> {
        let scoping = self.semantic.scoping();
        let symbol = scoping.get_reference(name.get_identifier_reference()?.reference_id()).symbol_id()?;
        let is_fixed = !scoping.symbol_is_mutated(symbol) && scoping.symbol_redeclarations(symbol).is_empty();
        is_fixed.then(|| self.semantic.symbol_declaration(symbol).kind())
    }

    fn initializer(&self, name: &Expression) -> Option<&'a Expression<'a>> {
        let variable = self.declaration(name)?.as_variable_declarator()?;
        variable.init.as_ref().filter(|_| variable.id.is_binding_identifier())
    }

    /// A function of this file that does nothing but compute its result.
    fn is_pure_helper(&self, callee: &Expression<'a>) -> bool {
        let mut inside = Self { depth: self.depth + 1, found: false, ..*self };
        match (self.declaration(callee), self.initializer(callee).unwrap_or(callee)) {
            _ if self.depth == CALL_DEPTH => return false,
            (Some(AstKind::Function(function)), _) if function.body.is_some() => {
                walk::walk_function(&mut inside, function, ScopeFlags::Function);
            }
            (_, Expression::ArrowFunctionExpression(arrow)) => walk::walk_arrow_function_expression(&mut inside, arrow),
            _ => return false,
        }
        !inside.found
    }

    /// A chain of [`PURE_METHODS`] that starts at a string or an array which this file writes out.
    fn is_pure_method(&self, call: &CallExpression<'a>) -> bool {
        let mut call = call;
        loop {
            let Some(member) = call.callee.as_member_expression() else { return false };
            let name = member.static_property_name().unwrap_or_default();
            let is_pure_callback =
                |argument: &Argument<'a>| argument.as_expression().is_some_and(|it| self.is_pure_helper(it));
            let calls_back = matches!(name, "filter" | "flatMap" | "map");
            if !PURE_METHODS.contains(&name) || (calls_back && !call.arguments.iter().all(is_pure_callback)) {
                return false;
            }
            match member.object().get_inner_expression() {
                Expression::CallExpression(inner) => call = inner,
                start => {
                    let value = self.initializer(start).unwrap_or(start).get_inner_expression();
                    return value.is_string_literal() || matches!(value, Expression::ArrayExpression(_));
                }
            }
        }
    }

    /// These iterate over an argument, or turn it into a primitive.
    fn is_pure_global(&self, callee: &Expression, arguments: &[Argument]) -> bool {
        let is_plain = |argument: &Argument| {
            argument
                .as_expression()
                .is_some_and(|value| value.is_literal() || matches!(value, Expression::ArrayExpression(_)))
        };
        self.global_name(callee).is_some_and(|name| PURE_GLOBALS.contains(&name))
            && (arguments.iter().all(is_plain) || !self.world.traps(None))
    }
}

impl<'a> Visit<'a> for Effects<'_, 'a> {
    fn enter_node(&mut self, kind: AstKind<'a>) {
        self.found = self.found
            || match kind {
                AstKind::CallExpression(call) => !self.is_pure_call(call),
                AstKind::NewExpression(new) => !self.is_pure_global(&new.callee, &new.arguments),
                AstKind::StaticMemberExpression(member) => self.world.traps(Some(&member.property.name)),
                AstKind::ComputedMemberExpression(member) => {
                    self.world.traps(member.static_property_name().map(|name| name.as_str()))
                }
                AstKind::BindingProperty(property) => self.world.traps(property.key.static_name().as_deref()),
                AstKind::SpreadElement(_)
                | AstKind::JSXSpreadAttribute(_)
                | AstKind::ArrayPattern(_)
                | AstKind::BindingRestElement(_) => self.world.traps(None),
                AstKind::UnaryExpression(unary) => unary.operator.is_delete(),
                AstKind::VariableDeclaration(variables) => variables.kind.is_using(),
                AstKind::TSExternalModuleReference(module) => self.world.requiring_matters(&module.expression.value),
                AstKind::AssignmentExpression(_)
                | AstKind::UpdateExpression(_)
                | AstKind::AwaitExpression(_)
                | AstKind::ImportExpression(_)
                | AstKind::TaggedTemplateExpression(_)
                | AstKind::Decorator(_)
                | AstKind::ThrowStatement(_)
                | AstKind::ForOfStatement(_) => true,
                _ => false,
            };
    }

    // As to a bundler, the mark speaks for the call and its callee, but not for its arguments.
    fn visit_call_expression(&mut self, call: &CallExpression<'a>) {
        if call.pure { self.visit_arguments(&call.arguments) } else { walk::walk_call_expression(self, call) }
    }

    fn visit_new_expression(&mut self, new: &NewExpression<'a>) {
        if new.pure { self.visit_arguments(&new.arguments) } else { walk::walk_new_expression(self, new) }
    }

    fn visit_function(&mut self, function: &Function<'a>, _: ScopeFlags) {
        self.found |= function.params.items.iter().any(|parameter| !parameter.decorators.is_empty());
    }

    fn visit_arrow_function_expression(&mut self, _: &ArrowFunctionExpression<'a>) {}

    fn visit_property_definition(&mut self, field: &PropertyDefinition<'a>) {
        self.visit_decorators(&field.decorators);
        self.visit_property_key(&field.key);
        if let Some(value) = field.value.as_ref().filter(|_| field.r#static) {
            self.visit_expression(value);
        }
    }

    fn visit_ts_type(&mut self, _: &TSType<'a>) {}

    fn visit_ts_interface_declaration(&mut self, _: &TSInterfaceDeclaration<'a>) {}
}
