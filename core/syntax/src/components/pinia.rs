//! The members of Pinia stores.

use oxc_ast::AstKind;
use oxc_ast::ast::{CallExpression, Expression, ObjectExpression};
use oxc_span::Span;

use super::Reader;
use super::facts::{Member, Store};
use super::syntax::{argument, has_spread, member, object, option, parameters, properties, returned_object};

/// Members of every store that show all of its state or actions.
pub(super) const WINDOWS: &[&str] = &["$state", "$subscribe", "$onAction", "$patch"];

impl<'a> Reader<'_, 'a> {
    #[inline(never)]
    pub(super) fn read_stores(&mut self) {
        for (symbol, value) in self.top_level_values() {
            let Expression::CallExpression(call) = value else { continue };
            if self.api(&call.callee, "pinia") == Some("defineStore")
                && let Some(members) = self.store_members(call)
            {
                let name = self.declare(symbol);
                self.facts.stores.push(Store { name, members });
            }
        }
    }

    fn store_members(&self, call: &'a CallExpression<'a>) -> Option<Vec<Member>> {
        let definition = argument(call, 1).or(argument(call, 0))?;
        let mut members = match object(definition) {
            Some(options) => {
                let words = self.member_words(options.node_id(), Span::default());
                let is_open = self.leaks_this(call.node_id()) || WINDOWS.iter().any(|name| words.contains(*name));
                let mut members = self.option_members(options).filter(|_| !is_open)?;
                members.iter_mut().for_each(|member| member.is_used = words.contains(&member.name));
                members
            }
            None => self.setup_members(returned_object(definition)?),
        };
        // Plugins take the names of members, as in `persist: { pick: ['token'] }`.
        if let Some(options) = argument(call, 2).and_then(object) {
            let strings = self.member_words(options.node_id(), Span::default());
            members.iter_mut().for_each(|member| member.is_used |= strings.contains(&member.name));
        }
        // Pinia calls an action named `$reset` in place of its own.
        members.retain(|member| !member.name.starts_with('$'));
        Some(members)
    }

    fn option_members(&self, options: &'a ObjectExpression<'a>) -> Option<Vec<Member>> {
        let mut tables = Vec::from_iter(option(options, "state").and_then(returned_object));
        for key in ["getters", "actions"] {
            let Some(table) = option(options, key) else { continue };
            // Functions that are written elsewhere can read anything.
            let table = object(table).filter(|table| !has_spread(table))?;
            for property in properties(table) {
                if let Some(state) = parameters(&property.value)?.items.first().filter(|_| key == "getters") {
                    self.reads_of_pattern(&state.pattern)?;
                }
            }
            tables.push(table);
        }
        let members = tables.into_iter().flat_map(properties).filter_map(|property| member(&property.key));
        (!has_spread(options)).then(|| members.collect())
    }

    /// Pinia needs all state to be returned, so what the store itself uses is not dead.
    fn setup_members(&self, returned: &'a ObjectExpression<'a>) -> Vec<Member> {
        let is_used = |value: &'a Expression<'a>| {
            // `readonly(state)` and `skipHydrate(state)` stand for the state.
            let value = match value {
                Expression::CallExpression(wrapper) => argument(wrapper, 0).unwrap_or(value),
                _ => value,
            };
            let symbol = value.get_identifier_reference().and_then(|name| self.symbol_of(name));
            symbol.is_some_and(|symbol| {
                let is_import = matches!(self.semantic.symbol_declaration(symbol).kind(), AstKind::ImportSpecifier(_));
                !is_import && self.references(symbol).nth(1).is_some()
            })
        };
        properties(returned)
            .filter_map(|property| Some(Member { is_used: is_used(&property.value), ..member(&property.key)? }))
            .collect()
    }
}
