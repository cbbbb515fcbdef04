//! Python.

#[cfg(not(target_family = "wasm"))]
pub mod syntax;
#[cfg(not(target_family = "wasm"))]
pub mod usage;

use fallow_host::SlashPath;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use crate::language::{Language, Layout, Rules, Words, nearest};
use crate::sources::{Family, Source};

pub static PYTHON: Language = Language {
    name: "python",
    extensions: &["py"],
    manifests: &["pyproject.toml"],
    unread_extensions: &["pyi", "pyx", "so", "pyd"],
    keeps_text: true,
    #[cfg(not(target_family = "wasm"))]
    grammar: crate::parse::Grammar::new(|| tree_sitter_python::LANGUAGE.into()),
    query: QUERY,
    layout: |family| Box::new(Packages::new(family)),
    is_test,
    rules: Rules {
        is_dynamic: true,
        has_namespaces: false,
        is_structural: false,
        iterates_pairs: false,
        is_variable: |_| true,
        is_exported: |name, _| !name.starts_with('_'),
    },
    words: Words {
        own_type: "Self",
        wrappers: "Optional Union Annotated Final ClassVar Awaitable Coroutine Required NotRequired Mapped",
        holders: "list set frozenset deque List Set FrozenSet Deque Sequence MutableSequence Collection Iterable \
            Iterator Generator AsyncIterable AsyncIterator AsyncGenerator ContextVar Queue sorted reversed iter",
        maps: "dict Dict Mapping MutableMapping defaultdict DefaultDict OrderedDict WeakValueDictionary",
        tuples: "tuple Tuple",
        functions: "Callable",
        classes: "type Type",
        bare: "object ABC Generic Protocol",
        protocols: "Protocol",
        vague: "Any object TypeVar NewType TypeAlias getattr import_module Mock MagicMock",
        passing: "cast copy deepcopy replace closing",
        constructor: "__init__",
        call_member: "__call__",
        element_members: "__iter__ __getitem__",
        enter_members: "__enter__ __aenter__",
        keeping: "copy",
        taking: "get pop popleft setdefault get_nowait",
        values: "values",
        pairs: "items",
        numbering: "enumerate",
        own_methods: "add append appendleft clear count discard extend index insert put remove reverse set sort update",
        common: "add append clear close connect copy count debug decode delete encode endswith error execute extend \
            filter find flush format get group index info insert items join keys load lower match open pop put read \
            readline remove replace run save search seek send set setdefault sort split start startswith stop strip \
            update upper values wait warning write __init__",
        ..Words::NONE
    },
};

const QUERY: &str = r#"
(function_definition name: (_) @declared return_type: (_)? @type body: (_) @body) @define.function
(class_definition name: (_) @declared body: (_) @body) @define.class
(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript) (call)] @base))
(type_alias_statement left: (type [(identifier) @declared (generic_type (identifier) @declared)]) right: (_) @type) @define.alias
(lambda body: (_) @body) @scope
[(list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope
(block) @branch
(return_statement (_) @return)
((yield (_) @return))
(comment) @comment
((if_statement condition: (comparison_operator (identifier) @_name (string))) @main (#eq? @_name "__name__"))

(decorator) @attribute
((decorator) @attribute.getter (#match? @attribute.getter "property\\s*$"))
((decorator) @attribute.accessor (#match? @attribute.accessor "^@\\w+\\.(setter|deleter|getter)\\b"))
((decorator) @attribute.static (#match? @attribute.static "^@staticmethod"))
((decorator) @attribute.class (#match? @attribute.class "^@classmethod"))
((decorator) @attribute.overload (#match? @attribute.overload "^@(\\w+\\.)?overload\\b"))
((decorator) @attribute.provider (#match? @attribute.provider "^@(\\w+\\.)?fixture\\b"))

(import_statement name: (dotted_name) @module @import.root)
(import_statement name: (aliased_import name: (_) @module alias: (_) @declared) @import)
(import_from_statement module_name: (_) @module name: (dotted_name) @field) @import
(import_from_statement module_name: (_) @module name: (aliased_import name: (_) @field alias: (_) @declared)) @import
(import_from_statement module_name: (_) @module (wildcard_import)) @import.all

(class_definition body: (block [
  (function_definition parameters: (parameters . [(identifier) @pattern (typed_parameter . (identifier) @pattern)]))
  (decorated_definition (function_definition parameters: (parameters . [(identifier) @pattern (typed_parameter . (identifier) @pattern)])))
] @bind.receiver))
((function_definition name: (_) @_name parameters: (parameters [(identifier) @pattern (typed_parameter (identifier) @pattern type: (_) @type)] @bind.injected))
  (#match? @_name "^test"))
((decorated_definition (decorator) @_mark (function_definition parameters: (parameters [(identifier) @pattern (typed_parameter (identifier) @pattern type: (_) @type)] @bind.injected)))
  (#match? @_mark "fixture"))
(typed_parameter . (_) @pattern type: (_) @type) @bind.parameter
(typed_default_parameter name: (_) @pattern type: (_) @type) @bind.parameter
(default_parameter name: (_) @pattern) @bind.parameter
(parameters [(identifier) (list_splat_pattern) (dictionary_splat_pattern)] @bind.parameter)
(lambda_parameters [(identifier) (list_splat_pattern) (dictionary_splat_pattern)] @bind.parameter)
(class_definition type_parameters: (type_parameter (type (identifier) @bind.generic)))
(function_definition type_parameters: (type_parameter (type (identifier) @bind.generic)))
((assignment left: (_) @pattern type: (_) @_type right: (_) @value) @bind.variable (#match? @_type "(TypeAlias|Final)$"))
(assignment left: (_) @pattern type: (_)? @type right: (_)? @value) @bind.variable
(named_expression name: (_) @pattern value: (_) @value) @bind
(for_statement left: (_) @pattern right: (_) @iterated) @bind
(for_in_clause left: (_) @pattern right: (_) @iterated) @bind.hoisted
(except_clause (as_pattern . (_) @type alias: (_) @pattern) @bind)
(as_pattern . (_) @value alias: (_) @pattern) @bind
(as_pattern (case_pattern) @value (identifier) @pattern) @bind
(match_statement subject: (identifier) @pattern
  body: (block (case_clause . (case_pattern (class_pattern (dotted_name) @type)) consequence: (_) @within) @bind))
((if_statement condition: (call function: (identifier) @_test arguments: (argument_list . (identifier) @pattern . [(identifier) (attribute)] @type))
  consequence: (_) @within) @bind (#eq? @_test "isinstance"))

((call function: (identifier) @_callee) @term.super (#eq? @_callee "super"))
(call function: (_) @callee arguments: (_) @items) @term.call
(decorator [(identifier) (attribute)] @callee) @term.call
(identifier) @term.name
(attribute object: (_) @object attribute: (_) @field) @term.member
(class_pattern (dotted_name) @type) @term.cast
(class_pattern (dotted_name . (identifier) @object . (identifier) @field .) @term.member)
(member_type (type) @object (identifier) @field) @term.member
(generic_type (identifier) @object (type_parameter) @items) @term.apply
(subscript value: (_) @inner subscript: (slice)) @term.same
(subscript value: (_) @object subscript: (_) @inner) @term.index
(type (string (string_content) @inner) @term.same)
((type (string (string_content) @embedded.template)) (#match? @embedded.template "^(\\w+\\.)*_?[A-Z]"))
[(parenthesized_expression) (await) (union_type) (union_pattern) (boolean_operator)] @items @term.same
(binary_operator operator: "|") @items @term.same
(conditional_expression . (_) @inner (_) (_) @inner .) @term.same
(assignment right: (_) @inner) @term.same
(named_expression value: (_) @inner) @term.same
[(list) (set) (list_pattern)] @items @term.list
[(list_comprehension body: (_) @inner) (set_comprehension body: (_) @inner) (generator_expression body: (_) @inner)] @term.list
[(tuple) (expression_list) (pattern_list) (tuple_pattern)] @items @term.tuple
[(list_splat_pattern) (dictionary_splat_pattern)] @items @term.rest
(dictionary . (pair key: (_) @key value: (_) @value)?) @term.map
(dictionary_comprehension body: (pair key: (_) @key value: (_) @value)) @term.map
(lambda body: (_) @value) @term.function
(none) @term.nothing
[(string) (concatenated_string) (integer) (float) (true) (false) (comparison_operator) (not_operator)] @term.literal
(keyword_argument name: (_) @ignore)
"#;

fn is_test(path: &SlashPath) -> bool {
    let name = path.file_name();
    fallow_project::is_test_path(path)
        || name.starts_with("test_")
        || name.ends_with("_test.py")
        || matches!(name, "conftest.py" | "tests.py")
}

/// A module is known by its path without `.py`, and a package by its folder.
struct Packages<'f> {
    family: &'f Family,
    modules: FxHashSet<SlashPath>,
    /// Every folder that holds Python, which makes it a namespace package at least.
    folders: FxHashSet<SlashPath>,
    /// By name, the folders that hold a top-level package, or a module in `src`.
    roots: FxHashMap<&'f str, Vec<SlashPath>>,
    /// The modules of the commands that `pyproject.toml` installs.
    scripts: FxHashSet<SlashPath>,
}

impl<'f> Packages<'f> {
    fn new(family: &'f Family) -> Self {
        let (modules, folders, roots, scripts) = Default::default();
        let mut packages = Self { family, modules, folders, roots, scripts };
        for file in &family.files {
            packages.modules.insert(packages.module_of(file));
            packages.folders.extend(file.path.ancestors().map(SlashPath::new));
            let top = file.path.ancestors().filter(|dir| !dir.is_empty() && packages.is_package(dir)).last();
            let source = file.path.ancestors().find(|dir| SlashPath::new(dir).file_name() == "src");
            for root in top.map(|top| SlashPath::new(top).dir()).into_iter().chain(source.map(SlashPath::new)) {
                let name = file.path.below(&root).and_then(|rest| rest.split(['/', '.']).next()).unwrap_or_default();
                let known = packages.roots.entry(name).or_default();
                known.extend((!known.contains(&root)).then_some(root));
            }
        }
        for (path, text) in &family.manifests {
            let manifest: Value = toml::from_str(text).unwrap_or_default();
            let tables = ["/project/scripts", "/project/gui-scripts", "/tool/poetry/scripts"];
            let scripts = tables.iter().filter_map(|it| manifest.pointer(it)?.as_object()).flat_map(|it| it.values());
            let modules = scripts.filter_map(|it| packages.locate(path, it.as_str()?.split(':').next()?));
            packages.scripts.extend(Vec::from_iter(modules));
        }
        packages
    }

    fn is_package(&self, dir: &str) -> bool {
        self.family.file(&SlashPath::new(dir).join("__init__.py")).is_some()
    }
}

impl Layout for Packages<'_> {
    fn module_of(&self, file: &Source) -> SlashPath {
        match file.path.file_name() {
            "__init__.py" => file.path.dir(),
            _ => SlashPath::new(file.path.trim_end_matches(".py")),
        }
    }

    fn locate(&self, from: &SlashPath, specifier: &str) -> Option<SlashPath> {
        let dotted = specifier.trim_start_matches('.');
        let (levels, path) = (specifier.len() - dotted.len(), dotted.replace('.', "/"));
        if levels > 0 {
            return self.submodule(&SlashPath::new(from.ancestors().nth(levels - 1)?), &path);
        }
        // Python puts a script's own folder on the path, and pytest the one above a test's package.
        let above = Vec::from_iter(from.ancestors().filter(|dir| dir.is_empty() || !self.is_package(dir)));
        let roots = self.roots.get(dotted.split('.').next()?).into_iter().flatten();
        let roots: Vec<_> = roots.filter(|root| is_test(from) || !is_test(&root.join(&path).join("_"))).collect();
        let has = |known: &FxHashSet<SlashPath>| {
            let own = above.iter().map(|root| SlashPath::new(root).join(&path)).find(|it| known.contains(it));
            let others = roots.iter().copied().filter(|root| known.contains(&root.join(&path)));
            own.or_else(|| Some(nearest(from, others)?.join(&path)))
        };
        has(&self.modules).or_else(|| has(&self.folders))
    }

    fn submodule(&self, module: &SlashPath, name: &str) -> Option<SlashPath> {
        Some(module.join(name)).filter(|it| self.modules.contains(it) || self.folders.contains(it))
    }

    fn providers(&self, from: &SlashPath) -> Vec<SlashPath> {
        from.ancestors().map(|dir| SlashPath::new(dir).join("conftest")).collect()
    }

    fn entry(&self, file: &Source) -> Option<String> {
        let is_top = || file.path.ancestors().skip(1).all(|dir| !self.is_package(dir));
        let reason = match file.path.file_name() {
            _ if self.scripts.contains(&self.module_of(file)) => "pyproject.toml script",
            "wsgi.py" | "asgi.py" => "Python application",
            name if name == "__main__.py" || file.facts.has_main => "Python program",
            "__init__.py" if is_top() => "Python package",
            _ => return None,
        };
        Some(reason.to_owned())
    }
}
