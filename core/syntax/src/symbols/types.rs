//! Terms for type annotations.

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};

use super::facts::{Term, TermId, TermList};
use super::fine::Form;
use super::{Builder, UNKNOWN};

/// Collects the terms of the outermost types inside a construct that we do not evaluate.
pub(super) struct TypeFinder<'b, 's, 'a> {
    builder: &'b mut Builder<'s, 'a>,
    found: Vec<TermId>,
}

impl<'a> Visit<'a> for TypeFinder<'_, '_, 'a> {
    fn visit_ts_type(&mut self, ty: &TSType<'a>) {
        self.found.push(self.builder.type_of(ty));
    }
}

impl<'s, 'a> Builder<'s, 'a> {
    pub(super) fn annotated(&mut self, annotation: Option<&TSTypeAnnotation<'a>>) -> TermId {
        annotation.map_or(UNKNOWN, |annotation| self.type_of(&annotation.type_annotation))
    }

    pub(super) fn type_of(&mut self, ty: &TSType<'a>) -> TermId {
        match ty {
            TSType::TSAnyKeyword(_) | TSType::TSUnknownKeyword(_) | TSType::TSObjectKeyword(_) => UNKNOWN,
            TSType::TSNullKeyword(_)
            | TSType::TSUndefinedKeyword(_)
            | TSType::TSVoidKeyword(_)
            | TSType::TSNeverKeyword(_) => self.term(Term::Nothing),
            TSType::TSLiteralType(literal) if let TSLiteral::StringLiteral(text) = &literal.literal => {
                let plain = self.term(Term::Primitive);
                self.formed(plain, |this| Form::Text(this.name(text.value.as_str())))
            }
            TSType::TSStringKeyword(_)
            | TSType::TSNumberKeyword(_)
            | TSType::TSBooleanKeyword(_)
            | TSType::TSLiteralType(_) => self.term(Term::Primitive),
            TSType::TSTypeReference(reference) => {
                let name = self.type_name(&reference.type_name);
                self.instance(name, reference.type_arguments.as_deref())
            }
            TSType::TSTypeLiteral(literal) => {
                let shape = self.declared(literal.node_id());
                self.instance(shape, None)
            }
            TSType::TSFunctionType(function) => self.declared(function.node_id()),
            TSType::TSConstructorType(constructor) => self.declared(constructor.node_id()),
            TSType::TSParenthesizedType(inner) => self.type_of(&inner.type_annotation),
            TSType::TSTypeOperatorType(operator) if operator.operator == TSTypeOperatorOperator::Readonly => {
                self.type_of(&operator.type_annotation)
            }
            TSType::TSArrayType(array) => {
                let element = self.type_of(&array.element_type);
                self.term(Term::Array(element))
            }
            TSType::TSUnionType(_) => {
                let parts = self.types_within(|finder| walk::walk_ts_type(finder, ty));
                self.union(parts)
            }
            TSType::TSIntersectionType(_) => {
                let parts = self.types_within(|finder| walk::walk_ts_type(finder, ty));
                let plain = self.union(parts.clone());
                self.formed(plain, |this| Form::All(this.list(&parts)))
            }
            TSType::TSThisType(this) => self.own_type(this.node_id()),
            TSType::TSTypeQuery(query) if query.expr_name.is_ts_type_name() => {
                self.type_name(query.expr_name.to_ts_type_name())
            }
            TSType::TSImportType(import) => self.import_type(import),
            TSType::TSIndexedAccessType(access) => {
                let object = self.type_of(&access.object_type);
                match literal_names(&access.index_type)[..] {
                    [name] => self.member(object, name),
                    _ => self.opaque(vec![object]),
                }
            }
            _ => {
                let parts = self.types_within(|finder| walk::walk_ts_type(finder, ty));
                let form = self.is_fine().then(|| self.form_of(ty, &parts)).flatten();
                let plain = self.opaque(parts);
                form.map_or(plain, |form| self.formed(plain, |_| form))
            }
        }
    }

    /// `parts` are the outermost types inside `ty`.
    fn form_of(&mut self, ty: &TSType<'a>, parts: &[TermId]) -> Option<Form> {
        Some(match (ty, parts) {
            (TSType::TSConditionalType(_), [_, _, branches @ ..]) => Form::Roughly(self.list(branches)),
            (TSType::TSTupleType(_), items) => Form::Tuple(self.list(items)),
            (TSType::TSNamedTupleMember(_), item) => Form::Any(self.list(item)),
            (TSType::TSMappedType(mapped), [.., value]) => {
                let mut sources = Vec::new();
                self.find_key_sources(&mapped.constraint, &mut sources);
                if let (true, Some(TSType::TSIndexedAccessType(read))) = (sources.is_empty(), &mapped.type_annotation) {
                    sources.extend(self.simple_type(&read.object_type));
                }
                if sources.is_empty() { Form::Dictionary(*value) } else { Form::Mapped(self.list(&sources)) }
            }
            _ => return None,
        })
    }

    /// The `T` of each `keyof T`.
    fn find_key_sources(&mut self, keys: &TSType<'a>, sources: &mut Vec<TermId>) {
        let inner = match keys {
            TSType::TSTypeOperatorType(keyof) => return sources.extend(self.simple_type(&keyof.type_annotation)),
            TSType::TSUnionType(it) => &it.types[..],
            TSType::TSIntersectionType(it) => &it.types[..],
            TSType::TSTypeReference(it) => it.type_arguments.as_ref().map_or(&[][..], |list| &list.params),
            _ => &[],
        };
        inner.iter().for_each(|keys| self.find_key_sources(keys, sources));
    }

    /// For a type that is read a second time, where nesting would double the work at each level.
    fn simple_type(&mut self, ty: &TSType<'a>) -> Option<TermId> {
        let text = oxc_span::GetSpan::span(ty).source_text(self.semantic.source_text());
        (!text.contains('{')).then(|| self.type_of(ty))
    }

    pub(super) fn types_within(&mut self, visit: impl FnOnce(&mut TypeFinder<'_, 's, 'a>)) -> Vec<TermId> {
        let mut finder = TypeFinder { builder: self, found: Vec::new() };
        visit(&mut finder);
        finder.found
    }

    pub(super) fn type_name(&mut self, name: &TSTypeName<'a>) -> TermId {
        match name {
            TSTypeName::IdentifierReference(identifier) => self.reference(identifier),
            TSTypeName::QualifiedName(qualified) => {
                let left = self.type_name(&qualified.left);
                self.member(left, qualified.right.name.as_str())
            }
            TSTypeName::ThisExpression(this) => self.this_at(this.node_id()),
        }
    }

    pub(super) fn instance(&mut self, named: TermId, arguments: Option<&TSTypeParameterInstantiation<'a>>) -> TermId {
        let arguments = self.type_arguments(arguments);
        self.term(Term::Instance(named, arguments))
    }

    pub(super) fn type_arguments(&mut self, arguments: Option<&TSTypeParameterInstantiation<'a>>) -> TermList {
        let terms: Vec<TermId> =
            arguments.iter().flat_map(|list| &list.params).map(|argument| self.type_of(argument)).collect();
        self.list(&terms)
    }

    fn import_type(&mut self, import: &TSImportType<'a>) -> TermId {
        let module = self.loaded_by(import.node_id());
        match &import.qualifier {
            Some(TSImportTypeQualifier::Identifier(name)) => {
                let named = self.member(module, name.name.as_str());
                self.instance(named, import.type_arguments.as_deref())
            }
            _ => self.opaque(vec![module]),
        }
    }
}

/// The names in `"a"` or `"a" | "b"`; none when the type is anything else.
pub(super) fn literal_names<'a>(ty: &TSType<'a>) -> Vec<&'a str> {
    match ty {
        TSType::TSLiteralType(literal) => match &literal.literal {
            TSLiteral::StringLiteral(name) => vec![name.value.as_str()],
            _ => Vec::new(),
        },
        TSType::TSUnionType(union) => union.types.iter().flat_map(literal_names).collect(),
        _ => Vec::new(),
    }
}
