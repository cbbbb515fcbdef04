//! Go.

use fallow_host::SlashPath;
use rustc_hash::FxHashSet;

use crate::language::{Language, Layout, Rules, Words, nearest};
use crate::sources::{Family, Source};

pub static GO: Language = Language {
    name: "go",
    extensions: &["go"],
    manifests: &["go.mod"],
    unread_extensions: &[],
    keeps_text: false,
    #[cfg(not(target_family = "wasm"))]
    grammar: crate::parse::Grammar::new(|| tree_sitter_go::LANGUAGE.into()),
    query: QUERY,
    layout: |family| Box::new(Modules::new(family)),
    is_test: |path| path.ends_with("_test.go") || path.split('/').any(|folder| folder == "testdata"),
    rules: Rules {
        is_dynamic: false,
        has_namespaces: false,
        is_structural: true,
        iterates_pairs: false,
        is_variable: |name| name != "_",
        is_exported: |name, _| name.starts_with(char::is_uppercase),
    },
    words: Words {
        holders: "Seq Pointer",
        maps: "Seq2",
        vague: "any interface",
        passing: "new make append Clone OnceValue",
        taking: "Load",
        common: "Add Bytes Close Done Err Error Flush Get Header Len Lock Name Next Read Reset Run Set String Unlock \
            Unwrap Value Wait Write WriteString",
        ..Words::NONE
    },
};

const QUERY: &str = r#"
(function_declaration name: (_) @declared result: (_)? @type body: (_)? @body) @define.function
(method_declaration receiver: (parameter_list (parameter_declaration type: (_) @owner)) name: (_) @declared result: (_)? @type body: (_)? @body) @define.function
(type_spec type: (interface_type (method_elem name: (_) @declared result: (_)? @type) @define.function))
(type_spec name: (_) @declared type: (struct_type)) @define.struct
(type_spec name: (_) @declared type: (interface_type)) @define.interface
(type_spec name: (_) @declared) @define.type
(type_alias name: (_) @declared type: (_) @type) @define.alias
(type_spec type: (struct_type (field_declaration_list (field_declaration name: (_) @declared type: (_) @type) @define.variable)))
(type_spec type: (struct_type (field_declaration_list (field_declaration !name type: (_) @embed))))
(type_spec type: [(slice_type) (array_type) (map_type) (channel_type) (function_type) (type_identifier) (qualified_type)] @embed)
(type_spec type: (interface_type (type_elem . (_) @base .)))
[(block) (if_statement) (for_statement) (expression_switch_statement) (type_switch_statement) (expression_case) (type_case)
 (default_case) (communication_case) (function_type)] @scope
(func_literal body: (_) @body) @scope
(comment) @comment
[(type_declaration "type" @attribute) (var_declaration "var" @attribute) (const_declaration "const" @attribute)]
(package_clause (_) @package)
((function_declaration name: (_) @main) (#eq? @main "main"))

(parameter_declaration name: (_) @_name type: (_) @signature)
(parameter_declaration !name type: (_) @signature)
(variadic_parameter_declaration type: (_) @signature)
[(method_declaration result: (_simple_type) @signature) (method_elem result: (_simple_type) @signature)]

(import_spec name: (dot) path: (_ (_) @module)) @import.all
(import_spec name: (_)? @declared path: (_ (_) @module)) @import

(parameter_declaration name: (_) @pattern type: (_) @type) @bind.parameter
(variadic_parameter_declaration name: (_) @pattern type: (_) @many) @bind.parameter
(type_parameter_declaration name: (_) @pattern type: (_) @type) @bind.generic
(method_declaration receiver: (parameter_list (parameter_declaration type: [
  (generic_type type_arguments: (type_arguments (_) @bind.generic))
  (pointer_type (generic_type type_arguments: (type_arguments (_) @bind.generic)))])))
(var_spec . name: (_) . name: (_) @pattern !type) @bind.variable
(var_spec . name: (_) @pattern . name: (_) !type) @bind.variable
(var_spec name: (_) @pattern type: (_)? @type value: (_)? @value) @bind.variable
(const_spec name: (identifier) @pattern type: (_)? @type value: (_)? @value) @bind.variable
(short_var_declaration left: (expression_list . (_) @pattern)
  right: (expression_list . [(index_expression) (type_assertion_expression) (unary_expression)] @value .)) @bind
(short_var_declaration left: (_) @pattern right: (_) @value) @bind
(receive_statement left: (expression_list . (_) @pattern) right: (_) @value) @bind
(range_clause left: (expression_list . (_) @pattern) ":=" right: (_) @iterated) @bind
(range_clause left: (expression_list (_) . (_) @pattern) ":=" right: (_) @indexed) @bind
(type_switch_statement alias: (_) @pattern (type_case type: (_) @type) @within @bind)
(type_switch_statement alias: (_) @pattern value: (_) @value) @bind

(composite_literal type: [(type_identifier) (qualified_type) (generic_type)] @object
  body: (literal_value (keyed_element key: (literal_element (identifier) @field @term.member))))
(literal_element (literal_value (keyed_element key: (literal_element (identifier) @ignore))))
[(identifier) (type_identifier) (package_identifier)] @term.name
(selector_expression operand: (_) @object field: (_) @field) @term.member
(qualified_type package: (_) @object name: (_) @field) @term.member
(call_expression function: (_) @callee arguments: (_) @items) @term.call
(composite_literal type: (_) @type) @term.construct
(generic_type type: (_) @object type_arguments: (_) @items) @term.apply
(index_expression operand: (_) @object index: (_) @inner) @term.index
(unary_expression operator: "<-" operand: (_) @inner) @term.unwrap
(type_conversion_expression type: (_) @callee operand: (_) @inner) @term.call
(type_assertion_expression type: (_) @type) @term.cast
[(parenthesized_expression) (parenthesized_type) (pointer_type) (unary_expression)] @items @term.same
[(slice_expression operand: (_) @inner) (parameter_declaration type: (_) @inner)] @term.same
[(slice_type element: (_) @inner) (array_type element: (_) @inner) (implicit_length_array_type element: (_) @inner)
 (channel_type value: (_) @inner)] @term.list
(map_type key: (_) @key value: (_) @value) @term.map
[(expression_list) (parameter_list)] @items @term.tuple
[(func_literal result: (_)? @type) (function_type result: (_)? @type)] @term.function
(struct_type (field_declaration_list (field_declaration name: (_) @key type: (_) @type))) @term.record
(nil) @term.nothing
[(interpreted_string_literal) (raw_string_literal) (int_literal) (float_literal) (rune_literal) (true) (false)] @term.literal
"#;

/// A package is known by its folder.
struct Modules<'f> {
    /// The path that each `go.mod` declares, and its folder.
    modules: Vec<(&'f str, SlashPath)>,
    folders: FxHashSet<SlashPath>,
}

impl<'f> Modules<'f> {
    fn new(family: &'f Family) -> Self {
        let declared = |text: &'f str| {
            let mut words = text.lines().map(|line| line.split_ascii_whitespace());
            words.find_map(|mut words| (words.next()? == "module").then(|| words.next())?)
        };
        let modules =
            family.manifests.iter().filter_map(|(path, text)| Some((declared(text)?.trim_matches('"'), path.dir())));
        Self { modules: modules.collect(), folders: family.files.iter().map(|file| file.path.dir()).collect() }
    }
}

impl Layout for Modules<'_> {
    /// Programs and outside tests can share a folder with a package, and nothing imports them.
    fn module_of(&self, file: &Source) -> SlashPath {
        let package = &file.facts.package;
        let is_apart = package == "main" || (package.ends_with("_test") && file.path.ends_with("_test.go"));
        if is_apart { file.path.dir().join(&format!("({package})")) } else { file.path.dir() }
    }

    fn locate(&self, from: &SlashPath, specifier: &str) -> Option<SlashPath> {
        let specifier = SlashPath::new(specifier);
        let folders = self.modules.iter().filter_map(|(module, dir)| Some(dir.join(specifier.below(module)?)));
        nearest(from, Vec::from_iter(folders.filter(|it| self.folders.contains(it))).iter()).cloned()
    }

    fn entry(&self, file: &Source) -> Option<String> {
        (file.facts.has_main && file.facts.package == "main").then(|| "Go program".to_owned())
    }
}
