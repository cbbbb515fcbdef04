//! Where a search ends: at a source, or at a trusted value.

use fallow_syntax::flow::Value;

use super::{MOST_MEMBERS, Search, State};
use crate::catalogue::{CATALOGUE, Class, Origin, Role, Source, Step};
use crate::operands::ITEM;
use crate::program::{RoutineRef, Spot};
use crate::resolve::{Thing, Things, roles, step};

impl<'s> Search<'_, '_, 's> {
    /// Whether the catalogue has the last word on the value: it is a source, or trusted.
    pub(super) fn is_settled(&mut self, state: &State<'s>, value: &'s Value) -> bool {
        use Value::{Call, Global, Import, Index, Member, Parameter, Typed};
        if !matches!(value, Global(_) | Import(..) | Parameter(..) | Member(..) | Index(..) | Call(_) | Typed(..)) {
            return false;
        }
        let mut things = self.resolver.things(state.spot);
        let by_name =
            CATALOGUE.named_sources.iter().filter(|it| it.class == self.goal.class && state.members.is_empty());
        let mut source =
            by_name.copied().find(|source| self.name_of(state.spot).is_some_and(|name| source.takes_name(name)));
        // A parameter may be trusted for one caller and not for another.
        let can_be_trusted =
            !matches!(value, Parameter(..) | Typed(..)) && !things.iter().any(|it| matches!(it, Thing::Own(_)));
        let (mut is_trusted, mut members) = (false, state.members.iter().rev());
        while source.is_none() && !things.is_empty() {
            let next = members.next();
            source = self.source_among(&things, next.copied());
            is_trusted |= can_be_trusted && roles(&things).any(|role| matches!(role, Role::Trusted));
            things = next.map_or(Things::new(), |name| {
                step(&things, if *name == ITEM { Step::Item } else { Step::Member(name) })
            });
        }
        match source {
            // The callers tell better where it was read.
            Some(_) if self.is_passed_on(state.spot) => return false,
            Some(source) if source.is_own_url && self.goal.hazard.is_of_url() && !state.is_piece() => {}
            Some(source) if !source.harmless.contains(&self.goal.hazard) => {
                self.note(state, Origin::Source, Some(source))
            }
            _ => {}
        }
        source.is_some() || (is_trusted && self.goal.class == Class::Untrusted && !self.is_passed_on(state.spot))
    }

    /// Whether a value is what it is only because the project's own code hands it over.
    fn is_passed_on(&mut self, spot: Spot) -> bool {
        let mut at = spot;
        for _ in 0..MOST_MEMBERS * 2 {
            at = match self.program[at] {
                Value::Member(object, _) | Value::Index(object, _) => {
                    let objects = self.resolver.things(at.to(object));
                    return self.goal.class == Class::Untrusted
                        && objects.iter().any(|it| matches!(it, Thing::Own(_) | Thing::Module(_)))
                        && !objects.iter().any(|it| matches!(it, Thing::Api(_)));
                }
                Value::Typed(value, ty) if !self.is_source(at.to(ty)) => at.to(value),
                Value::Parameter(routine, position) => {
                    let (program, routine) = (self.program, RoutineRef { module: at.module, routine });
                    let mut arguments = program
                        .callers(routine)
                        .iter()
                        .flat_map(|call| program.arguments_for(*call, routine, position));
                    return arguments.any(|argument| self.is_source(argument));
                }
                Value::Call(_) => return !self.program.callees(at).is_empty(),
                _ => return false,
            };
        }
        false
    }

    fn is_source(&mut self, spot: Spot) -> bool {
        let things = self.resolver.things(spot);
        self.source_among(&things, None).is_some()
    }

    fn source_among(&self, things: &[Thing], member: Option<&str>) -> Option<&'static Source> {
        let fits = |source: &Source| {
            source.class == self.goal.class && (source.named.is_none() || member.is_none_or(|it| source.takes_name(it)))
        };
        roles(things)
            .find_map(|role| if let Role::Source(source) = role { fits(source).then_some(source) } else { None })
    }

    fn name_of(&self, spot: Spot) -> Option<&'s str> {
        match self.program.value(spot) {
            Value::Member(_, name) => Some(name),
            Value::Parameter(routine, at) => self.program.flows(spot.module).routines[*routine]
                .parameters
                .get(usize::from(*at))
                .map(|it| it.as_str()),
            _ => None,
        }
    }
}
