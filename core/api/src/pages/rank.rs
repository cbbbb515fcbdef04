//! What an agent should see first.

use fallow_project::is_test_path;
use rustc_hash::FxHashMap;
use serde_json::Value;

/// Lists that say how far to trust the rest.
const NOTICES: &[&str] = &["warnings", "next_steps"];
/// Lists of findings that come with the most important first.
const RANKED: &[&str] = &["findings", "clone_groups", "hotspots", "targets"];
/// Lists that rearrange what another one holds.
const REPEATS: &[&str] = &["clone_families"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Tier {
    Notice,
    Finding {
        inherited: bool,
        doubtful: bool,
        mild: bool,
        in_tests: bool,
    },
    /// What follows the start of a long text, of an oversized item, or of a list that holds no findings.
    Remainder,
    Repeat,
}

impl Tier {
    /// The start of anything takes turns with the weightiest findings.
    pub const START: Self = Self::Finding { inherited: false, doubtful: false, mild: false, in_tests: false };

    /// The tier that the name of a list gives to all of its items.
    pub fn of_list(name: &str) -> Option<Self> {
        let notice = NOTICES.contains(&name).then_some(Self::Notice);
        notice.or(REPEATS.contains(&name).then_some(Self::Repeat))
    }

    fn of_finding(item: &Value) -> Option<Self> {
        let severity = item.get("effective_severity")?;
        let path = ["/path", "/file", "/files/0", "/locations/0/path"].into_iter().find_map(|at| item.pointer(at));
        Some(Self::Finding {
            inherited: item["introduced"] == false,
            doubtful: item["confidence"] == "low",
            mild: severity != "error",
            in_tests: path.and_then(Value::as_str).is_some_and(is_test_path),
        })
    }
}

/// The items of a list in the order to show them. One that is no finding has no tier.
pub(super) fn in_order<'a>(name: &str, items: &'a [Value]) -> Vec<(Option<Tier>, &'a Value)> {
    let tier = |item| Tier::of_list(name).or_else(|| Tier::of_finding(item));
    let mut items: Vec<_> = items.iter().map(|item| (tier(item), item)).collect();
    if RANKED.contains(&name) {
        // An item rises with the best one behind it, so none overtakes another.
        for index in (1..items.len()).rev() {
            items[index - 1].0 = items[index - 1].0.min(items[index].0);
        }
    } else {
        items.sort_by_key(|&(tier, _)| tier);
    }
    items
}

/// The smallest thing that goes on a page.
pub(super) struct Piece<'a> {
    pub node: usize,
    pub bytes: usize,
    pub tier: Tier,
    /// The name of its list, which the lists of one kind share across groups.
    pub kind: &'a str,
    /// The node of its list.
    pub list: usize,
}

/// Orders by tier. Within one, kinds get equal bytes in turn, and so do the lists of a kind.
pub(super) fn take_turns(pieces: Vec<Piece<'_>>) -> Vec<Piece<'_>> {
    interleave(interleave(pieces, |piece| piece.list), |piece| piece.kind)
}

fn interleave<'a, Lane: Eq + std::hash::Hash>(pieces: Vec<Piece<'a>>, lane: fn(&Piece<'a>) -> Lane) -> Vec<Piece<'a>> {
    let mut served: FxHashMap<(Tier, Lane), usize> = FxHashMap::default();
    let with_turn = |piece: Piece<'a>| {
        let bytes = served.entry((piece.tier, lane(&piece))).or_default();
        let turn = *bytes;
        *bytes += piece.bytes;
        (turn, piece)
    };
    let mut turns: Vec<_> = pieces.into_iter().map(with_turn).collect();
    turns.sort_by_key(|(turn, piece)| (piece.tier, *turn));
    turns.into_iter().map(|(_, piece)| piece).collect()
}
