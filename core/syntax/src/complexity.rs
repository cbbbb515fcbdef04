//! Cyclomatic and cognitive complexity of each function.
//!
//! A nested function is scored apart from the one around it, and code outside any function is not scored.

use compact_str::CompactString;
use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::Span;
use oxc_syntax::scope::ScopeFlags;
use rustc_hash::FxHashMap;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct FunctionMetrics {
    /// Its own name, or that of what it is given to; else `<arrow>` or `<anonymous>`.
    pub name: CompactString,
    /// Where the function starts.
    pub offset: u32,
    /// The offset just past it.
    pub end: u32,
    pub cyclomatic: u32,
    pub cognitive: u32,
    pub param_count: u32,
}

/// The functions that have a body, in source order.
pub(crate) fn extract(program: &Program) -> Vec<FunctionMetrics> {
    let mut scorer = Scorer::default();
    scorer.visit_program(program);
    scorer.functions
}

#[derive(Default)]
struct Scorer {
    functions: Vec<FunctionMetrics>,
    score: Score,
    /// Names waiting for the function that starts at an offset.
    given_names: FxHashMap<u32, CompactString>,
}

/// The tally of the innermost function.
#[derive(Default)]
struct Score {
    branches: u32,
    cognitive: u32,
    nesting: u32,
}

impl Scorer {
    fn function(&mut self, name: CompactString, span: Span, params: &FormalParameters, walk: impl FnOnce(&mut Self)) {
        let index = self.functions.len();
        let param_count = params.parameters_count() as u32;
        self.functions.push(FunctionMetrics {
            name,
            offset: span.start,
            end: span.end,
            param_count,
            ..Default::default()
        });
        let outer = std::mem::take(&mut self.score);
        walk(self);
        let score = std::mem::replace(&mut self.score, outer);
        self.functions[index].cyclomatic = 1 + score.branches;
        self.functions[index].cognitive = score.cognitive;
    }

    /// One more path through the function.
    fn branch(&mut self) {
        self.score.branches += 1;
    }

    /// A break in the flow that costs a reader the same wherever it is.
    fn flat_cost(&mut self) {
        self.score.cognitive += 1;
    }

    /// A break in the flow that costs more the deeper it is.
    fn nested_cost(&mut self) {
        self.score.cognitive += 1 + self.score.nesting;
    }

    fn nested(&mut self, walk: impl FnOnce(&mut Self)) {
        self.score.nesting += 1;
        walk(self);
        self.score.nesting -= 1;
    }

    fn loop_body(&mut self, body: &Statement) {
        self.branch();
        self.nested_cost();
        self.nested(|scorer| scorer.visit_statement(body));
    }

    /// Walks the operators of one condition from left to right, charging for each change of operator.
    fn logical_runs(&mut self, logical: &LogicalExpression, previous: &mut Option<LogicalOperator>) {
        self.logical_operand(&logical.left, previous);
        self.branch();
        if previous.replace(logical.operator) != Some(logical.operator) {
            self.flat_cost();
        }
        self.logical_operand(&logical.right, previous);
    }

    fn logical_operand(&mut self, operand: &Expression, previous: &mut Option<LogicalOperator>) {
        match operand.without_parentheses() {
            Expression::LogicalExpression(logical) => self.logical_runs(logical, previous),
            other => self.visit_expression(other),
        }
    }

    fn give_name<N: AsRef<str>>(&mut self, value: Option<&Expression>, name: impl FnOnce() -> Option<N>) {
        if let Some(start) = value.and_then(function_start) {
            self.given_names.extend(name().map(|name| (start, name.as_ref().into())));
        }
    }
}

/// Where the function that a value stands for starts, looking through wrappers such as `memo(...)`.
fn function_start(value: &Expression) -> Option<u32> {
    match value.get_inner_expression() {
        Expression::ArrowFunctionExpression(arrow) => Some(arrow.span.start),
        Expression::FunctionExpression(function) => Some(function.span.start),
        Expression::CallExpression(call) if is_wrapper(&call.callee) => {
            function_start(call.arguments.first()?.as_expression()?)
        }
        _ => None,
    }
}

/// A method, such as `list.map`, usually returns something other than the function it is given.
fn is_wrapper(callee: &Expression) -> bool {
    match callee {
        Expression::StaticMemberExpression(member) => member.object.is_specific_id("React"),
        _ => callee.is_identifier_reference(),
    }
}

fn key_name(key: &PropertyKey) -> Option<CompactString> {
    match key {
        PropertyKey::PrivateIdentifier(private) => Some(compact_str::format_compact!("#{}", private.name)),
        _ => key.static_name().map(CompactString::from),
    }
}

fn binding_name<'a>(pattern: &'a BindingPattern) -> Option<&'a str> {
    pattern.get_binding_identifier().map(|identifier| identifier.name.as_str())
}

impl<'a> Visit<'a> for Scorer {
    fn visit_function(&mut self, function: &Function<'a>, flags: ScopeFlags) {
        if function.body.is_none() {
            return;
        }
        let given = self.given_names.remove(&function.span.start);
        let name = function.id.as_ref().map(|id| id.name.as_str().into()).or(given).unwrap_or("<anonymous>".into());
        self.function(name, function.span, &function.params, |scorer| walk::walk_function(scorer, function, flags));
    }

    fn visit_arrow_function_expression(&mut self, arrow: &ArrowFunctionExpression<'a>) {
        let name = self.given_names.remove(&arrow.span.start).unwrap_or("<arrow>".into());
        self.function(name, arrow.span, &arrow.params, |scorer| walk::walk_arrow_function_expression(scorer, arrow));
    }

    fn visit_variable_declarator(&mut self, variable: &VariableDeclarator<'a>) {
        self.give_name(variable.init.as_ref(), || binding_name(&variable.id));
        walk::walk_variable_declarator(self, variable);
    }

    fn visit_object_property(&mut self, property: &ObjectProperty<'a>) {
        self.give_name(Some(&property.value), || key_name(&property.key));
        walk::walk_object_property(self, property);
    }

    fn visit_property_definition(&mut self, property: &PropertyDefinition<'a>) {
        self.give_name(property.value.as_ref(), || key_name(&property.key));
        walk::walk_property_definition(self, property);
    }

    fn visit_method_definition(&mut self, method: &MethodDefinition<'a>) {
        self.given_names.extend(key_name(&method.key).map(|name| (method.value.span.start, name)));
        walk::walk_method_definition(self, method);
    }

    fn visit_export_default_declaration(&mut self, export: &ExportDefaultDeclaration<'a>) {
        if let ExportDefaultDeclarationKind::FunctionDeclaration(function) = &export.declaration {
            self.given_names.insert(function.span.start, "default".into());
        }
        self.give_name(export.declaration.as_expression(), || Some("default"));
        walk::walk_export_default_declaration(self, export);
    }

    fn visit_assignment_expression(&mut self, assignment: &AssignmentExpression<'a>) {
        if assignment.operator.is_logical() {
            self.branch();
        }
        self.give_name(Some(&assignment.right), || assignment.left.get_identifier_name());
        walk::walk_assignment_expression(self, assignment);
    }

    fn visit_if_statement(&mut self, mut statement: &IfStatement<'a>) {
        self.nested_cost();
        loop {
            self.branch();
            self.visit_expression(&statement.test);
            self.nested(|scorer| scorer.visit_statement(&statement.consequent));
            let Some(alternate) = &statement.alternate else { return };
            self.flat_cost();
            match alternate {
                Statement::IfStatement(else_if) => statement = else_if,
                _ => return self.nested(|scorer| scorer.visit_statement(alternate)),
            }
        }
    }

    fn visit_conditional_expression(&mut self, ternary: &ConditionalExpression<'a>) {
        self.branch();
        self.nested_cost();
        self.visit_expression(&ternary.test);
        self.nested(|scorer| {
            scorer.visit_expression(&ternary.consequent);
            scorer.visit_expression(&ternary.alternate);
        });
    }

    fn visit_for_statement(&mut self, statement: &ForStatement<'a>) {
        if let Some(init) = &statement.init {
            self.visit_for_statement_init(init);
        }
        for expression in statement.test.iter().chain(&statement.update) {
            self.visit_expression(expression);
        }
        self.loop_body(&statement.body);
    }

    fn visit_for_in_statement(&mut self, statement: &ForInStatement<'a>) {
        self.visit_for_statement_left(&statement.left);
        self.visit_expression(&statement.right);
        self.loop_body(&statement.body);
    }

    fn visit_for_of_statement(&mut self, statement: &ForOfStatement<'a>) {
        self.visit_for_statement_left(&statement.left);
        self.visit_expression(&statement.right);
        self.loop_body(&statement.body);
    }

    fn visit_while_statement(&mut self, statement: &WhileStatement<'a>) {
        self.visit_expression(&statement.test);
        self.loop_body(&statement.body);
    }

    fn visit_do_while_statement(&mut self, statement: &DoWhileStatement<'a>) {
        self.loop_body(&statement.body);
        self.visit_expression(&statement.test);
    }

    fn visit_switch_statement(&mut self, switch: &SwitchStatement<'a>) {
        self.nested_cost();
        self.visit_expression(&switch.discriminant);
        self.nested(|scorer| scorer.visit_switch_cases(&switch.cases));
    }

    fn visit_switch_case(&mut self, case: &SwitchCase<'a>) {
        if case.test.is_some() {
            self.branch();
        }
        walk::walk_switch_case(self, case);
    }

    fn visit_catch_clause(&mut self, clause: &CatchClause<'a>) {
        self.branch();
        self.nested_cost();
        self.nested(|scorer| walk::walk_catch_clause(scorer, clause));
    }

    fn visit_break_statement(&mut self, jump: &BreakStatement<'a>) {
        if jump.label.is_some() {
            self.flat_cost();
        }
    }

    fn visit_continue_statement(&mut self, jump: &ContinueStatement<'a>) {
        if jump.label.is_some() {
            self.flat_cost();
        }
    }

    fn visit_logical_expression(&mut self, logical: &LogicalExpression<'a>) {
        self.logical_runs(logical, &mut None);
    }

    fn visit_chain_expression(&mut self, chain: &ChainExpression<'a>) {
        self.branch();
        walk::walk_chain_expression(self, chain);
    }

    // Types hold nothing that runs.
    fn visit_ts_type(&mut self, _: &TSType<'a>) {}
}
