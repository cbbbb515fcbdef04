//! Files that hold scripts, templates or styles inside another syntax.
//!
//! Each becomes one virtual script: the file with all but its scripts blanked out, so that offsets hold, followed by
//! the code of its template as plain statements. Every extractor then works on it as on any other script.

pub(crate) mod angular;
mod angular_expression;
mod astro;
mod css;
mod document;
mod elements;
mod html;
mod jsx;
mod lexer;
mod markup;
mod mdx;
mod svelte;
mod template;
#[cfg(test)]
mod tests;
mod vue;

use std::ops::Range;

use oxc_span::SourceType;

use crate::component::Framework;
use crate::{Export, ExportSource, FileFacts, Language, ModuleFacts, Reach, Use, UsePath, Wanted};
use document::Document;
pub(crate) use document::camelized;
pub(crate) use lexer::words;

/// A `<style>` element of a component or page.
pub struct StyleBlock<'a> {
    pub sheet: &'a str,
    /// Where `sheet` starts in the file.
    pub offset: u32,
    pub lang: Option<&'a str>,
    /// The names of its attributes, such as `scoped` and `is:global`.
    pub attributes: Vec<&'a str>,
}

pub fn style_blocks(text: &str, language: Language) -> Vec<StyleBlock<'_>> {
    read(text, language).styles
}

/// The virtual script of a file, and the language that it is in.
pub(crate) fn virtual_script(text: &str, language: Language) -> (String, SourceType) {
    read(text, language).virtual_script()
}

fn read(text: &str, language: Language) -> Document<'_> {
    let mut document = Document::new(text);
    // Where `export` does not make an export of the file.
    let mut private = 0..0;
    match language {
        Language::Vue => vue::read(&mut document),
        Language::Svelte => private = svelte::read(&mut document),
        Language::Astro => astro::read(&mut document),
        Language::Mdx => mdx::read(&mut document),
        Language::Html => {
            html::read(&mut document);
            private = 0..u32::MAX;
        }
        Language::Css | Language::Sass | Language::Less => {
            _ = css::read(&mut document, text, language != Language::Css)
        }
        Language::Script(_) => document.script(text),
        Language::Foreign => {}
    }
    document.markup.instance = private;
    document.markup.framework = match language {
        Language::Vue => Some(Framework::Vue),
        Language::Svelte => Some(Framework::Svelte),
        Language::Astro => Some(Framework::Astro),
        _ => None,
    };
    document
}

pub(crate) fn extract(facts: &mut FileFacts, text: &str, language: Language, wanted: Wanted) {
    let document = read(text, language);
    let private = document.markup.instance.clone();
    document.finish(facts, wanted);
    drop_exports(&mut facts.module, &private);
    if wanted.modules && matches!(language, Language::Vue | Language::Svelte | Language::Astro | Language::Mdx) {
        pin_component_exports(&mut facts.module, language);
    }
}

fn drop_exports(module: &mut ModuleFacts, place: &Range<u32>) {
    let ModuleFacts { exports, imports, .. } = module;
    exports.retain(|export| {
        if !place.contains(&export.offset) {
            return true;
        }
        // What it would have re-exported is still handed out.
        let (import, path) = match &export.source {
            ExportSource::Named(import, name) => (*import, UsePath::from([name.clone()])),
            ExportSource::Namespace(import) => (*import, UsePath::new()),
            ExportSource::Local(_) => return false,
        };
        imports[import].uses.push(Use { path, reach: Reach::Whole });
        false
    });
}

/// The file is the component, so its default export cannot be removed on its own.
fn pin_component_exports(module: &mut ModuleFacts, language: Language) {
    if !module.exports.iter().any(|export| export.name == "default") {
        module.exports.push(Export::new("default", 0, ExportSource::Local(None)));
    }
    for export in &mut module.exports {
        export.pinned |= export.name == "default"
            // Site generators read the exports of a page as its metadata.
            || language == Language::Mdx
            || (language == Language::Astro && astro::FRAMEWORK_EXPORTS.contains(&export.name.as_str()));
    }
}
