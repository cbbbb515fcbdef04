//! Rust.

use fallow_host::SlashPath;
use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::language::{Language, Layout, Rules, Words, nearest};
use crate::sources::{Family, Source};

pub static RUST: Language = Language {
    name: "rust",
    extensions: &["rs"],
    manifests: &["Cargo.toml"],
    unread_extensions: &[],
    keeps_text: false,
    #[cfg(not(target_family = "wasm"))]
    grammar: crate::parse::Grammar::new(|| tree_sitter_rust::LANGUAGE.into()),
    query: QUERY,
    layout: |family| Box::new(Crates::new(family)),
    is_test: |path| fallow_project::is_test_path(path) || path.split('/').any(|folder| folder == "benches"),
    rules: Rules {
        is_dynamic: false,
        has_namespaces: true,
        is_structural: false,
        iterates_pairs: true,
        is_variable: |name| !name.starts_with(char::is_uppercase),
        is_exported: |_, code| code.starts_with("pub"),
    },
    words: Words {
        own_type: "Self",
        own_module: "self",
        parent_module: "super",
        root_module: "crate $crate",
        wrappers: "Box Rc Arc Pin Cow Ref RefMut MutexGuard RwLockReadGuard RwLockWriteGuard ManuallyDrop LazyLock \
            LazyCell Lazy Future AsRef Into",
        holders: "Option Result Vec VecDeque HashSet BTreeSet BinaryHeap FxHashSet IndexSet Iterator IntoIterator \
            DoubleEndedIterator ExactSizeIterator Iter IterMut IntoIter Peekable Cell RefCell Mutex RwLock OnceLock \
            OnceCell Weak Receiver",
        maps: "HashMap BTreeMap FxHashMap IndexMap DashMap",
        vague: "Default From into try_into parse downcast_ref from_str from_value from_slice",
        passing: "vec take replace dbg",
        holding: "Some Ok once",
        element_members: "Item Output",
        keeping: "as_deref as_deref_mut as_mut as_ref as_slice by_ref chain clone cloned collect context copied drain \
            filter find first first_mut get get_mut into_iter into_owned iter iter_mut last last_mut lock map_err \
            max_by_key min_by_key next nth ok ok_or ok_or_else or or_else peek peekable pop pop_back pop_front read \
            recv rev skip skip_while take take_while to_owned to_vec upgrade with_context write",
        taking: "borrow borrow_mut expect get_or_init get_or_insert_with into_inner or_default or_insert \
            or_insert_with unwrap unwrap_or unwrap_or_default unwrap_or_else",
        mapping: "map then",
        chaining: "and_then filter_map find_map flat_map map_or map_or_else",
        values: "entry get get_mut into_values remove values values_mut",
        numbering: "enumerate",
        own_methods: "all any clear cmp contains count eq extend fmt hash insert into is_empty is_err is_none is_ok \
            is_some join len max min push replace set sort to_string",
        common: "add all any as_bytes as_mut as_ref as_slice as_str build bytes chars clear clone cmp collect contains \
            count default display end entry eq error extend file_name filter find finish first flush fmt from get \
            get_mut hash id insert into into_inner into_iter is_dir is_empty is_file is_match is_none is_some iter join \
            keys kind last len lines lock map max metadata min name new next parse path pop push read remove replace run \
            send set sort split start take to_string trim unwrap values write write_all",
        ..Words::NONE
    },
};

const QUERY: &str = r#"
(function_item name: (_) @declared return_type: (_)? @type body: (_) @body) @define.function
(function_signature_item name: (_) @declared return_type: (_)? @type) @define.function
(struct_item name: (_) @declared body: (ordered_field_declaration_list)? @items) @define.struct
(union_item name: (_) @declared) @define.struct
(enum_item name: (_) @declared) @define.enum
(enum_variant name: (_) @declared body: (ordered_field_declaration_list)? @items) @define.variant
(trait_item name: (_) @declared) @define.trait
(trait_item bounds: (trait_bounds (_) @base))
(type_item name: (_) @declared type: (_) @type) @define.alias
(associated_type name: (_) @declared bounds: (_)? @type) @define.alias
(mod_item name: (_) @declared body: (_)? @body) @define.module
(macro_definition name: (_) @declared) @define.macro
(const_item name: (_) @declared type: (_) @type) @define.variable
(static_item name: (_) @declared type: (_) @type) @define.variable
(field_declaration name: (_) @declared type: (_) @type) @define.variable
(impl_item type: (_) @owner) @extension
(impl_item trait: (_) @base)
((type_item name: (_) @_name type: (_) @embed) (#eq? @_name "Target"))
[(block) (match_arm) (for_expression) (while_expression)] @scope
(closure_expression body: (_) @body) @scope
(if_expression consequence: (_) @body) @scope
[(line_comment) (block_comment)] @comment
(source_file (function_item name: (_) @main (#eq? @main "main")))

(attribute_item) @attribute
((attribute_item) @attribute.test (#match? @attribute.test "^#\\[((\\w+::)*(test|bench|rstest|test_case)\\b|cfg\\((all\\()?test\\b)"))
((attribute_item (attribute (identifier) @_name value: (string_literal (string_content) @value))) @attribute.file (#eq? @_name "path"))
[(attribute_item) (inner_attribute_item) (visibility_modifier) (lifetime) (label) (token_tree_pattern) (mutable_specifier)] @ignore
(macro_invocation (token_tree) @embedded)
(macro_rule right: (_) @embedded.template)

(use_declaration) @import.group
(scoped_use_list path: (_)? @value) @import.group
(use_declaration argument: [(identifier) (scoped_identifier)] @value @import)
(use_list [(identifier) (scoped_identifier) (self)] @value @import)
(use_as_clause path: (_) @value alias: (_) @declared) @import
(use_wildcard (_)? @value) @import.all
(extern_crate_declaration name: (_) @module alias: (_) @declared) @import

(self_parameter (self) @pattern) @bind.receiver
(parameter pattern: (_) @pattern type: (_) @type) @bind.parameter
((call_expression function: (field_expression value: (_) @iterated field: (_) @_method)
  arguments: (arguments (closure_expression parameters: (closure_parameters (_) @pattern @bind))))
  (#not-any-of? @_method "map_err" "or_else" "unwrap_or_else" "map_or_else" "inspect_err" "fold" "try_fold" "scan"))
(closure_parameters (_) @bind.parameter)
(type_parameter name: (_) @pattern bounds: (_)? @type) @bind.generic
(where_predicate left: (type_identifier) @pattern bounds: (_) @type) @bind.generic
(struct_pattern type: (_) @object (field_pattern name: (_) @field pattern: (_) @pattern) @bind)
(struct_pattern type: (_) @object (field_pattern name: (shorthand_field_identifier) @field @pattern) @bind)
(let_declaration pattern: (_) @pattern type: (_)? @type value: (_)? @value) @bind
(let_condition pattern: (_) @pattern value: (_) @value) @bind
(for_expression pattern: (_) @pattern value: (_) @iterated) @bind
(match_expression value: (_) @value body: (match_block (match_arm pattern: (match_pattern . (_) @pattern @bind))))

(struct_expression name: (_) @object body: (field_initializer_list (field_initializer field: (_) @field @term.member)))
[(identifier) (self) (shorthand_field_identifier) (metavariable)] @term.name
[(type_identifier) (crate) (super)] @term.name.type
(field_expression value: (_) @object field: (_) @field) @term.member
(scoped_identifier path: (_) @object name: (_) @field) @term.path
(scoped_type_identifier path: (_) @object name: (_) @field) @term.path.type
(scoped_identifier !path name: (_) @inner) @term.same
(call_expression function: (_) @callee arguments: (_) @items) @term.call
(macro_invocation macro: (_) @callee (token_tree) @inner) @term.macro
(struct_expression name: (_) @type) @term.construct
(tuple_struct_pattern type: (_) @callee) @items @term.case
[(generic_type type: (_) @object type_arguments: (_) @items)
 (generic_type_with_turbofish type: (_) @object type_arguments: (_) @items)
 (generic_function function: (_) @object type_arguments: (_) @items)] @term.apply
(index_expression . (_) @inner (range_expression)) @term.same
(index_expression . (_) @object) @term.index
(try_expression (_) @inner) @term.unwrap
(type_cast_expression type: (_) @type) @term.cast
[(parenthesized_expression) (await_expression) (unary_expression) (reference_expression) (unsafe_block) (else_clause)
 (reference_type) (pointer_type) (dynamic_type) (abstract_type) (bounded_type) (trait_bounds) (bracketed_type)
 (mut_pattern) (ref_pattern) (reference_pattern) (or_pattern) (captured_pattern)] @items @term.same
[(qualified_type alias: (_) @inner) (type_binding type: (_) @inner) (block (_) @inner .)] @term.same
(if_expression consequence: (_) @inner alternative: (_)? @inner) @term.same
(match_expression body: (match_block (match_arm value: (_) @inner))) @term.same
[(array_type element: (_) @inner) (array_expression . (_)? @inner)] @term.list
(slice_pattern) @items @term.list
[(tuple_expression) (tuple_type) (tuple_pattern)] @items @term.tuple
(closure_expression return_type: (_)? @type body: (_) @value) @term.function
(function_type return_type: (_)? @type) @term.function
[(return_expression) (continue_expression) (break_expression)] @term.nothing
[(string_literal) (raw_string_literal) (char_literal) (integer_literal) (float_literal) (boolean_literal)
 (primitive_type) (unit_type) (range_expression)] @term.literal
"#;

/// A module is known by its file.
struct Crates<'f> {
    family: &'f Family,
    /// The root files of the libraries, by the names that code uses.
    libraries: FxHashMap<String, Vec<SlashPath>>,
    /// The package behind each dependency that a manifest renames.
    renamed: FxHashMap<String, String>,
}

impl<'f> Crates<'f> {
    fn new(family: &'f Family) -> Self {
        let mut crates = Self { family, libraries: FxHashMap::default(), renamed: FxHashMap::default() };
        for (path, text) in &family.manifests {
            let manifest: Value = toml::from_str(text).unwrap_or_default();
            let text = |pointer| manifest.pointer(pointer).and_then(Value::as_str);
            let root = path.dir().join(text("/lib/path").unwrap_or("src/lib.rs"));
            for name in [text("/lib/name"), text("/package/name")].into_iter().flatten() {
                crates
                    .libraries
                    .entry(name.replace('-', "_"))
                    .or_default()
                    .extend(crates.family.file(&root).map(|_| root.clone()));
            }
            let tables = ["/dependencies", "/dev-dependencies", "/build-dependencies", "/workspace/dependencies"];
            for (name, dependency) in tables.iter().filter_map(|it| manifest.pointer(it)?.as_object()).flatten() {
                let package = dependency["package"].as_str();
                crates.renamed.extend(package.map(|package| (name.replace('-', "_"), package.replace('-', "_"))));
            }
        }
        crates
    }
}

impl Layout for Crates<'_> {
    fn module_of(&self, file: &Source) -> SlashPath {
        file.path.clone()
    }

    /// The file of `mod name;` lies below the declaring file's name, or beside a `mod.rs` or the root of a crate.
    fn locate(&self, from: &SlashPath, specifier: &str) -> Option<SlashPath> {
        let (beside, below) = (from.dir(), SlashPath::new(from.trim_end_matches(".rs")));
        let places = match specifier.ends_with(".rs") {
            true => vec![beside.join(specifier), below.join(specifier)],
            false => [below, beside]
                .iter()
                .flat_map(|dir| [".rs", "/mod.rs"].map(|end| dir.join(&format!("{specifier}{end}"))))
                .collect(),
        };
        places
            .into_iter()
            .find(|it| it != from && self.family.file(it).is_some())
            .or_else(|| self.ambient(from, specifier))
    }

    fn ambient(&self, from: &SlashPath, name: &str) -> Option<SlashPath> {
        let roots = self.libraries.get(name).or_else(|| self.libraries.get(self.renamed.get(name)?))?;
        nearest(from, roots.iter()).cloned()
    }

    fn entry(&self, file: &Source) -> Option<String> {
        let is_library = self.libraries.values().any(|roots| roots.contains(&file.path));
        let program = if file.path.file_name() == "build.rs" { "Cargo build script" } else { "Rust program" };
        is_library.then_some("Cargo library").or(file.facts.has_main.then_some(program)).map(str::to_owned)
    }
}
