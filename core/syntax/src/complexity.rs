//! Cyclomatic and cognitive complexity of each function.
//!
//! A nested function is scored apart from the one around it, and code outside any function is not scored.

use compact_str::CompactString;
use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};
use oxc_syntax::scope::ScopeFlags;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

const THRESHOLD_MARKER: &str = "fallow-override-threshold-next-line";

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FunctionMetrics {
    /// Its own name, or that of what it is given to; else `<arrow>` or `<anonymous>`.
    pub name: CompactString,
    /// Where the function starts.
    pub offset: u32,
    /// The offset just past it.
    pub end: u32,
    pub cyclomatic: u32,
    /// The part of `cyclomatic` that comes from chains such as `kind === "a" || kind === "b"`.
    pub membership_branches: u32,
    pub cognitive: u32,
    pub param_count: u32,
}

/// What one construct adds to one measure.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Increment {
    pub offset: u32,
    /// Such as `if` or `logical-or`.
    pub kind: &'static str,
    pub is_cognitive: bool,
    /// The depth that a cognitive increment pays for, on top of 1.
    pub nesting: u32,
    /// It is among [`FunctionMetrics::membership_branches`].
    pub is_membership: bool,
}

/// A `fallow-override-threshold-next-line` comment.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ThresholdComment {
    /// The offset just past the comment.
    pub end: u32,
    /// What follows the marker.
    pub text: String,
}

/// The functions that have a body, in source order.
pub(crate) fn extract(program: &Program) -> Vec<FunctionMetrics> {
    let mut scorer = Scorer::default();
    scorer.visit_program(program);
    scorer.functions
}

/// The increments of each function, by its offset.
pub fn complexity_increments(program: &Program) -> FxHashMap<u32, Vec<Increment>> {
    let mut scorer = Scorer { increments: Some(FxHashMap::default()), ..Scorer::default() };
    scorer.visit_program(program);
    scorer.increments.unwrap_or_default()
}

pub(crate) fn threshold_comments(program: &Program) -> Vec<ThresholdComment> {
    let read = |comment: &Comment| {
        let content = comment.content_span().source_text(program.source_text);
        let text = content.trim_start_matches(['*', ' ', '\t', '\r', '\n']).strip_prefix(THRESHOLD_MARKER)?;
        Some(ThresholdComment { end: comment.span.end, text: text.trim().to_owned() })
    };
    program.comments.iter().filter_map(read).collect()
}

#[derive(Default)]
struct Scorer {
    /// Kept only on request.
    increments: Option<FxHashMap<u32, Vec<Increment>>>,
    functions: Vec<FunctionMetrics>,
    score: Score,
    /// Names waiting for the function that starts at an offset.
    given_names: FxHashMap<u32, CompactString>,
}

/// The tally of the innermost function.
#[derive(Default)]
struct Score {
    /// Where the function starts; `None` outside any.
    offset: Option<u32>,
    branches: u32,
    membership_branches: u32,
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
        let outer = std::mem::replace(&mut self.score, Score { offset: Some(span.start), ..Score::default() });
        walk(self);
        let score = std::mem::replace(&mut self.score, outer);
        self.functions[index].cyclomatic = 1 + score.branches;
        self.functions[index].membership_branches = score.membership_branches;
        self.functions[index].cognitive = score.cognitive;
    }

    fn add(&mut self, increment: Increment) {
        let tally = if increment.is_cognitive { &mut self.score.cognitive } else { &mut self.score.branches };
        *tally += 1 + increment.nesting;
        self.score.membership_branches += u32::from(increment.is_membership);
        if let Some((increments, function)) = self.increments.as_mut().zip(self.score.offset) {
            increments.entry(function).or_default().push(increment);
        }
    }

    /// One more path through the function.
    fn branch(&mut self, kind: &'static str, offset: u32) {
        self.add(Increment { offset, kind, is_cognitive: false, nesting: 0, is_membership: false });
    }

    /// A break in the flow that costs a reader the same wherever it is.
    fn flat_cost(&mut self, kind: &'static str, offset: u32) {
        self.add(Increment { offset, kind, is_cognitive: true, nesting: 0, is_membership: false });
    }

    /// A break in the flow that costs more the deeper it is.
    fn nested_cost(&mut self, kind: &'static str, offset: u32) {
        self.add(Increment { offset, kind, is_cognitive: true, nesting: self.score.nesting, is_membership: false });
    }

    fn nested(&mut self, walk: impl FnOnce(&mut Self)) {
        self.score.nesting += 1;
        walk(self);
        self.score.nesting -= 1;
    }

    fn loop_body(&mut self, kind: &'static str, offset: u32, body: &Statement) {
        self.branch(kind, offset);
        self.nested_cost(kind, offset);
        self.nested(|scorer| scorer.visit_statement(body));
    }

    /// Walks the operators of one condition from left to right, charging for each change of operator.
    /// `chain` says, inside a chain of `||`, whether that tests membership.
    fn logical_runs(
        &mut self,
        logical: &LogicalExpression,
        previous: &mut Option<LogicalOperator>,
        chain: Option<bool>,
    ) {
        let chain = logical.operator.is_or().then(|| chain.unwrap_or_else(|| tests_membership(logical)));
        self.logical_operand(&logical.left, previous, chain);
        let kind = match logical.operator {
            LogicalOperator::And => "logical-and",
            LogicalOperator::Or => "logical-or",
            LogicalOperator::Coalesce => "nullish-coalescing",
        };
        let offset = logical.right.span().start;
        self.add(Increment { offset, kind, is_cognitive: false, nesting: 0, is_membership: chain == Some(true) });
        if previous.replace(logical.operator) != Some(logical.operator) {
            self.flat_cost(kind, offset);
        }
        self.logical_operand(&logical.right, previous, chain);
    }

    fn logical_operand(&mut self, operand: &Expression, previous: &mut Option<LogicalOperator>, chain: Option<bool>) {
        match operand.without_parentheses() {
            Expression::LogicalExpression(logical) => self.logical_runs(logical, previous, chain),
            other => self.visit_expression(other),
        }
    }

    fn give_name<N: AsRef<str>>(&mut self, value: Option<&Expression>, name: impl FnOnce() -> Option<N>) {
        if let Some(start) = value.and_then(function_start) {
            self.given_names.extend(name().map(|name| (start, name.as_ref().into())));
        }
    }
}

/// Whether a whole chain of `||` compares one identifier with literals, as in `kind === "a" || kind === "b"`.
fn tests_membership(chain: &LogicalExpression) -> bool {
    let (mut pending, mut subject) = (vec![&chain.left, &chain.right], None);
    while let Some(operand) = pending.pop() {
        match operand.without_parentheses() {
            Expression::LogicalExpression(inner) if inner.operator.is_or() => {
                pending.extend([&inner.left, &inner.right])
            }
            other => match compared_with_literal(other) {
                Some(name) if *subject.get_or_insert(name) == name => {}
                _ => return false,
            },
        }
    }
    true
}

fn compared_with_literal<'a>(comparison: &'a Expression) -> Option<&'a str> {
    let Expression::BinaryExpression(binary) = comparison else { return None };
    match (binary.left.without_parentheses(), binary.right.without_parentheses()) {
        (Expression::Identifier(name), literal) | (literal, Expression::Identifier(name))
            if binary.operator == BinaryOperator::StrictEquality
                && literal.is_literal()
                && !matches!(literal, Expression::RegExpLiteral(_)) =>
        {
            Some(name.name.as_str())
        }
        _ => None,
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
            self.branch("logical-assignment", assignment.span.start);
        }
        self.give_name(Some(&assignment.right), || assignment.left.get_identifier_name());
        walk::walk_assignment_expression(self, assignment);
    }

    fn visit_if_statement(&mut self, mut statement: &IfStatement<'a>) {
        let mut kind = "if";
        self.nested_cost(kind, statement.span.start);
        loop {
            self.branch(kind, statement.span.start);
            self.visit_expression(&statement.test);
            self.nested(|scorer| scorer.visit_statement(&statement.consequent));
            let Some(alternate) = &statement.alternate else { return };
            kind = if matches!(alternate, Statement::IfStatement(_)) { "else-if" } else { "else" };
            self.flat_cost(kind, alternate.span().start);
            match alternate {
                Statement::IfStatement(else_if) => statement = else_if,
                _ => return self.nested(|scorer| scorer.visit_statement(alternate)),
            }
        }
    }

    fn visit_conditional_expression(&mut self, ternary: &ConditionalExpression<'a>) {
        self.branch("ternary", ternary.span.start);
        self.nested_cost("ternary", ternary.span.start);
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
        self.loop_body("for", statement.span.start, &statement.body);
    }

    fn visit_for_in_statement(&mut self, statement: &ForInStatement<'a>) {
        self.visit_for_statement_left(&statement.left);
        self.visit_expression(&statement.right);
        self.loop_body("for-in", statement.span.start, &statement.body);
    }

    fn visit_for_of_statement(&mut self, statement: &ForOfStatement<'a>) {
        self.visit_for_statement_left(&statement.left);
        self.visit_expression(&statement.right);
        self.loop_body("for-of", statement.span.start, &statement.body);
    }

    fn visit_while_statement(&mut self, statement: &WhileStatement<'a>) {
        self.visit_expression(&statement.test);
        self.loop_body("while", statement.span.start, &statement.body);
    }

    fn visit_do_while_statement(&mut self, statement: &DoWhileStatement<'a>) {
        self.loop_body("do-while", statement.span.start, &statement.body);
        self.visit_expression(&statement.test);
    }

    fn visit_switch_statement(&mut self, switch: &SwitchStatement<'a>) {
        self.nested_cost("switch", switch.span.start);
        self.visit_expression(&switch.discriminant);
        self.nested(|scorer| scorer.visit_switch_cases(&switch.cases));
    }

    fn visit_switch_case(&mut self, case: &SwitchCase<'a>) {
        if case.test.is_some() {
            self.branch("case", case.span.start);
        }
        walk::walk_switch_case(self, case);
    }

    fn visit_catch_clause(&mut self, clause: &CatchClause<'a>) {
        self.branch("catch", clause.span.start);
        self.nested_cost("catch", clause.span.start);
        self.nested(|scorer| walk::walk_catch_clause(scorer, clause));
    }

    fn visit_break_statement(&mut self, jump: &BreakStatement<'a>) {
        if jump.label.is_some() {
            self.flat_cost("labeled-break", jump.span.start);
        }
    }

    fn visit_continue_statement(&mut self, jump: &ContinueStatement<'a>) {
        if jump.label.is_some() {
            self.flat_cost("labeled-continue", jump.span.start);
        }
    }

    fn visit_logical_expression(&mut self, logical: &LogicalExpression<'a>) {
        self.logical_runs(logical, &mut None, None);
    }

    fn visit_chain_expression(&mut self, chain: &ChainExpression<'a>) {
        self.branch("optional-chain", chain.span.start);
        walk::walk_chain_expression(self, chain);
    }

    // Types hold nothing that runs.
    fn visit_ts_type(&mut self, _: &TSType<'a>) {}
}
