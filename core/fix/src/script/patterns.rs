//! Takes names out of a destructuring pattern without changing what the others get.

use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_span::GetSpan;

use super::editor::Editor;
use super::effects::Effects;
use super::outline::bound_names;

/// Removes all the dead names of a pattern that also has live ones, or else does nothing. Tells which.
pub(super) fn cut<'a>(
    editor: &mut Editor,
    pattern: &BindingPattern<'a>,
    effects: &Effects<'_, 'a>,
    is_dead: &dyn Fn(&str) -> bool,
) -> bool {
    let mut attempt = editor.clone();
    let is_done = Cutter { editor: &mut attempt, effects, is_dead }.cut(pattern);
    if is_done {
        *editor = attempt;
    }
    is_done
}

struct Cutter<'c, 't, 's, 'a> {
    editor: &'c mut Editor<'t>,
    effects: &'c Effects<'s, 'a>,
    is_dead: &'c dyn Fn(&str) -> bool,
}

impl<'a> Cutter<'_, '_, '_, 'a> {
    fn cut(&mut self, pattern: &BindingPattern<'a>) -> bool {
        if !self.has_dead(pattern) {
            return true;
        }
        match pattern {
            BindingPattern::BindingIdentifier(_) => false,
            BindingPattern::AssignmentPattern(defaulted) => self.cut(&defaulted.left),
            // The rest would gain whatever we take out.
            BindingPattern::ObjectPattern(object) => object.rest.is_none() && self.cut_object(object),
            BindingPattern::ArrayPattern(array) => {
                array.rest.as_ref().is_none_or(|rest| !self.has_dead(&rest.argument)) && self.cut_array(array)
            }
        }
    }

    fn cut_object(&mut self, object: &ObjectPattern<'a>) -> bool {
        let goes = |property: &BindingProperty<'a>| {
            self.is_all_dead(&property.value) && !self.effects.of(|search| search.visit_binding_property(property))
        };
        let list: Vec<_> = object.properties.iter().map(|property| (property.span, goes(property))).collect();
        self.editor.remove_from_list(&list);
        object.properties.iter().zip(list).all(|(property, (_, goes))| goes || self.cut(&property.value))
    }

    /// A hole keeps the others in their places.
    fn cut_array(&mut self, array: &ArrayPattern<'a>) -> bool {
        let elements: Vec<_> = array.elements.iter().flatten().collect();
        let goes = |element: &BindingPattern<'a>| {
            self.is_all_dead(element) && !self.effects.of(|search| search.visit_binding_pattern(element))
        };
        let mut list: Vec<_> = elements.iter().map(|element| (element.span(), goes(element))).collect();
        let can_shorten = array.rest.is_none() && !self.effects.of(|search| search.visit_array_pattern(array));
        let tail =
            if can_shorten { list.iter().rposition(|(_, goes)| !goes).map_or(0, |at| at + 1) } else { list.len() };
        if !can_shorten && array.rest.is_none() && list.last().is_some_and(|(_, goes)| *goes) {
            return false;
        }
        for (element, (span, goes)) in elements.iter().zip(&mut list).take(tail) {
            if std::mem::take(goes) {
                self.editor.replace(*span, "");
            } else if !self.cut(element) {
                return false;
            }
        }
        self.editor.remove_from_list(&list);
        true
    }

    fn has_dead(&self, pattern: &BindingPattern) -> bool {
        bound_names(pattern).into_iter().any(self.is_dead)
    }

    fn is_all_dead(&self, pattern: &BindingPattern) -> bool {
        self.has_dead(pattern) && bound_names(pattern).into_iter().all(self.is_dead)
    }
}
