//! The props of an Astro component.

use oxc_ast::AstKind;

use super::Reader;
use super::facts::{Component, DEFAULT, Framework};
use super::props::{Declared, merged};

impl Reader<'_, '_> {
    #[inline(never)]
    pub(super) fn read_astro(&mut self) {
        let mut component = Component::new(DEFAULT, 0, Framework::Astro);
        self.read_astro_props(&mut component);
        self.facts.components.push(component);
    }

    fn read_astro_props(&self, component: &mut Component) -> Option<()> {
        let mut objects = Vec::new();
        for astro in self.global_references("Astro") {
            let (_, parent @ AstKind::StaticMemberExpression(member)) = self.context(astro) else { return None };
            component.has_unseen_users |= member.property.name == "self";
            objects.extend((member.property.name == "props").then(|| parent.node_id()));
        }
        let mut declared = Declared::default();
        let scoping = self.semantic.scoping();
        let mut symbols = scoping.iter_bindings_in(scoping.root_scope_id());
        if let Some(props) = symbols.find(|symbol| scoping.symbol_name(*symbol) == "Props") {
            self.read_named_type(props, &mut declared);
        }
        // The type of `children` describes the default slot.
        declared.members.retain(|prop| prop.name != "children");
        (component.props, component.types) = (merged(declared.members, self.reads_of_all(objects)?), declared.types);
        Some(())
    }
}
