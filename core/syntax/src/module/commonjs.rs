//! Exports set on `exports` and `module.exports`.

use oxc_ast::AstKind;
use oxc_ast::ast::{Argument, Expression, ObjectPropertyKind};
use oxc_semantic::NodeId;
use oxc_span::GetSpan;
use rustc_hash::FxHashSet;

use super::Extractor;
use super::facts::{Export, ExportSource};
use super::uses::member_read;

/// How a file treats its own exports object, apart from adding to it.
#[derive(Default)]
struct SelfUse<'a> {
    names: FxHashSet<&'a str>,
    /// The object goes somewhere we cannot follow, or is replaced by a value whose members we cannot list.
    escapes: bool,
    /// Calls whose result becomes part of it.
    forwards: Vec<NodeId>,
}

impl<'a> Extractor<'_, 'a> {
    #[inline(never)]
    pub(super) fn read_commonjs_exports(&mut self) {
        let nodes = self.semantic.nodes();
        let module_exports = self
            .global_references("module")
            .into_iter()
            .filter(|&module| member_read(nodes.kind(module), nodes.parent_kind(module)) == Some("exports"))
            .map(|module| nodes.parent_id(module));
        let mut objects: Vec<NodeId> = module_exports.chain(self.global_references("exports")).collect();
        if objects.is_empty() {
            return;
        }
        objects.sort_unstable();
        self.facts.is_commonjs = true;

        let mut own = SelfUse::default();
        let mut names = Vec::new();
        for object in objects {
            self.read_exports_object(object, &mut names, &mut own);
        }
        // `this` in an exported function is the exports object.
        for (id, node) in nodes.iter_enumerated() {
            if let AstKind::ThisExpression(_) = node.kind() {
                own.names.extend(member_read(node.kind(), nodes.parent_kind(id)));
            }
        }
        if own.names.is_empty() && !own.escapes {
            self.forwarded = own.forwards;
        }
        let mut seen: FxHashSet<_> = self.facts.exports.iter().map(|export| export.name.clone()).collect();
        for mut export in names.into_iter().filter(|export| export.name != "__esModule") {
            export.pinned |= own.escapes || own.names.contains(export.name.as_str());
            if seen.insert(export.name.clone()) {
                self.facts.exports.push(export);
            }
        }
    }

    fn read_exports_object(&self, object: NodeId, exports: &mut Vec<Export>, own: &mut SelfUse<'a>) {
        let nodes = self.semantic.nodes();
        let parent = nodes.parent_id(object);
        if let Some(name) = member_read(nodes.kind(object), nodes.kind(parent)) {
            match self.assigned_value(parent) {
                Some(value) => {
                    let offset = nodes.kind(parent).span().end - name.len() as u32;
                    exports.push(self.commonjs_export(name, offset, value, nodes.kind(parent).span().start));
                }
                None => _ = own.names.insert(name),
            }
            return;
        }
        match (self.assigned_value(object), nodes.kind(parent)) {
            (Some(value), assignment) => {
                own.escapes |= !matches!(nodes.parent_kind(parent), AstKind::ExpressionStatement(_));
                self.read_exported_value(value, assignment.span().start, exports, own);
            }
            (None, AstKind::CallExpression(call))
                if call.callee.is_specific_member_access("Object", "assign")
                    && call.arguments[0].span() == nodes.kind(object).span() =>
            {
                let sources = call.arguments[1..].iter().filter_map(Argument::as_expression);
                for source in sources.filter(|source| !source.is_identifier_reference()) {
                    self.read_exported_value(source, call.span.start, exports, own);
                }
            }
            (None, AstKind::CallExpression(call))
                if call.callee.is_specific_member_access("Object", "defineProperty") =>
            {
                if let Some(Argument::StringLiteral(name)) = call.arguments.get(1) {
                    exports.push(Export::new(&name.value, name.span.start, ExportSource::Local(None)));
                }
            }
            _ => own.escapes = true,
        }
    }

    fn read_exported_value(&self, value: &Expression, start: u32, exports: &mut Vec<Export>, own: &mut SelfUse) {
        match value.get_inner_expression() {
            Expression::ObjectExpression(literal) => {
                for property in &literal.properties {
                    match property {
                        ObjectPropertyKind::ObjectProperty(property) => {
                            exports.extend(property.key.static_name().map(|name| {
                                self.commonjs_export(
                                    &name,
                                    property.key.span().start,
                                    &property.value,
                                    property.span.start,
                                )
                            }))
                        }
                        ObjectPropertyKind::SpreadProperty(spread) => {
                            own.forwards.extend(if let Expression::CallExpression(call) = &spread.argument {
                                Some(call.node_id())
                            } else {
                                None
                            });
                        }
                    }
                }
            }
            Expression::ConditionalExpression(choice) => {
                [&choice.consequent, &choice.alternate]
                    .into_iter()
                    .for_each(|branch| self.read_exported_value(branch, start, exports, own));
            }
            Expression::CallExpression(call) if self.is_require(&call.callee) => own.forwards.push(call.node_id()),
            // The value is the module, and goes wherever the module does.
            other => {
                own.escapes = true;
                exports.push(Export { pinned: true, ..self.commonjs_export("default", start, other, start) });
            }
        }
    }

    fn commonjs_export(&self, name: &str, offset: u32, value: &Expression, statement_start: u32) -> Export {
        let symbol = value.get_identifier_reference().and_then(|local| self.symbol_of(local));
        let local_name = symbol.map(|symbol| self.semantic.scoping().symbol_name(symbol).into());
        Export {
            used_locally: symbol.is_some_and(|symbol| self.semantic.symbol_references(symbol).count() > 1),
            doc: super::doc_tags_at(self.semantic, statement_start),
            ..Export::new(name, offset, ExportSource::Local(local_name))
        }
    }

    fn assigned_value(&self, target: NodeId) -> Option<&'a Expression<'a>> {
        let nodes = self.semantic.nodes();
        match nodes.parent_kind(target) {
            AstKind::AssignmentExpression(assignment)
                if assignment.operator.is_assign() && assignment.left.span() == nodes.kind(target).span() =>
            {
                Some(assignment.right.get_inner_expression())
            }
            _ => None,
        }
    }

    fn global_references(&self, name: &str) -> Vec<NodeId> {
        let scoping = self.semantic.scoping();
        let references = scoping.root_unresolved_references().iter().filter(|(global, _)| global.as_str() == name);
        references.flat_map(|(_, ids)| ids.iter()).map(|&id| scoping.get_reference(id).node_id()).collect()
    }
}
