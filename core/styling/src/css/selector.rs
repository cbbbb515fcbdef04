//! The weight of a selector list, and the classes that it names.

use cssparser::{ParseError, Parser, Token};

use super::is_hole;

/// Ids; classes, attributes and pseudo-classes; types and pseudo-elements.
pub(crate) type Specificity = [u32; 3];

#[derive(Default)]
pub(crate) struct Selectors {
    /// Of the heaviest selector as it is written, without the rules around it.
    pub specificity: Specificity,
    /// The simple selectors and combinators of the longest.
    pub complexity: u32,
    pub classes: Vec<Class>,
    /// A mixin, a placeholder or a block of nested properties.
    pub needs_expansion: bool,
    /// It builds a name from its parent's, as `&-title` does.
    pub(super) extends_name: bool,
    /// A nested rule builds a name from this one's, which may then be no class at all.
    pub is_stem: bool,
    pub is_page_wide: bool,
    /// It has left the component's scope, and so have the rules nested in it.
    is_unscoped: bool,
}

pub(crate) struct Class {
    pub name: String,
    pub offset: u32,
    pub role: ClassRole,
    /// The first simple selector of a rule at the top, which is where a project introduces a class of its own.
    pub leads: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ClassRole {
    /// On the element that gets the style.
    Subject,
    /// On an ancestor or a sibling, or on the page itself.
    Surrounding,
    /// Inside a pseudo-class, or past `:deep` or `:global`.
    Foreign,
}

/// One selector of a list, while it is read.
#[derive(Default)]
struct Selector {
    specificity: Specificity,
    length: u32,
    /// Where the classes of the last compound start.
    compound: usize,
    is_on_page: bool,
    has_parent_mark: bool,
    is_unscoped: bool,
}

struct Reader {
    list: Selectors,
    base: u32,
    is_nested: bool,
}

impl Selectors {
    pub(super) fn parse(text: &str, base: u32, parent: Option<&Self>) -> Self {
        let needs_expansion = text.starts_with('%') || text.trim_end().ends_with(':');
        let list = Self { needs_expansion, ..Self::default() };
        let mut reader = Reader { list, base, is_nested: parent.is_some() };
        let is_unscoped = parent.is_some_and(|parent| parent.is_unscoped);
        let selectors = reader.read_list(&mut Parser::new(text), is_unscoped);
        let length = |it: &Selector| it.length + if parent.is_some() && !it.has_parent_mark { 2 } else { 0 };
        Self {
            specificity: heaviest(&selectors),
            complexity: selectors.iter().map(length).max().unwrap_or(0),
            is_page_wide: selectors.iter().any(|selector| selector.is_on_page),
            is_unscoped: selectors.iter().any(|selector| selector.is_unscoped),
            ..reader.list
        }
    }
}

fn heaviest(selectors: &[Selector]) -> Specificity {
    selectors.iter().map(|selector| selector.specificity).max().unwrap_or_default()
}

impl Reader {
    fn read_list(&mut self, input: &mut Parser, is_unscoped: bool) -> Vec<Selector> {
        input.parse_comma_separated_ignoring_errors(|input| Ok::<_, ParseError<()>>(self.read(input, is_unscoped)))
    }

    fn read(&mut self, input: &mut Parser, is_unscoped: bool) -> Selector {
        let mut selector = Selector { compound: self.list.classes.len(), is_unscoped, ..Selector::default() };
        let (mut combines, mut arrows) = (false, 0);
        input.skip_whitespace();
        while let Ok(token) = input.next_including_whitespace().cloned() {
            arrows = if token == Token::Delim('>') { arrows + 1 } else { 0 };
            selector.is_unscoped |= arrows == 3 || token == Token::Delim('/');
            if matches!(token, Token::WhiteSpace(_) | Token::Delim('>' | '+' | '~' | '/')) {
                combines = true;
                continue;
            }
            if std::mem::take(&mut combines) && selector.length > 0 {
                self.surround(selector.compound);
                (selector.compound, selector.is_on_page) = (self.list.classes.len(), false);
                selector.length += 1;
            }
            self.read_simple(&token, input, &mut selector);
            selector.length += 1;
        }
        if selector.is_on_page {
            self.surround(selector.compound);
        }
        selector
    }

    fn surround(&mut self, from: usize) {
        self.list.classes[from..].iter_mut().for_each(|class| class.role = class.role.max(ClassRole::Surrounding));
    }

    fn read_simple(&mut self, token: &Token, input: &mut Parser, selector: &mut Selector) {
        match token {
            Token::IDHash(_) => selector.specificity[0] += 1,
            Token::SquareBracketBlock => selector.specificity[1] += 1,
            Token::Delim('.') => self.read_class(input, selector),
            Token::Colon => self.read_pseudo(input, selector),
            Token::Ident(name) if !name.contains(is_hole) => {
                selector.is_on_page |= matches!(&**name, "html" | "body");
                selector.specificity[2] += 1;
            }
            Token::Delim('&') => {
                selector.has_parent_mark = true;
                let suffix = |input: &mut Parser| match input.next_including_whitespace() {
                    Ok(Token::Ident(_) | Token::Number { .. } | Token::Dimension { .. }) => Ok(()),
                    _ => Err(()),
                };
                self.list.extends_name |= input.try_parse(suffix).is_ok();
            }
            // The parameters or the guard of a Less mixin.
            Token::ParenthesisBlock | Token::Function(_) => self.list.needs_expansion = true,
            _ => {}
        }
    }

    fn read_class(&mut self, input: &mut Parser, selector: &mut Selector) {
        let offset = self.base + input.position().byte_index() as u32;
        let Ok(Token::Ident(name)) = input.next_including_whitespace() else {
            self.list.needs_expansion = true;
            return;
        };
        selector.specificity[1] += 1;
        let role = if selector.is_unscoped { ClassRole::Foreign } else { ClassRole::Subject };
        let leads = selector.length == 0 && !self.is_nested && !selector.is_unscoped;
        self.list.classes.push(Class { name: name.to_string(), offset, role, leads });
    }

    fn read_pseudo(&mut self, input: &mut Parser, selector: &mut Selector) {
        let has_two_colons = input.try_parse(Parser::expect_colon).is_ok();
        let (name, has_arguments) = match input.next_including_whitespace() {
            Ok(Token::Ident(name)) => (name.to_ascii_lowercase(), false),
            Ok(Token::Function(name)) => (name.to_ascii_lowercase(), true),
            _ => return,
        };
        let is_element = has_two_colons || matches!(&*name, "before" | "after" | "first-line" | "first-letter");
        let leaves_scope = matches!(&*name, "deep" | "v-deep" | "ng-deep" | "global" | "v-global" | "v-slotted")
            || (name == "slotted" && !is_element);
        let is_transparent = leaves_scope || matches!(&*name, "is" | "not" | "has" | "matches" | "where" | "local");
        selector.is_unscoped |= leaves_scope;
        selector.is_on_page |= matches!(&*name, "root" | "host");
        if !is_transparent {
            selector.specificity[if is_element { 2 } else { 1 }] += 1;
        }
        let is_counting = name.starts_with("nth-");
        if has_arguments && (is_transparent || is_counting || matches!(&*name, "host" | "host-context" | "slotted")) {
            let arguments = input.parse_nested_block(|input| {
                while is_counting && input.next().is_ok_and(|token| *token != Token::Ident("of".into())) {}
                Ok::<_, ParseError<()>>(self.read_list(input, true))
            });
            let added = heaviest(&arguments.ok().filter(|_| name != "where").unwrap_or_default());
            selector.specificity = std::array::from_fn(|at| selector.specificity[at] + added[at]);
        }
    }
}
