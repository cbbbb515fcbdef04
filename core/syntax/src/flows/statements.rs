//! Statements: forks, loops and ways out.

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::GetSpan;
use oxc_syntax::scope::ScopeFlags;

use super::facts::{Comparison, Outcome, UNDEFINED, UNKNOWN, Value, ValueId};
use super::{Ending, Walker};

const NEVER_RETURNING: [&str; 4] = ["process.exit", "exit", "Deno.exit", "ctx.throw"];

impl<'a> Visit<'a> for Walker<'_, 'a> {
    fn visit_expression(&mut self, expression: &Expression<'a>) {
        self.value(expression);
    }

    fn visit_ts_type(&mut self, _: &TSType<'a>) {}

    fn visit_expression_statement(&mut self, statement: &ExpressionStatement<'a>) {
        let value = self.value(&statement.expression);
        match &self.flows[value] {
            Value::Call(call) if NEVER_RETURNING.contains(&call.written.as_str()) => self.ending = Ending::Leaves,
            Value::Call(call) if !call.arguments.is_empty() => self.assume(value, Outcome::Returned),
            _ => {}
        }
    }

    fn visit_variable_declarator(&mut self, variable: &VariableDeclarator<'a>) {
        let value = variable.init.as_ref().map_or(UNDEFINED, |init| self.value(init));
        self.bind_typed(&variable.id, value, variable.type_annotation.as_deref());
    }

    fn visit_export_declaration(&mut self, export: &ExportDeclaration<'a>) {
        self.visit_declaration(&export.declaration);
        // In Svelte this declares a prop, which the parent sets.
        if let Declaration::VariableDeclaration(declared) = &export.declaration
            && declared.kind == VariableDeclarationKind::Let
        {
            let unset = declared.declarations.iter().filter(|it| it.init.as_ref().is_none_or(is_empty));
            unset.for_each(|variable| self.bind(&variable.id, UNKNOWN));
        }
    }

    fn visit_function(&mut self, function: &Function<'a>, _: ScopeFlags) {
        self.function(function, UNKNOWN);
    }

    fn visit_class(&mut self, class: &Class<'a>) {
        self.class(class);
    }

    fn visit_ts_enum_declaration(&mut self, declaration: &TSEnumDeclaration<'a>) {
        self.enumeration(declaration);
    }

    fn visit_export_default_declaration(&mut self, export: &ExportDefaultDeclaration<'a>) {
        let value = match &export.declaration {
            ExportDefaultDeclarationKind::FunctionDeclaration(function) => self.function(function, UNKNOWN),
            ExportDefaultDeclarationKind::ClassDeclaration(class) => self.class(class),
            other => other.as_expression().map_or(UNKNOWN, |expression| self.value(expression)),
        };
        if value != UNKNOWN {
            self.flows.top_level.push(("default".into(), value));
        }
    }

    fn visit_ts_export_assignment(&mut self, export: &TSExportAssignment<'a>) {
        let value = self.value(&export.expression);
        self.flows.top_level.push(("default".into(), value));
    }

    fn visit_if_statement(&mut self, fork: &IfStatement<'a>) {
        let test = self.value(&fork.test);
        let yes = self.branch(Some((test, Outcome::Truthy)), |it| it.visit_statement(&fork.consequent));
        let no = self.branch(Some((test, Outcome::Falsy)), |it| {
            fork.alternate.iter().for_each(|alternate| it.visit_statement(alternate));
        });
        self.join([yes, no]);
    }

    fn visit_switch_statement(&mut self, switch: &SwitchStatement<'a>) {
        let subject = self.value(&switch.discriminant);
        let mut ending =
            if switch.cases.iter().any(|case| case.test.is_none()) { Ending::Leaves } else { Ending::Open };
        for case in &switch.cases {
            let condition = case.test.as_ref().map(|test| {
                let label = self.value(test);
                (self.add(Value::Compare(Comparison::Equal, subject, label), case.span.start), Outcome::Truthy)
            });
            self.maybe(condition, |it| {
                it.visit_statements(&case.consequent);
                if it.ending != Ending::Leaves && !case.consequent.is_empty() {
                    ending = Ending::Open;
                }
            });
        }
        self.ending = self.ending.max(ending);
    }

    fn visit_try_statement(&mut self, attempt: &TryStatement<'a>) {
        let tried = self.branch(None, |it| it.visit_block_statement(&attempt.block));
        let caught = self.branch(None, |it| match &attempt.handler {
            Some(handler) => {
                handler.param.iter().for_each(|error| it.bind(&error.pattern, UNKNOWN));
                it.visit_block_statement(&handler.body);
            }
            None => it.ending = Ending::Leaves,
        });
        self.join([tried, caught]);
        attempt.finalizer.iter().for_each(|finalizer| self.visit_block_statement(finalizer));
    }

    fn visit_for_of_statement(&mut self, each: &ForOfStatement<'a>) {
        let collection = self.value(&each.right);
        self.each(&each.left, collection, &each.body);
    }

    fn visit_for_in_statement(&mut self, each: &ForInStatement<'a>) {
        let object = self.value(&each.right);
        let keys = self.keys_of(object, each.span.start);
        self.each(&each.left, keys, &each.body);
    }

    fn visit_for_statement(&mut self, it: &ForStatement<'a>) {
        self.maybe(None, |walker| walk::walk_for_statement(walker, it));
    }

    fn visit_while_statement(&mut self, it: &WhileStatement<'a>) {
        self.maybe(None, |walker| walk::walk_while_statement(walker, it));
    }

    fn visit_do_while_statement(&mut self, it: &DoWhileStatement<'a>) {
        self.maybe(None, |walker| walk::walk_do_while_statement(walker, it));
    }

    fn visit_labeled_statement(&mut self, it: &LabeledStatement<'a>) {
        self.maybe(None, |walker| walker.visit_statement(&it.body));
    }

    fn visit_return_statement(&mut self, statement: &ReturnStatement<'a>) {
        let value = statement.argument.as_ref().map_or(UNDEFINED, |argument| self.value(argument));
        self.give_back(value);
        self.ending = Ending::Leaves;
    }

    fn visit_throw_statement(&mut self, statement: &ThrowStatement<'a>) {
        self.value(&statement.argument);
        self.ending = Ending::Leaves;
    }

    fn visit_break_statement(&mut self, _: &BreakStatement<'a>) {
        self.ending = self.ending.max(Ending::Jumps);
    }

    fn visit_continue_statement(&mut self, _: &ContinueStatement<'a>) {
        self.ending = self.ending.max(Ending::Jumps);
    }
}

impl<'a> Walker<'_, 'a> {
    fn each(&mut self, left: &ForStatementLeft<'a>, collection: ValueId, body: &Statement<'a>) {
        self.maybe(None, |it| {
            let item = it.item(collection, left.span().start);
            match left {
                ForStatementLeft::VariableDeclaration(declared) => {
                    declared.declarations.iter().for_each(|variable| it.bind(&variable.id, item));
                }
                target => target.as_assignment_target().into_iter().for_each(|target| it.put(target, item)),
            }
            it.visit_statement(body);
        });
    }
}

fn is_empty(value: &Expression) -> bool {
    value.is_null_or_undefined() || value.is_specific_string_literal("")
}
