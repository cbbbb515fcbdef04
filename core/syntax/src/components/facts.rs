//! What a file declares and does in the terms of UI frameworks. Nothing here is resolved.

use serde::{Deserialize, Serialize};

use crate::{AngularTemplate, ImportId, Name};

/// The name of a declaration that is the file itself, or its anonymous default export.
pub const DEFAULT: &str = "default";

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct ComponentFacts {
    pub components: Vec<Component>,
    pub stores: Vec<Store>,
    /// Top-level injection keys that only code with the key in hand can provide.
    pub keys: Vec<Name>,
    /// A referent that is here at all has every one of its uses here. Any other must be taken to escape.
    pub mentions: Vec<Mention>,
    /// The names that the file may read from the Vue components that it holds a `ref` to, or may have them emit.
    pub instance_reads: Vec<Name>,
    /// Those may also be read from any other component or store, as through `$parent` or in a Pinia plugin.
    pub roams: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Framework {
    Angular,
    Astro,
    React,
    Svelte,
    Vue,
}

impl Framework {
    pub fn name(self) -> &'static str {
        match self {
            Self::Angular => "angular",
            Self::Astro => "astro",
            Self::React => "react",
            Self::Svelte => "svelte",
            Self::Vue => "vue",
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Component {
    /// Its top-level name, or [`DEFAULT`].
    pub name: Name,
    pub offset: u32,
    pub framework: Framework,
    /// Props or inputs. Empty when we cannot tell which of them are read.
    pub props: Vec<Member>,
    /// Emits or outputs, likewise. In Svelte, the events that it dispatches.
    pub events: Vec<Member>,
    /// The top-level types that declare its props and events.
    pub types: Vec<Name>,
    /// It renders itself or is a custom element, so no import leads to some of its users.
    pub has_unseen_users: bool,
    pub angular: Option<Box<AngularView>>,
}

impl Component {
    pub(super) fn new(name: &str, offset: u32, framework: Framework) -> Self {
        let (props, events, types) = Default::default();
        Self { name: name.into(), offset, framework, props, events, types, has_unseen_users: false, angular: None }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct AngularView {
    /// The element and attribute names in its selector. Empty if something else can match it too.
    pub selector: Vec<Name>,
    pub template: TemplateSource,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum TemplateSource {
    /// A directive has none.
    Absent,
    Inline(AngularTemplate),
    Url(Name),
    Computed,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Member {
    pub name: Name,
    pub offset: u32,
    /// Its owner reads, emits or calls it.
    pub is_used: bool,
    pub is_optional: bool,
    pub has_default: bool,
    /// The variable that a pattern binds it to.
    pub local: Option<Name>,
}

impl Member {
    pub(super) fn new(name: &str, offset: u32) -> Self {
        Self { name: name.into(), offset, is_used: false, is_optional: false, has_default: false, local: None }
    }
}

/// A Pinia store, under the name of the function that returns it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Store {
    pub name: Name,
    pub members: Vec<Member>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Mention {
    pub referent: Referent,
    pub roles: Vec<Role>,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Referent {
    /// With the name of the export.
    Import(ImportId, Name),
    Local(Name),
    Global(Name),
}

/// What one use does with a component, store or key.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    Rendered(Box<Element>),
    /// A router or the application's start renders it.
    Mounted,
    /// Imported or registered, and no more.
    Listed,
    /// Another component inherits from it.
    Extended,
    /// Asked for, with no fallback.
    Injected(Framework, u32),
    /// Called, and these members taken from the result.
    Read(Vec<Name>),
    /// It goes where we cannot follow.
    Escaped,
}

/// One place where a component is rendered.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Element {
    pub offset: u32,
    /// With `children` last if it has content.
    pub props: Vec<Name>,
    pub listeners: Vec<Name>,
    /// Props whose value flows back to the parent.
    pub bound: Vec<Name>,
    /// It has a spread or a computed name, or hands out its instance.
    pub is_open: bool,
    /// It has a Vue `ref`.
    pub is_held: bool,
}
