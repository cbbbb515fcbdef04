//! Regular expressions over names, as globs in which `*` also matches `/`.

use fallow_project::Globs;

/// Whether a string in a knip config is a pattern, not a plain name.
pub fn looks_like_pattern(text: &str) -> bool {
    text.contains(['*', '+', '\\', '(', '|', '{', '^', '$'])
}

/// The globs that match the same names, if there are such.
pub fn to_globs(pattern: &str) -> Option<Vec<String>> {
    let mut globs = Vec::new();
    let (mut glob, mut in_group, mut is_anchored) = (String::new(), false, false);
    let mut chars = pattern.chars().peekable();
    if chars.next_if_eq(&'^').is_none() {
        glob.push('*');
    }
    while let Some(c) = chars.next() {
        match c {
            '|' if in_group => glob.push(','),
            '|' => {
                globs = to_globs(&chars.by_ref().collect::<String>())?;
            }
            '$' if !in_group && matches!(chars.peek(), None | Some('|')) => is_anchored = true,
            '.' => glob.push_str(match chars.next_if(|next| matches!(next, '*' | '+')) {
                Some('*') => "*",
                Some(_) => "?*",
                None => "?",
            }),
            '(' if !in_group => {
                if chars.next_if_eq(&'?').is_some() {
                    chars.next_if_eq(&':')?;
                }
                in_group = true;
                glob.push('{');
            }
            ')' if in_group => {
                in_group = false;
                glob.push_str(if chars.next_if_eq(&'?').is_some() { ",}" } else { "}" });
            }
            '\\' => match chars.next()? {
                'd' => glob.push_str("[0-9]"),
                '\\' | ',' | '}' | 'a'..='z' | 'A'..='Z' | '0'..='9' => return None,
                literal => glob.push_str(&Globs::escape(&literal.to_string())),
            },
            '*' | '+' | '?' | '[' | ']' | '{' | '}' | '(' | ')' | '^' | '$' | ',' | '!' => return None,
            literal => glob.push(literal),
        }
    }
    if !is_anchored {
        glob.push('*');
    }
    while glob.contains("**") {
        glob = glob.replace("**", "*");
    }
    globs.insert(0, glob);
    (!in_group).then_some(globs)
}
