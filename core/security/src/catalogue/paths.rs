//! The names of what libraries offer, as a tree that code is followed through one step at a time.
//!
//! A path is a root, a colon and steps: `.name` or `.*` takes a member, `()` calls or constructs, and `@1` is the
//! second parameter of a callback given to that call. Braces list alternatives. A root is a module, a `$kind` that
//! several paths stand for, or one of the constants here.

use fallow_syntax::Name;
use oxc_index::IndexVec;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

oxc_index::define_index_type! { pub struct ApiId = u32; }

/// The global object.
pub const GLOBAL: &str = "global";
/// Any value that the project does not define.
pub const ANY: &str = "any";
/// Its members are the conventional names of parameters, for when nothing tells what is passed.
pub const PARAMETER: &str = "parameter";
/// Its members are the exported functions that frameworks call by name.
pub const EXPORT: &str = "export";
/// An argument of a function in a `use server` file.
pub const ACTION_ARGUMENT: &str = "action-argument";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Step<'a> {
    Member(&'a str),
    /// A member whose name is computed.
    Item,
    Call,
    Parameter(u16),
}

pub struct Paths<R> {
    roots: FxHashMap<Name, ApiId>,
    nodes: IndexVec<ApiId, Node<R>>,
}

struct Node<R> {
    members: FxHashMap<Name, ApiId>,
    any_member: Option<ApiId>,
    call: Option<ApiId>,
    parameters: FxHashMap<u16, ApiId>,
    /// What it also is.
    kinds: Vec<ApiId>,
    roles: Vec<R>,
}

impl<R: Copy> Paths<R> {
    pub fn new() -> Self {
        Self { roots: FxHashMap::default(), nodes: IndexVec::new() }
    }

    pub fn give_role(&mut self, patterns: &[String], role: R) {
        for id in self.add_all(patterns) {
            self.nodes[id].roles.push(role);
        }
    }

    pub fn give_kind(&mut self, patterns: &[String], kind: &str) {
        let kind = self.add(kind);
        for id in self.add_all(patterns) {
            self.nodes[id].kinds.push(kind);
        }
    }

    fn add_all(&mut self, patterns: &[String]) -> Vec<ApiId> {
        patterns.iter().flat_map(|pattern| alternatives(pattern)).map(|path| self.add(&path)).collect()
    }

    fn add(&mut self, path: &str) -> ApiId {
        let (root, steps) = path.split_once(':').unwrap_or((path, ""));
        let mut next = self.nodes.next_idx();
        let mut at = *self.roots.entry(root.into()).or_insert(next);
        self.grow_to(at);
        for step in steps_of(steps) {
            next = self.nodes.next_idx();
            let node = &mut self.nodes[at];
            at = *match step {
                Step::Member(name) => node.members.entry(name.into()).or_insert(next),
                Step::Item => node.any_member.get_or_insert(next),
                Step::Call => node.call.get_or_insert(next),
                Step::Parameter(at) => node.parameters.entry(at).or_insert(next),
            };
            self.grow_to(at);
        }
        at
    }

    fn grow_to(&mut self, id: ApiId) {
        if id == self.nodes.next_idx() {
            let (members, any_member, call, parameters, kinds, roles) = Default::default();
            self.nodes.push(Node { members, any_member, call, parameters, kinds, roles });
        }
    }

    pub fn root(&self, name: &str) -> SmallVec<[ApiId; 2]> {
        self.with_kinds(self.roots.get(name.strip_prefix("node:").unwrap_or(name)).copied())
    }

    pub fn step(&self, from: ApiId, step: Step) -> SmallVec<[ApiId; 2]> {
        let node = &self.nodes[from];
        match step {
            Step::Member(name) => self.with_kinds(node.members.get(name).copied().into_iter().chain(node.any_member)),
            Step::Item => self.with_kinds(node.any_member),
            Step::Call => self.with_kinds(node.call),
            Step::Parameter(at) => self.with_kinds(node.parameters.get(&at).copied()),
        }
    }

    fn with_kinds(&self, ids: impl IntoIterator<Item = ApiId>) -> SmallVec<[ApiId; 2]> {
        let mut all = SmallVec::<[ApiId; 2]>::from_iter(ids);
        let mut done = 0;
        while let Some(&id) = all.get(done) {
            for kind in &self.nodes[id].kinds {
                if !all.contains(kind) {
                    all.push(*kind);
                }
            }
            done += 1;
        }
        all
    }

    pub fn roles(&self, id: ApiId) -> &[R] {
        &self.nodes[id].roles
    }

    /// Whether something is known of the callbacks that it is called with.
    pub fn calls_back(&self, id: ApiId) -> bool {
        self.nodes[id].call.is_some_and(|call| !self.nodes[call].parameters.is_empty())
    }

    /// The names of the members that have a role which passes, at once or when they are called.
    pub fn names_where(&self, passes: impl Fn(R) -> bool) -> impl Iterator<Item = &Name> {
        let has_role =
            move |id: ApiId| self.with_kinds([id]).iter().flat_map(|id| self.roles(*id)).any(|role| passes(*role));
        let members = self.nodes.iter().flat_map(|node| &node.members);
        members
            .filter(move |(_, id)| has_role(**id) || self.nodes[**id].call.is_some_and(&has_role))
            .map(|(name, _)| name)
    }
}

fn alternatives(pattern: &str) -> Vec<String> {
    let Some((head, (choices, tail))) =
        pattern.split_once('{').and_then(|(head, rest)| Some((head, rest.split_once('}')?)))
    else {
        return vec![pattern.to_owned()];
    };
    let tails = alternatives(tail);
    choices
        .split(',')
        .flat_map(|choice| tails.iter().map(move |tail| format!("{head}{}{tail}", choice.trim())))
        .collect()
}

fn steps_of(mut text: &str) -> impl Iterator<Item = Step<'_>> {
    std::iter::from_fn(move || {
        text = text.trim_start_matches('.');
        let end = text.get(1..)?.find(['.', '(', '@']).map_or(text.len(), |at| at + 1);
        let (word, rest) = text.split_at(end);
        text = rest;
        Some(match word {
            "()" => Step::Call,
            "*" => Step::Item,
            _ => word.strip_prefix('@').and_then(|at| at.parse().ok()).map_or(Step::Member(word), Step::Parameter),
        })
    })
}
