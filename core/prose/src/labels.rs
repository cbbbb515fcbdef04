//! What a heading, tab, caption or comment says of the code under it: that it is the old way, the new, or a mistake.

use rustc_hash::FxHashMap;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Label {
    Old,
    Wrong,
    Right,
    /// Such as `Zod 3`. It is old if the page has a label with the same name and a higher version.
    Version(String, Vec<u32>),
}

pub(crate) const WRONG_SIGNS: [char; 7] = ['❌', '🚫', '⛔', '👎', '✗', '✘', '❎'];
const RIGHT_SIGNS: [char; 4] = ['✅', '👍', '✓', '✔'];

/// Lower case, without emphasis and the punctuation around it.
fn plain(text: &str) -> String {
    let text = text.to_lowercase().replace('’', "'").replace(['*', '`', '_'], "");
    text.trim_start_matches(|c: char| !c.is_alphanumeric()).trim_end().to_owned()
}

impl Label {
    /// Reads a short text that is nothing but a label. `Before you start` is none.
    pub fn of_title(text: &str) -> Option<Self> {
        Self::of_sign(text).or_else(|| Self::of_words(&plain(text)))
    }

    /// Reads the line of prose above a block.
    pub fn of_lead_in(text: &str) -> Option<Self> {
        let whole = plain(text);
        Self::of_sign(text).or_else(|| Self::of_words(&whole)).or_else(|| {
            let sentence = whole.rsplit(". ").next().unwrap_or(&whole);
            let wrong = pattern!(
                r"(?x-u)\bexamples?\ of\ (an?\ )?(incorrect|invalid|bad)\b
                |\b(don't|do\ not|never|avoid)\ (do|doing|write|writing)\ (this|that|the\ following)[:.!]?$
                |\b(this|following)(\ code|\ example)?\ (is\ (wrong|incorrect|invalid|not\ allowed)
                    |(will\ not|won't|does\ not|doesn't|no\ longer)\ (works?|compiles?))[:.!]?$"
            );
            let old = pattern!(
                r"(?x-u)^((previously|formerly|before),|(previously|formerly)\ (you|we|it|this)\b|previously(?u:.*):$
                    |in\ (older|earlier|previous)\ versions)
                |\b(used\ to\ (be|look\ like(\ this)?)|(instead\ of|rather\ than)(\ (doing|writing))?(\ this)?):$"
            );
            if wrong.is_match(sentence) {
                Some(Self::Wrong)
            } else {
                (old.is_match(sentence) && !pattern!(r"(?-u)\bnow\b").is_match(sentence)).then_some(Self::Old)
            }
        })
    }

    /// Reads a comment in an example, without its delimiters.
    pub fn of_comment(text: &str) -> Option<Self> {
        if text.contains(WRONG_SIGNS) && Self::of_sign(text) != Some(Self::Right) {
            return Some(Self::Wrong);
        }
        // Twoslash shows the type of the name above.
        if text.trim_start().starts_with("^?") {
            return None;
        }
        let words = plain(text);
        let fails = pattern!(
            r"(?x-u)^((this|it)\ )?((will|would|should)\ )?(
                (type\ ?|ts\ |compile\ |syntax\ ?|runtime\ |reference)?errors?($|[:!.]|\ [-(])
                |[a-z]+error($|:)
                |(throws?|raises?|fails?)\b
                |(does\ not|doesn't|not|won't|no\ longer)\ (works?|compiles?|allowed|supported|valid)\b
                |(don't|do\ not|never)\ do\ th
            )"
        );
        // "Throws if it is missing" describes a sound call.
        let condition = pattern!(r"(?-u)\b(if|when|unless|on)\b");
        let failure = || (fails.is_match(&words) && !condition.is_match(&words)).then_some(Self::Wrong);
        Self::of_sign(text).or_else(|| Self::of_words(&words)).or_else(failure)
    }

    fn of_sign(text: &str) -> Option<Self> {
        let lead = text.split(char::is_alphanumeric).next().unwrap_or(text);
        if lead.contains(WRONG_SIGNS) { Some(Self::Wrong) } else { lead.contains(RIGHT_SIGNS).then_some(Self::Right) }
    }

    fn of_words(words: &str) -> Option<Self> {
        let label = pattern!(
            r"(?x)^(?:
                (before|old|previously|previous|formerly|removed|obsolete)
                |(don't|do\ not|incorrect|bad|wrong|invalid|avoid|broken|not\ ok)
                |after|new|now|current|do|correct|good|right|valid|better|ok|fixed|instead|prefer|recommended
            )(?:\ (?:api|way|code|syntax|usage|example|version|behaviou?r|approach|pattern|style|config|this)s?)?
            (?:\ (?:in\ )?(?:[a-z]+\ )?v?[0-9][0-9.x]*)?
            \ *(?:$|[:!(\]❌✅]|[.,]$|[-–—=]+(?:\ |$))"
        );
        if let Some(found) = label.captures(words) {
            let stance = found.get(1).map(|_| Self::Old).or_else(|| found.get(2).map(|_| Self::Wrong));
            return stance.or(Some(Self::Right));
        }
        let version = pattern!(
            r"^(?:in )?(?:([a-z][a-z -]{0,20}?) )??(v|version )?([0-9]{1,2}(?:\.[0-9]+)*)(?:\.x)?\+? *(?:$|[:(])"
        );
        let found = version.captures(words)?;
        let name = match (found.get(1), found.get(2)) {
            (_, Some(_)) => "",
            (name, None) => name?.as_str(),
        };
        Some(Self::Version(name.to_owned(), found[3].split('.').filter_map(|part| part.parse().ok()).collect()))
    }
}

/// The lowest and highest version of each name among the labels of a page.
#[derive(Default)]
pub(crate) struct Versions(FxHashMap<String, (Vec<u32>, Vec<u32>)>);

impl Versions {
    pub fn note(&mut self, label: &Label) {
        if let Label::Version(name, version) = label {
            let (low, high) = self.0.entry(name.clone()).or_insert_with(|| (version.clone(), version.clone()));
            if version < low {
                low.clone_from(version);
            } else if version > high {
                high.clone_from(version);
            }
        }
    }

    /// Whether code with this label is not meant to fit today's.
    pub fn disowns(&self, label: &Label) -> bool {
        match label {
            Label::Old | Label::Wrong => true,
            Label::Right => false,
            // `Step 1` and `Step 2` count things.
            Label::Version(name, version) => {
                self.0.get(name).is_some_and(|(low, high)| version < high && (name.is_empty() || low[..] > [1][..]))
            }
        }
    }
}
