//! The texts that a value may be, with a mark for each part that is not constant.

use fallow_syntax::flow::Value;

use crate::catalogue::Role;
use crate::program::Spot;
use crate::resolve::{Resolver, Thing, roles};

pub const HOLE: char = '\0';
/// A part that whoever runs the program sets, such as an environment variable.
pub const TRUSTED: char = '\u{1}';

const MOST_SKETCHES: usize = 8;
const MOST_BYTES: usize = 512;
const MOST_PARTS: u32 = 256;

impl Resolver<'_, '_> {
    pub fn sketches_of(&mut self, things: &[Thing]) -> Vec<String> {
        self.sketch_all(things, &mut { MOST_PARTS })
    }

    pub fn sketches(&mut self, spot: Spot) -> Vec<String> {
        let things = self.things(spot);
        self.sketches_of(&things)
    }

    fn sketch_all(&mut self, things: &[Thing], budget: &mut u32) -> Vec<String> {
        if roles(things).any(|role| matches!(role, Role::Trusted)) {
            return vec![TRUSTED.into()];
        }
        let mut all = Vec::new();
        for thing in things {
            match *thing {
                Thing::Own(spot) => all.extend(self.sketch(spot, budget)),
                _ => all.push(HOLE.into()),
            }
        }
        all.dedup();
        all
    }

    fn sketch(&mut self, spot: Spot, budget: &mut u32) -> Vec<String> {
        let mut separator = "";
        let parts = match self.program.value(spot) {
            Value::Text(text) | Value::Scalar(text) | Value::Regex(text) => return vec![text.to_string()],
            Value::Concat(parts) => parts,
            Value::Call(call) => {
                separator = "/";
                &call.arguments
            }
            Value::Object(_) => return vec!["{}".into()],
            Value::Array(_) => return vec!["[]".into()],
            Value::Routine(_) => return vec!["()".into()],
            _ => return vec![HOLE.into()],
        };
        let mut heads = vec![String::new()];
        for (at, part) in parts.iter().enumerate() {
            let separator = if at == 0 { "" } else { separator };
            if *budget == 0 || heads[0].len() > MOST_BYTES {
                heads.iter_mut().for_each(|head| head.push(HOLE));
                break;
            }
            *budget -= 1;
            let things = self.things(spot.to(*part));
            let mut tails = self.sketch_all(&things, budget);
            tails.resize(tails.len().max(1), HOLE.into());
            heads = heads
                .iter()
                .flat_map(|head| tails.iter().map(move |tail| format!("{head}{separator}{tail}")))
                .take(MOST_SKETCHES)
                .collect();
        }
        heads
    }
}

/// Whether what follows this start of a URL can no longer choose its host.
pub fn closes_origin(start: &str) -> bool {
    let after_scheme = match start.split_once("//") {
        Some((scheme, rest)) if !scheme.contains(['/', '?', '#']) => rest,
        // After a lone slash, another would start a host.
        _ if start == "/" => "",
        _ => start,
    };
    after_scheme.contains(['/', '?', '#'])
}

#[cfg(test)]
mod tests {
    use super::closes_origin;

    #[test]
    fn the_origin_ends_at_the_path() {
        for closed in ["https://a.example/", "/users/", "/a", "\u{1}/", "?page=", "https://\0/a/", "//cdn.example/"] {
            assert!(closes_origin(closed), "{closed}");
        }
        for open in ["", "/", "//", "https://", "https://a.example", "https://a.", "\u{1}"] {
            assert!(!closes_origin(open), "{open}");
        }
    }
}
