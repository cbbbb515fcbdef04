//! The names in a piece of inline code.

/// Inline code that reads as a name, a call, a tag or a key with its type.
pub(crate) struct Phrase<'t> {
    /// `server.hmr.port` is three.
    pub names: Vec<&'t str>,
    /// Parentheses, a tag or a leading dot say that it is code, however plain the word.
    pub is_marked: bool,
    /// The keys that are passed to it.
    pub keys: Vec<&'t str>,
}

const LEADING_WORDS: [&str; 7] = ["await ", "new ", "function ", "class ", "interface ", "type ", "def "];

impl<'t> Phrase<'t> {
    pub fn read(text: &'t str) -> Option<Self> {
        let text = LEADING_WORDS.iter().fold(text.trim(), |text, word| text.strip_prefix(word).unwrap_or(text));
        let mut rest = text.trim_start_matches(['<', '.', '@', '{', ' ']);
        let mut is_marked = text.starts_with(['<', '.']);
        let mut names = Vec::new();
        loop {
            let (name, after) = rest.split_at(rest.find(|it| !is_letter(it)).unwrap_or(rest.len()));
            if name.is_empty() || name.starts_with(|it: char| it.is_ascii_digit()) {
                break;
            }
            names.extend((name != "prototype").then_some(name));
            is_marked |= after.starts_with('(');
            rest = after.strip_prefix("()").or(after.strip_prefix("[]")).unwrap_or(after);
            match [".", "?.", "#", "::"].iter().find_map(|mark| rest.strip_prefix(mark)) {
                Some(next) => rest = next,
                None => break,
            }
        }
        // `vite build` is a command, and `react-query` a package.
        let ends_well = rest.trim_start().chars().next().is_none_or(|next| "(:?<=>{}[,;|!".contains(next));
        (!names.is_empty() && (ends_well || text.starts_with('<'))).then(|| Self { names, is_marked, keys: keys(rest) })
    }

    /// Whether no sentence would hold it by chance.
    pub fn is_distinctive(&self) -> bool {
        self.is_marked || self.names.len() > 1 || self.names.iter().any(|name| has_seam(name))
    }
}

/// Whether it is several words in one.
pub(crate) fn has_seam(name: &str) -> bool {
    name.trim_matches('_').contains('_')
        || (name.chars().skip(1).any(char::is_uppercase) && name.contains(char::is_lowercase))
}

fn is_letter(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '$')
}

pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it| !is_letter(it)).filter(|word| !word.is_empty())
}

/// The options of a command line, such as `--dry-run`.
pub(crate) fn flags(text: &str) -> impl Iterator<Item = &str> {
    let is_flag = |word: &&str| word.strip_prefix("--").is_some_and(|name| name.starts_with(char::is_alphabetic));
    text.split(|it| !is_letter(it) && it != '-').filter(is_flag)
}

fn keys(arguments: &str) -> Vec<&str> {
    if arguments.starts_with(['(', ' ']) { words(arguments).collect() } else { Vec::new() }
}

#[cfg(test)]
mod tests {
    use super::Phrase;

    #[test]
    fn reads_names_and_leaves_commands_alone() {
        let names = |text| Phrase::read(text).map(|it| it.names.join(" "));
        for (text, expected) in [
            ("server.hmr.port", Some("server hmr port")),
            ("z.string().min(3)", Some("z string min")),
            ("staleTime?: number | Fn", Some("staleTime")),
            ("<Provider client={x} />", Some("Provider")),
            ("new Cart.prototype.add()", Some("Cart add")),
            ("vite build", None),
            ("react-query", None),
            ("--force", None),
            ("42", None),
        ] {
            assert_eq!(names(text).as_deref(), expected, "{text}");
        }
    }
}
