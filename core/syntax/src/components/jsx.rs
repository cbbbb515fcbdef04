//! Function components, and the JSX elements that render them.

use oxc_ast::AstKind;
use oxc_ast::ast::{Expression, FormalParameters, JSXAttributeItem, JSXChild, JSXElement, TSType};
use oxc_semantic::{NodeId, SymbolId};

use super::Reader;
use super::facts::{Component, Element, Framework};
use super::props::merged;
use super::syntax::{argument, parameters};

impl<'a> Reader<'_, 'a> {
    #[inline(never)]
    pub(super) fn read_jsx(&mut self) {
        for declaration in self.top_level() {
            match declaration {
                AstKind::Function(function) => {
                    let Some(name) = &function.id else { continue };
                    self.read_function(name.symbol_id(), declaration.node_id(), &function.params, None);
                }
                AstKind::VariableDeclarator(variable) => {
                    let name = variable.id.get_binding_identifier();
                    let Some((name, parameters)) = name.zip(variable.init.as_ref().and_then(unwrapped)) else {
                        continue;
                    };
                    // `FC<Props>`
                    let props = variable.type_annotation.as_ref().and_then(|given| match &given.type_annotation {
                        TSType::TSTypeReference(generic) => generic.type_arguments.as_ref()?.params.first(),
                        _ => None,
                    });
                    self.read_function(name.symbol_id(), declaration.node_id(), parameters, props);
                }
                _ => {}
            }
        }
    }

    fn read_function(
        &mut self,
        symbol: SymbolId,
        node: NodeId,
        parameters: &FormalParameters<'a>,
        props_type: Option<&TSType<'a>>,
    ) -> Option<()> {
        let props = parameters.items.first()?;
        let is_jsx = |kind| matches!(kind, AstKind::JSXElement(_) | AstKind::JSXFragment(_));
        if !self.semantic.scoping().symbol_name(symbol).starts_with(char::is_uppercase)
            || !self.subtree(node).any(is_jsx)
        {
            return None;
        }
        let reads = self.reads_of_pattern(&props.pattern)?;
        let given = props.type_annotation.as_ref().map(|given| &given.type_annotation);
        let mut declared = self.declared_by(given.or(props_type)).members;
        // A prop that is only in the type may be there for a wrapper, a comparison or a parent that inspects children.
        let read: rustc_hash::FxHashSet<_> = reads.iter().map(|read| read.name.clone()).collect();
        declared.retain(|prop| read.contains(&prop.name));
        let offset = self.semantic.scoping().symbol_span(symbol).start;
        let component = Component::new(&self.declare(Some(symbol)), offset, Framework::React);
        self.facts.components.push(Component { props: merged(reads, declared), ..component });
        Some(())
    }
}

/// The parameters of a function, inside any `memo` and `forwardRef`.
fn unwrapped<'a>(mut value: &'a Expression<'a>) -> Option<&'a FormalParameters<'a>> {
    while let Expression::CallExpression(call) = value.get_inner_expression() {
        let is_plain = matches!(call.callee_name()?, "memo" | "forwardRef") && call.arguments.len() == 1;
        value = argument(call, 0).filter(|_| is_plain)?;
    }
    parameters(value)
}

pub(super) fn element(jsx: &JSXElement) -> Element {
    let mut element = Element { offset: jsx.span.start, ..Element::default() };
    for attribute in &jsx.opening_element.attributes {
        match attribute {
            JSXAttributeItem::Attribute(named) => element.props.push(named.name.get_identifier().name.as_str().into()),
            JSXAttributeItem::SpreadAttribute(_) => element.is_open = true,
        }
    }
    if jsx.children.iter().any(|child| !matches!(child, JSXChild::Text(text) if text.value.trim().is_empty())) {
        element.props.push("children".into());
    }
    element
}
