//! The headings, mentions and links of flat CommonMark.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::MentionPlace;
use crate::lines::Lines;
use crate::tags::attribute;

pub(crate) struct Heading {
    pub index: usize,
    pub level: usize,
    pub text: String,
    pub id: Option<String>,
}

#[derive(Default)]
pub(crate) struct Inline {
    pub headings: Vec<Heading>,
    /// With the index of the line.
    pub mentions: Vec<(usize, String, MentionPlace)>,
    pub links: Vec<String>,
}

#[derive(Default)]
struct Reader {
    found: Inline,
    /// The open heading, and its text outside code.
    heading: Option<(Heading, String)>,
    /// Nothing has been said yet in this list item or table row.
    is_opening: bool,
    /// The text of the bold or linked words that open it.
    term: Option<String>,
    /// The text of an open `<code>`.
    code: Option<String>,
}

impl Inline {
    pub fn read(prose: &str) -> Self {
        let lines = Lines::new(prose);
        let mut reader = Reader::default();
        for (event, range) in
            Parser::new_ext(prose, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH).into_offset_iter()
        {
            reader.event(event, lines.index_at(range.start));
        }
        reader.found
    }
}

impl Reader {
    fn event(&mut self, event: Event, index: usize) {
        match event {
            Event::Start(Tag::Heading { level, .. }) => {
                self.heading =
                    Some((Heading { index, level: level as usize, text: String::new(), id: None }, String::new()));
            }
            Event::End(TagEnd::Heading(_)) => self.end_heading(),
            Event::Start(Tag::Item | Tag::TableRow) => self.is_opening = true,
            Event::End(TagEnd::Item | TagEnd::TableCell | TagEnd::Paragraph) => {
                (self.is_opening, self.term, self.code) = (false, None, None);
            }
            Event::Start(Tag::Link { dest_url, .. }) => {
                self.found.links.push(dest_url.into_string());
                self.term = self.is_opening.then(String::new);
            }
            Event::Start(Tag::Strong) if self.is_opening => self.term = Some(String::new()),
            Event::End(TagEnd::Strong | TagEnd::Link) => {
                let term = self.term.take().unwrap_or_default();
                let term = term.trim().trim_end_matches(':');
                if code_words(term).next().is_some_and(|word| term.trim_end_matches('?') == word) {
                    self.found.mentions.push((index, term.to_owned(), MentionPlace::Term));
                }
            }
            Event::Code(code) => self.mention(&code, index),
            Event::Text(text) => self.text(&text),
            Event::SoftBreak | Event::HardBreak => self.text(" "),
            Event::InlineHtml(html) | Event::Html(html) => {
                self.found.links.extend(attribute(&html, "href").map(str::to_owned));
                if html.starts_with("<code>") || html.starts_with("<code ") {
                    self.code = Some(String::new());
                } else if let Some(code) = self.code.take_if(|_| html.starts_with("</code")) {
                    self.mention(&code, index);
                }
            }
            _ => {}
        }
    }

    fn text(&mut self, text: &str) {
        if let Some(code) = &mut self.code {
            return code.push_str(text);
        }
        if let Some((heading, words)) = &mut self.heading {
            heading.text.push_str(text);
            words.push_str(text);
        }
        if let Some(term) = &mut self.term {
            term.push_str(text);
        }
        self.is_opening &= !text.contains(char::is_alphanumeric);
    }

    fn mention(&mut self, code: &str, index: usize) {
        let is_term = std::mem::take(&mut self.is_opening);
        self.term = None;
        let place = match &mut self.heading {
            Some((heading, words)) => {
                heading.text.push_str(code);
                words.push(' ');
                MentionPlace::Heading
            }
            None if is_term => MentionPlace::Term,
            None => MentionPlace::Prose,
        };
        if !code.trim().is_empty() {
            self.found.mentions.push((index, code.trim().to_owned(), place));
        }
    }

    fn end_heading(&mut self) {
        self.code = None;
        let Some((mut heading, mut words)) = self.heading.take() else { return };
        let explicit = pattern!(r"(?:\{:? *#([^\s{}]+)[^{}]*\}|\[#([^\s\[\]]+)\])\s*$");
        if let Some(found) = explicit.captures(&words) {
            heading.id = found.get(1).or_else(|| found.get(2)).map(|id| id.as_str().to_owned());
            heading.text = heading.text.strip_suffix(&found[0]).unwrap_or(&heading.text).to_owned();
            words.truncate(words.len() - found[0].len());
        }
        heading.text = heading.text.trim().to_owned();
        let words = words.trim();
        // TypeDoc says what kind of thing a name is.
        let kind =
            pattern!(r"^(Abstract )?(Class|Interface|Function|Type Alias|Variable|Enumeration|Enum|Namespace): ");
        let name = kind.find(words).map_or(words, |kind| &words[kind.end()..]);
        let is_one_word = words == heading.text && !name.contains(' ') && name.contains(char::is_alphabetic);
        let names: Vec<_> = if is_one_word { vec![name] } else { code_words(name).collect() };
        self.found
            .mentions
            .extend(names.into_iter().map(|name| (heading.index, name.to_owned(), MentionPlace::Heading)));
        self.found.headings.push(heading);
    }
}

/// The words that have a hump, an underscore, a dot, arguments or type parameters.
fn code_words(text: &str) -> impl Iterator<Item = &str> {
    let words =
        pattern!(r"\.?[A-Za-z_$][A-Za-z0-9_$]*(\.[A-Za-z_$][A-Za-z0-9_$]*)*(<[^<>]*>)?(\([^()]*\))?").find_iter(text);
    let code = pattern!(r"[a-z][A-Z]|[A-Z]{2}[a-z]{2}|[_$<]|\.[A-Za-z]{2}|\((\)|[^s]|s[^)])");
    words.map(|word| word.as_str()).filter(|word| code.is_match(word))
}
