//! A bundler's or test runner's rule for rewriting specifiers.

use fallow_host::SlashPath;
use fallow_syntax::PROJECT_ROOT;
use regex::Regex;

#[derive(Debug, Clone)]
pub(crate) struct Alias {
    find: Find,
    /// A module name, or a path below [`PROJECT_ROOT`].
    replacement: String,
}

#[derive(Debug, Clone)]
enum Find {
    /// The name itself or anything below it.
    Prefix(String),
    /// Replaces the part that matches, as Vite does.
    Part(Regex),
    /// Replaces the whole specifier, as Jest does.
    Whole(Regex),
}

pub(super) enum Target {
    Path(SlashPath),
    Module(String),
}

impl Alias {
    pub fn prefix(find: &str, replacement: &str) -> Self {
        // webpack marks an exact match with `$`; SvelteKit and others write `name/*`.
        let trim = |text: &str| text.trim_end_matches("/*").trim_end_matches('/').to_owned();
        Self { find: Find::Prefix(trim(find.strip_suffix('$').unwrap_or(find))), replacement: trim(replacement) }
    }

    /// `None` for an expression that needs more than regular languages offer, such as look-ahead.
    pub fn regex(pattern: &str, replacement: &str, replaces_whole: bool) -> Option<Self> {
        let regex = Regex::new(&pattern.replace("\\/", "/")).ok()?;
        // `$1a` is group 1 and a letter in JavaScript, but a group named `1a` here.
        let replacement = (1..=9)
            .fold(replacement.to_owned(), |text, group| text.replace(&format!("${group}"), &format!("${{{group}}}")));
        Some(Self { find: if replaces_whole { Find::Whole(regex) } else { Find::Part(regex) }, replacement })
    }

    pub(super) fn apply(&self, specifier: &str) -> Option<Target> {
        let rewritten = match &self.find {
            Find::Prefix(name) => {
                let rest = specifier.strip_prefix(name).filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
                format!("{}{rest}", self.replacement)
            }
            Find::Part(regex) => {
                regex.is_match(specifier).then(|| regex.replace(specifier, &self.replacement).into_owned())?
            }
            Find::Whole(regex) => {
                let mut text = String::new();
                regex.captures(specifier)?.expand(&self.replacement, &mut text);
                text
            }
        };
        Some(match rewritten.strip_prefix(PROJECT_ROOT) {
            Some(path) => Target::Path(SlashPath::new(path.trim_start_matches('/'))),
            None => Target::Module(rewritten),
        })
    }
}
