//! Which files are source, and how each is read.

use fallow_host::SlashPath;
use oxc_span::SourceType;

/// In the order that resolution tries them.
pub const SCRIPT_EXTENSIONS: &[&str] = &["ts", "tsx", "js", "jsx", "mts", "mjs", "cts", "cjs"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Script(SourceType),
    Vue,
    Svelte,
    Astro,
    Mdx,
    Html,
    Css,
    /// Both the `.scss` and the indented `.sass` syntax.
    Sass,
    Less,
    /// One that can import scripts, and that we cannot parse. Its strings are taken for what it may import.
    Foreign,
}

impl Language {
    pub fn of(path: &SlashPath) -> Option<Self> {
        Some(match path.extension() {
            "ts" | "mts" | "cts" if is_declaration_file(path) => Self::Script(SourceType::d_ts()),
            "ts" | "mts" | "cts" => Self::Script(SourceType::ts()),
            "tsx" => Self::Script(SourceType::tsx()),
            // Bundlers accept JSX in plain `.js` files, and no JavaScript parses differently with it on.
            "js" | "jsx" => Self::Script(SourceType::unambiguous().with_jsx(true)),
            "mjs" => Self::Script(SourceType::mjs().with_jsx(true)),
            "cjs" => Self::Script(SourceType::cjs().with_jsx(true)),
            "vue" => Self::Vue,
            "svelte" => Self::Svelte,
            "astro" => Self::Astro,
            "mdx" => Self::Mdx,
            "html" => Self::Html,
            "css" | "pcss" | "postcss" => Self::Css,
            "scss" | "sass" => Self::Sass,
            "less" => Self::Less,
            "gts" | "gjs" | "marko" | "riot" | "svx" | "coffee" | "litcoffee" | "civet" | "imba" => Self::Foreign,
            _ => return None,
        })
    }

    pub fn is_script(self) -> bool {
        matches!(self, Self::Script(_))
    }

    pub fn is_typescript(self) -> bool {
        matches!(self, Self::Script(source_type) if source_type.is_typescript())
    }

    pub fn is_stylesheet(self) -> bool {
        matches!(self, Self::Css | Self::Sass | Self::Less)
    }
}

/// `a.d.ts`, `a.d.mts`, `a.d.cts`, and `a.d.css.ts`, which types a file of another kind.
pub fn is_declaration_file(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.ends_with(".d.mts") || name.ends_with(".d.cts") || (name.ends_with(".ts") && name.contains(".d."))
}
