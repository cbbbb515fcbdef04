//! Judgements of a constant that a pattern cannot make.

use crate::sketch::{HOLE, TRUSTED};

/// A file mode, as a number or as a string in octal, that lets others write and has no sticky bit.
pub fn is_world_writable(mode: &str) -> bool {
    let is_octal = mode.starts_with('0') || (mode.len() == 3 && mode > "511");
    u32::from_str_radix(mode.trim_start_matches("0o"), if is_octal { 8 } else { 10 })
        .is_ok_and(|bits| bits & 0o1002 == 0o2)
}

/// A string with the look of a generated key rather than of words or a placeholder.
pub fn is_random(text: &str) -> bool {
    const SHORTEST: usize = 12;
    const LEAST_BITS: f64 = 3.0;
    let is_plain = text.bytes().all(|byte| byte.is_ascii_graphic()) && !text.contains([HOLE, TRUSTED]);
    let has_mix = text.contains(|c: char| c.is_ascii_digit()) && text.contains(|c: char| c.is_ascii_alphabetic());
    let mut bytes = text.as_bytes().to_vec();
    bytes.sort_unstable();
    let shares = bytes.chunk_by(|a, b| a == b).map(|same| same.len() as f64 / text.len() as f64);
    is_plain
        && has_mix
        && text.len() >= SHORTEST
        && shares.map(|share| -share * libm::log2(share)).sum::<f64>() >= LEAST_BITS
}

/// A regular expression in which a repeated group can match the same text in several ways, as in `(a+)+` and `(a|a)*`.
pub fn can_backtrack(regex: &str) -> bool {
    // For each open group, its alternatives as lists of terms.
    let mut groups: Vec<Vec<Vec<Term>>> = vec![vec![Vec::new()]];
    let mut rest = regex;
    while let Some(first) = rest.chars().next() {
        let (atom, after) = rest.split_at(atom_length(rest, first));
        rest = after;
        let closed = match atom {
            "(" | "(?:" => {
                groups.push(vec![Vec::new()]);
                continue;
            }
            "|" => {
                groups.last_mut().into_iter().for_each(|group| group.push(Vec::new()));
                continue;
            }
            ")" if groups.len() > 1 => groups.pop(),
            _ => None,
        };
        let (is_optional, mut repeats) = take_quantifier(&mut rest);
        if let Some(alternatives) = closed {
            if repeats && is_ambiguous(&alternatives) {
                return true;
            }
            repeats |= alternatives.iter().any(|terms| is_only_repetition(terms));
        }
        groups
            .last_mut()
            .and_then(|group| group.last_mut())
            .into_iter()
            .for_each(|terms| terms.push(Term { atom, is_optional, repeats }));
    }
    false
}

#[derive(PartialEq)]
struct Term<'a> {
    atom: &'a str,
    is_optional: bool,
    repeats: bool,
}

fn atom_length(text: &str, first: char) -> usize {
    match first {
        '\\' => 1 + text[1..].chars().next().map_or(0, char::len_utf8),
        '(' if text.starts_with("(?:") => 3,
        '[' => {
            let mut is_escaped = false;
            let mut closes = |c: char| {
                !std::mem::replace(&mut is_escaped, false) && {
                    is_escaped = c == '\\';
                    c == ']'
                }
            };
            text.find(&mut closes).map_or(text.len(), |end| end + 1)
        }
        other => other.len_utf8(),
    }
}

/// Whether what came before may be missing, and whether it may repeat without a bound.
fn take_quantifier(rest: &mut &str) -> (bool, bool) {
    let length = if rest.starts_with('{') {
        rest.find('}').map_or(0, |end| end + 1)
    } else {
        usize::from(rest.starts_with(['*', '+', '?']))
    };
    let (quantifier, after) = rest.split_at(length);
    *rest = if length > 0 { after.strip_prefix('?').unwrap_or(after) } else { after };
    (
        matches!(quantifier, "*" | "?") || quantifier.starts_with("{0"),
        matches!(quantifier, "*" | "+") || quantifier.ends_with(",}"),
    )
}

/// No term has to stand between one round and the next, or the repeated one can swallow it.
fn is_only_repetition(terms: &[Term]) -> bool {
    let required = terms.iter().filter(|term| !term.is_optional).count();
    terms.iter().any(|term| term.repeats && (required <= usize::from(!term.is_optional) || term.atom == "."))
}

fn is_ambiguous(alternatives: &[Vec<Term>]) -> bool {
    let overlap = |a: &[Term], b: &[Term]| {
        !a.is_empty() && b.iter().all(|term| a.iter().all(|other| other.atom == term.atom && term.atom != ")"))
    };
    let few = &alternatives[..alternatives.len().min(16)];
    alternatives.iter().any(|terms| is_only_repetition(terms))
        || few.iter().enumerate().any(|(at, a)| few[..at].iter().any(|b| !b.is_empty() && overlap(a, b)))
}

/// A regular expression that the whole text must match, and that has no wildcard.
pub fn is_allow_list(regex: &str) -> bool {
    let Some((pattern, flags)) = regex.strip_prefix('/').and_then(|rest| rest.rsplit_once('/')) else { return false };
    let (mut rest, mut depth) = (pattern, 0_i32);
    while let Some(first) = rest.chars().next() {
        let (atom, after) = rest.split_at(atom_length(rest, first));
        depth += i32::from(atom.starts_with('(')) - i32::from(atom == ")");
        if matches!(atom, "." | r"\S" | r"\W" | r"\D") || atom.starts_with("[^") || (atom == "|" && depth == 0) {
            return false;
        }
        rest = after;
    }
    pattern.starts_with('^') && pattern.ends_with('$') && !flags.contains('m')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nested_and_overlapping_repetition_backtracks() {
        for risky in [r"/^(a+)+$/", r"/^(\w+\s?)*$/", r"/(a|aa)+b/", r"/^(([a-z])+.?)+$/", r"/(.*,)*x/", r"/(?:\d*)*$/"]
        {
            assert!(can_backtrack(risky), "{risky}");
        }
        for plain in
            [r"/^\w+$/", r"/^(\w+\.)+\w+$/", r"/(ab|cd)+/", r"/^(a+){2}$/", r"/[(a+)+]/", r"/\(a+\)+/", "é(", ")"]
        {
            assert!(!can_backtrack(plain), "{plain}");
        }
    }

    #[test]
    fn an_allow_list_is_anchored_and_has_no_wildcard() {
        assert!(is_allow_list(r"/^[\w.-]+$/") && is_allow_list("/^(asc|desc)$/i"));
        for loose in ["/^a.*$/", "/[a-z]+/", "/^a|b$/", "/^[^/]+$/", r"/^\d+$/m", "^a$"] {
            assert!(!is_allow_list(loose), "{loose}");
        }
    }

    #[test]
    fn modes_are_read_as_numbers_and_as_octal_strings() {
        assert!(["511", "438", "777", "0666"].into_iter().all(is_world_writable));
        assert!(!["493", "420", "755", "0600", "1023", "\0"].into_iter().any(is_world_writable));
    }
}
