//! What a file in `catalogue/` can say.

use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder};
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Entries {
    pub category: Vec<Category>,
    pub kind: Vec<Kind>,
    pub source: Vec<Source>,
    pub sanitizer: Vec<Sanitizer>,
    pub check: Vec<Sanitizer>,
    pub carrier: Vec<Carrier>,
    pub escape: Vec<Escape>,
    pub trusted: Vec<String>,
    pub wrappers: Vec<String>,
    pub joiners: Vec<String>,
    pub injectors: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Category {
    pub id: String,
    pub cwe: Option<u32>,
    pub title: String,
    /// The question that decides whether a candidate is real.
    pub verify: String,
    #[serde(default)]
    pub hazard: Hazard,
    #[serde(default)]
    pub needs: Origin,
    /// It runs only when the config includes it.
    #[serde(default)]
    pub opt_in: bool,
    /// In a file for the browser, only a source counts.
    #[serde(default)]
    pub on_server: bool,
    pub sink: Vec<Sink>,
}

/// What makes a value dangerous, and so what cleans it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Hazard {
    /// Any free text. In a list of what is cleaned, it stands for each hazard that [`Self::is_of_text`].
    #[default]
    Text,
    Html,
    Sql,
    Shell,
    Code,
    /// The name of a module to load.
    Module,
    Path,
    /// The host that is asked.
    Request,
    /// The host that the user is sent to.
    Redirect,
    Header,
    Pattern,
    /// An object where a string was expected.
    Object,
    /// A key such as `__proto__`.
    Key,
    /// The length of what is matched.
    Length,
    Size,
    Exposure,
    Predictability,
    /// A file name that others can guess.
    Guessing,
}

impl Hazard {
    pub fn is_of_text(self) -> bool {
        !matches!(self, Self::Size | Self::Exposure | Self::Predictability | Self::Guessing)
    }

    pub fn is_of_url(self) -> bool {
        matches!(self, Self::Request | Self::Redirect)
    }

    pub fn is_among(self, cleaned: &[Self]) -> bool {
        cleaned.contains(&self) || (self.is_of_text() && cleaned.contains(&Self::Text))
    }
}

/// Where a value that is no constant comes from, the least alarming first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    /// It could not be followed.
    Unknown,
    /// It could not be followed, and is spliced into text.
    Spliced,
    /// A parameter that code outside the project may fill.
    Open,
    #[default]
    Source,
}

/// A call, assignment or property that is a candidate when its conditions hold and, if it names a `value`, something
/// dangerous reaches that.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sink {
    pub calls: Vec<String>,
    pub stores: Vec<String>,
    /// Keys of object literals, props, and members that are assigned.
    pub properties: Vec<String>,
    /// Variables, properties and functions, by their name in `snake_case`.
    pub named: Option<Pattern>,
    /// Assignments into an object that a computed key picks. Operand 0 is the key.
    pub computed_stores: bool,
    /// Every string.
    pub strings: bool,
    /// The project must import one of these, for a key that means nothing otherwise.
    pub packages: Vec<String>,
    pub value: Vec<Operand>,
    pub when: Vec<Condition>,
    pub from: Class,
    /// These two replace the category's.
    pub needs: Option<Origin>,
    pub hazard: Option<Hazard>,
    /// Only a value that is spliced into other text counts.
    pub is_spliced: bool,
    /// The methods that make its result harmless.
    pub unless_then: Vec<String>,
    /// The properties of an object count too.
    pub deep: bool,
}

/// An argument's position, `*` for each or `this` for the receiver, then members: `1.headers.*`. For a property or an
/// assignment, `0` is the value.
#[derive(Deserialize)]
pub struct Operand(pub String);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Condition {
    pub of: Operand,
    /// Matches some text that it may be. A part that is not constant reads as `\x00`, or as `\x01` if it is trusted.
    pub is: Option<Pattern>,
    /// Matches no text that it may be.
    pub is_not: Option<Pattern>,
    pub looks: Option<Look>,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Look {
    Absent,
    WorldWritable,
    Backtracking,
    Random,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Class {
    #[default]
    Untrusted,
    Secret,
    Personal,
    Predictable,
    ArchiveEntry,
    TempFolder,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Kind {
    pub name: String,
    pub is: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Source {
    pub kind: String,
    #[serde(default)]
    pub class: Class,
    #[serde(default)]
    pub values: Vec<String>,
    /// With this, the source is a member of one of `values` by its name in `snake_case`; without `values`, any member
    /// or parameter of that name.
    pub named: Option<Pattern>,
    pub not_named: Option<Pattern>,
    #[serde(default)]
    pub harmless: Vec<Hazard>,
    /// It is the program's own address, so only a piece of it can name another host.
    #[serde(default)]
    pub is_own_url: bool,
    /// It comes from whoever starts the program, who is seldom a stranger.
    #[serde(default)]
    pub is_local: bool,
}

/// A function whose result is clean or, as a check, whose success proves its first argument clean.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sanitizer {
    pub calls: Vec<String>,
    pub cleans: Vec<Hazard>,
}

/// A function whose result is made of its input.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Carrier {
    pub calls: Vec<String>,
    pub of: Vec<Operand>,
    /// The result has the members of the input.
    #[serde(default)]
    pub keeps_shape: bool,
    /// The result is only a part of the input, so a test of it says nothing of the rest.
    #[serde(default)]
    pub is_partial: bool,
    /// The result has the input among other text.
    #[serde(default)]
    pub splices: bool,
    /// The result holds the properties of the input.
    #[serde(default)]
    pub deep: bool,
}

/// A regular expression whose matches, when all are replaced, leave text clean.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Escape {
    pub replaces: Pattern,
    pub cleans: Vec<Hazard>,
}

/// A regular expression over ASCII, compiled when it is first needed.
#[derive(Deserialize)]
#[serde(from = "String")]
pub struct Pattern(String, OnceLock<Regex>);

impl From<String> for Pattern {
    fn from(text: String) -> Self {
        Self(text, OnceLock::new())
    }
}

impl Pattern {
    pub fn matches(&self, text: &str) -> bool {
        let compile = || RegexBuilder::new(&self.0).unicode(false).dot_matches_new_line(true).build();
        self.1.get_or_init(|| compile().expect("the catalogue's patterns are tested")).is_match(text.as_bytes())
    }
}
