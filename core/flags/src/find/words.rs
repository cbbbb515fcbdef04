//! What the names in the code say.

use fallow_syntax::flag::{FlagFacts, Recipe, RecipeId};
use heck::ToSnakeCase;

use crate::sdks::Sdk;

/// How far through parentheses, `await` and calls a name is looked for.
const MAX_WRAPPERS: usize = 8;

/// The last name in an expression as it is written, and the expression before that: of `a.b()`, `b` and `a`.
pub(super) fn written(facts: &FlagFacts, mut id: RecipeId) -> Option<(&str, Option<RecipeId>)> {
    for _ in 0..MAX_WRAPPERS {
        match &facts.recipes[id] {
            Recipe::Named(name, _) | Recipe::Global(name) => return Some((name, None)),
            Recipe::Member(object, name) => return Some((name, Some(*object))),
            Recipe::Computed(object, key) if let Recipe::Text(name) = &facts.recipes[*key] => {
                return Some((name, Some(*object)));
            }
            Recipe::Same(inner) | Recipe::Call(inner, _) => id = *inner,
            _ => return None,
        }
    }
    None
}

/// The words of a name, in lower case.
pub(super) struct Words(String);

impl Words {
    pub fn of(facts: &FlagFacts, id: Option<RecipeId>) -> Self {
        Self(id.and_then(|id| written(facts, id)).map(|(name, _)| name.to_snake_case()).unwrap_or_default())
    }

    pub fn has(&self, any: &[&str]) -> bool {
        self.0.split('_').any(|word| any.contains(&word))
    }

    pub fn ends_with(&self, any: &[&str]) -> bool {
        self.0.rsplit('_').next().is_some_and(|word| any.contains(&word))
    }

    /// `postHog` is two words, so a long name may span several.
    pub fn names_client_of(&self, sdk: &Sdk) -> bool {
        let joined = self.0.replace('_', "");
        sdk.clients.split_whitespace().any(|word| self.has(&[word]) || (word.len() > 6 && joined.contains(word)))
    }

    /// A lone `feature` or `flag` at the end is one thing, such as a shape on a map, and no collection of flags.
    pub fn names_flags(&self) -> bool {
        let mut words = self.0.rsplit('_');
        let is_plural = |word| matches!(word, "features" | "flags" | "toggles");
        words.next().is_some_and(is_plural)
            || words.any(|it| is_plural(it) || matches!(it, "feature" | "flag" | "toggle"))
    }
}
