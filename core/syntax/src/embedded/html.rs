//! HTML pages, and the elements that load something in any markup.

use super::css;
use super::document::Document;
use super::markup::{Dialect, Node, Scanner, Tag};
use crate::Name;

pub(super) fn read(document: &mut Document) {
    let mut scanner = Scanner::new(document.text, 0, Dialect::Plain);
    while let Some(node) = scanner.next() {
        let Node::Open(tag) = node else { continue };
        match tag.name.to_ascii_lowercase().as_str() {
            "script" if tag.value("type") == Some("module") => {
                read_module_script(document, &tag, scanner.raw_text(&tag))
            }
            "script" => read_page_script(document, &tag, scanner.raw_text(&tag)),
            "style" => _ = read_style(document, &tag, scanner.raw_text(&tag)),
            "link" => read_link(document, &tag),
            "textarea" | "title" => _ = scanner.raw_text(&tag),
            _ => {}
        }
    }
}

/// A script that is bundled. Its content is ignored if it has a `src`.
pub(super) fn read_module_script<'a>(document: &mut Document<'a>, tag: &Tag<'a>, code: &'a str) {
    match tag.value("src") {
        Some(url) => _ = document.url(url, tag.has("vite-ignore")),
        None => document.script(code),
    }
}

/// A script that reaches the browser as it is, so what it loads may exist only on the server.
pub(super) fn read_page_script<'a>(document: &mut Document<'a>, tag: &Tag<'a>, code: &'a str) {
    match (tag.value("src"), tag.value("type")) {
        (Some(url), _) => _ = document.url(url, true),
        (None, Some("importmap")) => read_import_map(document, code),
        (None, None | Some("module" | "text/javascript")) if code.contains("import(") => {
            document.template.statement(&["try {", code, "\n} catch {}"]);
        }
        _ => {}
    }
}

/// Returns the arguments of Vue's `v-bind()`.
pub(super) fn read_style<'a>(document: &mut Document<'a>, tag: &Tag<'a>, sheet: &'a str) -> Vec<&'a str> {
    if let Some(url) = tag.value("src") {
        document.url(url, true);
    }
    let lang = tag.value("lang").or_else(|| tag.value("type")?.strip_prefix("text/"));
    let (offset, attributes) = (document.offset(sheet), tag.attributes.iter().map(|it| it.name).collect());
    document.styles.push(super::StyleBlock { sheet, offset, lang, attributes });
    // The preprocessor is a package that nothing imports.
    let packages: &[&str] = match lang {
        Some("scss" | "sass") => &["sass", "sass-embedded"],
        Some("less") => &["less"],
        Some("styl" | "stylus") => &["stylus"],
        _ => &[],
    };
    document.words.extend(packages.iter().map(|name| crate::word_hash(name)));
    css::read(document, sheet, !packages.is_empty())
}

pub(super) fn read_link(document: &mut Document, tag: &Tag) {
    let loads = |rel: &str| rel.eq_ignore_ascii_case("stylesheet") || rel.eq_ignore_ascii_case("modulepreload");
    if let Some(url) = tag.value("href").filter(|_| tag.value("rel").is_some_and(|rel| rel.split(' ').any(loads))) {
        document.url(url, true);
    }
}

fn read_import_map(document: &mut Document, json: &str) {
    let Ok(map) = serde_json::from_str::<serde_json::Value>(json) else { return };
    let scopes = map["scopes"].as_object().into_iter().flat_map(|scopes| scopes.values());
    let offset = document.offset(json);
    for (key, target) in [&map["imports"]].into_iter().chain(scopes).filter_map(|table| table.as_object()).flatten() {
        let is_prefix = key.ends_with('/');
        document.declared_modules.push(Name::from(key) + if is_prefix { "*" } else { "" });
        let path = target.as_str().unwrap_or_default();
        if path.starts_with(['.', '/']) && !path.starts_with("//") {
            document.import_map.push((key.into(), path.into()));
        }
        if let Some(import) = target.as_str().filter(|_| !is_prefix).and_then(|url| document.url(url, true)) {
            (import.offset, import.specifier_offset) = (offset, offset);
            // Only the server knows where `/` is, so the imports of such a name may not be followed to their file.
            if path.starts_with('/') {
                *import = import.clone().using_all();
            }
        }
    }
}
