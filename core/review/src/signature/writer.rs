//! Writes the signature of a function, a value or a class.

use std::collections::BTreeMap;

use oxc_ast::ast::{
    BindingPattern, Class, ClassElement, Expression, FormalParameter, FormalParameters, Function, MethodDefinitionKind,
    Program, PropertyKey, TSAccessibility, TSTypeAnnotation,
};
use oxc_span::{GetSpan, Span};

use super::words::words;
use super::{Signature, Signatures};

pub(super) struct Writer<'w> {
    pub program: &'w Program<'w>,
    pub signature: &'w mut Signature,
}

impl Writer<'_> {
    fn put(&mut self, text: &str) {
        self.signature.text.push_str(text);
        self.signature.shape.extend(words(text));
    }

    fn put_if(&mut self, applies: bool, text: &str) {
        self.put(if applies { text } else { "" });
    }

    pub fn source(&mut self, span: Span) {
        self.put(&self.without_comments(span));
    }

    fn sources(&mut self, spans: impl IntoIterator<Item = Option<Span>>) {
        spans.into_iter().flatten().for_each(|span| self.source(span));
    }

    fn without_comments(&self, span: Span) -> String {
        let Program { source_text, comments, .. } = self.program;
        let later = &comments[comments.partition_point(|comment| comment.span.start < span.start)..];
        let (mut kept, mut from) = (Vec::new(), span.start);
        for comment in later.iter().take_while(|comment| comment.span.end <= span.end) {
            kept.push(Span::new(from, comment.span.start));
            from = comment.span.end;
        }
        kept.push(Span::new(from, span.end));
        Vec::from_iter(kept.iter().flat_map(|part| part.source_text(source_text).split_whitespace())).join(" ")
    }

    /// A written type says all. Without one, only a function or a class shows its shape.
    pub fn value(&mut self, annotation: Option<&TSTypeAnnotation>, value: Option<&Expression>) {
        match (annotation, value.map(Expression::without_parentheses)) {
            (Some(annotation), _) => self.source(annotation.span),
            (_, Some(Expression::FunctionExpression(function))) => self.function(function),
            (_, Some(Expression::ClassExpression(class))) => self.class(class),
            (_, Some(Expression::ArrowFunctionExpression(arrow))) => {
                self.put_if(arrow.r#async && arrow.return_type.is_none(), "async ");
                self.sources([arrow.type_parameters.as_ref().map(|it| it.span)]);
                self.parameters(None, &arrow.params);
                self.sources([arrow.return_type.as_ref().map(|it| it.span)]);
            }
            (_, Some(Expression::TSSatisfiesExpression(checked))) => self.value(None, Some(&checked.expression)),
            (_, Some(Expression::TSAsExpression(cast))) if !cast.type_annotation.is_const_type_reference() => {
                self.put(": ");
                self.source(cast.type_annotation.span());
            }
            _ => {}
        }
    }

    /// Overloads hide the signature of the implementation that follows them.
    pub fn overload(&mut self, function: &Function) {
        const END: &str = "; ";
        if function.body.is_none() || !self.signature.text.ends_with(END) {
            self.function(function);
            self.put_if(function.body.is_none(), END);
        }
    }

    fn function(&mut self, function: &Function) {
        // A written return type already says what these two do.
        self.put_if(function.r#async && function.return_type.is_none(), "async ");
        self.put_if(function.generator && function.return_type.is_none(), "*");
        self.sources([function.type_parameters.as_ref().map(|it| it.span)]);
        self.parameters(function.this_param.as_ref().map(|it| it.span), &function.params);
        self.sources([function.return_type.as_ref().map(|it| it.span)]);
    }

    fn parameters(&mut self, this: Option<Span>, parameters: &FormalParameters) {
        self.put("(");
        self.sources([this]);
        for (at, parameter) in parameters.items.iter().enumerate() {
            self.put_if(at > 0 || this.is_some(), ", ");
            self.parameter(parameter);
        }
        if let Some(rest) = &parameters.rest {
            self.put_if(!parameters.items.is_empty() || this.is_some(), ", ");
            self.put("...");
            self.binding(&rest.rest.argument, true);
            self.sources([rest.type_annotation.as_ref().map(|it| it.span)]);
        }
        self.put(")");
    }

    fn parameter(&mut self, parameter: &FormalParameter) {
        self.binding(&parameter.pattern, parameter.type_annotation.is_some());
        self.put_if(parameter.optional || parameter.initializer.is_some(), "?");
        self.sources([parameter.type_annotation.as_ref().map(|it| it.span)]);
    }

    /// Callers never see a parameter's name. Where no type is written, they do see the keys that it takes apart.
    fn binding(&mut self, pattern: &BindingPattern, is_typed: bool) {
        match pattern {
            BindingPattern::ObjectPattern(object) if !is_typed => {
                let mut keys = Vec::from_iter(object.properties.iter().map(|it| self.key(&it.key)));
                keys.sort();
                self.put(&format!("{{ {} }}", keys.join(", ")));
            }
            _ => {
                self.signature.text.push_str(pattern.get_binding_identifier().map_or("_", |id| id.name.as_str()));
                self.signature.shape.push("_".to_owned());
            }
        }
    }

    fn key(&self, key: &PropertyKey) -> String {
        key.static_name().map_or_else(|| format!("[{}]", self.without_comments(key.span())), String::from)
    }

    pub fn class(&mut self, class: &Class) {
        self.put(if class.r#abstract { "abstract class " } else { "class " });
        let ends = [class.id.as_ref().map(|id| id.span.end), class.decorators.last().map(|it| it.span.end)];
        let head = Span::new(ends.into_iter().flatten().max().unwrap_or(class.span.start), class.body.span.start);
        self.put(self.without_comments(head).trim_start_matches("class"));
        let mut members = Signatures::default();
        class.body.body.iter().for_each(|element| self.add_member(&mut members, element));
        self.members(members.0);
    }

    fn add_member(&self, members: &mut Signatures, element: &ClassElement) {
        let access = element.accessibility();
        let name = element.property_key().filter(|key| !key.is_private_identifier()).map(|key| self.key(key));
        let label = |role: &str| {
            let guard = if access == Some(TSAccessibility::Protected) { "protected " } else { "" };
            let owner = if element.r#static() { "static " } else { "" };
            name.as_ref()
                .filter(|_| access != Some(TSAccessibility::Private))
                .map(|it| [guard, owner, role, it].concat())
        };
        let (program, span) = (self.program, element.span());
        match element {
            ClassElement::MethodDefinition(method) => {
                let role = match method.kind {
                    MethodDefinitionKind::Get => "get ",
                    MethodDefinitionKind::Set => "set ",
                    _ => "",
                };
                label(role).inspect(|label| members.writer(program, label, span).overload(&method.value));
            }
            ClassElement::PropertyDefinition(field) => {
                if let Some(label) = label(if field.readonly { "readonly " } else { "" }) {
                    let mut writer = members.writer(program, &label, span);
                    writer.put_if(field.optional, "?");
                    writer.value(field.type_annotation.as_deref(), field.value.as_ref());
                }
            }
            ClassElement::AccessorProperty(field) => {
                let annotation = field.type_annotation.as_deref();
                label("").inspect(|label| members.writer(program, label, span).value(annotation, field.value.as_ref()));
            }
            ClassElement::TSIndexSignature(_) => members.writer(program, "", span).source(span),
            ClassElement::StaticBlock(_) => {}
        }
    }

    /// By name, so their order in the source does not count.
    pub fn members(&mut self, members: BTreeMap<String, Signature>) {
        self.put(" { ");
        for (name, member) in members {
            self.put(&name);
            self.signature.text.push_str(member.text.trim_end_matches([';', ' ']));
            self.signature.shape.extend(member.shape);
            self.put("; ");
        }
        self.put("}");
    }
}
