//! What a query's English says: words that carry no meaning, and words that programmers use for one another.

const STOP_WORDS: &str = "a about after already also an and any are as at be been before being between but by can could \
    did do does doing done during each else for from had happen happens has have here how i if in inside into is it its \
    just me my no not of on one only onto or our out s should so some such t than that the their them then there these \
    they this those through to too up us use used using via was we were what when where whether which while who why \
    will with without would you your";

/// Each word of a group may stand for any other. They are of programming at large, and of no one field of it.
const SYNONYMS: &[&str] = &[
    "delete remove erase destroy drop",
    "clear empty reset clean",
    "create make build generate new",
    "add insert append",
    "get fetch retrieve",
    "read load",
    "save store persist write",
    "find search lookup locate discover detect",
    "check validate verify test",
    "change update modify edit mutate",
    "convert transform turn",
    "parse decode deserialize",
    "encode serialize stringify",
    "show display render draw paint",
    "start begin launch init",
    "stop end close abort cancel",
    "block deny reject forbid prevent restrict",
    "allow permit accept",
    "run execute evaluate invoke",
    "send emit dispatch publish",
    "copy clone duplicate",
    "merge combine join",
    "split break divide",
    "choose pick select",
    "compare equal diff",
    "compute calculate",
    "sort order",
    "error exception failure",
    "folder directory dir",
    "settings options config preferences",
    "argument parameter",
    "dependency package",
    "big large max",
    "small tiny min",
    "old legacy stale outdated",
    "login signin authenticate",
    "logout signout",
    "database db",
    "context ctx",
    "message msg",
    "image img picture",
    "button btn",
    "source src",
    "package pkg",
    "function fn",
];

pub fn is_stop_word(word: &str) -> bool {
    STOP_WORDS.split(' ').any(|stop| stop == word)
}

pub fn synonym_groups() -> impl Iterator<Item = impl Iterator<Item = &'static str> + Clone> {
    SYNONYMS.iter().map(|group| group.split(' '))
}
