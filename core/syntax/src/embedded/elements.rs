//! What a tag gives to the component that it renders.

use super::document::{camelized, capitalized};
use super::lexer::is_identifier;
use super::markup::Tag;
use super::vue::Directive;
use crate::Name;
use crate::component::Element;

pub(super) fn vue(offset: u32, tag: &Tag) -> Element {
    let mut element = Element { offset, is_held: tag.has("ref") || tag.has(":ref"), ..Element::default() };
    for attribute in &tag.attributes {
        let Some(directive) = Directive::of(attribute) else {
            element.props.push(camelized(attribute.name).into());
            continue;
        };
        let name = camelized(directive.argument.split('.').next().unwrap_or_default());
        match directive.name {
            "model" if name.is_empty() => element.props.extend(["modelValue".into(), "value".into()]),
            "bind" | "model" | "on" if name.is_empty() || name.starts_with('[') => element.is_open = true,
            "bind" | "model" => element.props.push(name.into()),
            // A listener is a prop by another spelling.
            "on" => element.props.push(Name::from("on") + &*capitalized(&name)),
            _ => {}
        }
    }
    element
}

/// In Svelte, Astro and MDX.
pub(super) fn braced(offset: u32, tag: &Tag) -> Element {
    let mut element = Element { offset, ..Element::default() };
    for attribute in &tag.attributes {
        let name = if attribute.name.is_empty() { attribute.value.trim() } else { attribute.name };
        match name.split('|').next().and_then(|name| name.split_once(':')) {
            _ if attribute.name.is_empty() && !is_identifier(name) => element.is_open = true,
            Some(("bind", "this")) => element.is_open = true,
            Some(("bind", prop)) => {
                element.props.push(prop.into());
                element.bound.push(prop.into());
            }
            Some(("on", event)) => element.listeners.push(event.into()),
            _ => element.props.push(name.into()),
        }
    }
    element.props.extend(tag.has_children().then(|| "children".into()));
    element
}
