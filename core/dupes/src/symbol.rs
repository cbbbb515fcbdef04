//! A token as a mode sees it: two pieces of code are copies when their symbols are equal.

use fallow_project::DuplicatesConfig;
use fallow_syntax::{Token, TokenClass};

/// The borders of units are part of a symbol, so every copy of a repeat can be trimmed at the same places.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Symbol(u32);

const STARTS_UNIT: u32 = 1 << 29;
const ENDS_UNIT: u32 = 1 << 30;
const SEPARATOR: u32 = 1 << 31;

impl Symbol {
    pub fn of_each(tokens: &[Token], config: &DuplicatesConfig) -> impl Iterator<Item = Self> {
        use TokenClass::{Name, Number, Syntax, Text};
        let may_differ = [Syntax, Name, Text, Number].map(|class| config.lets_differ(class));
        tokens.iter().map(move |token| {
            let value = if may_differ[token.class() as usize] { token.class() as u32 } else { token.value() };
            Self(value | (u32::from(token.starts_unit()) * STARTS_UNIT) | (u32::from(token.ends_unit()) * ENDS_UNIT))
        })
    }

    /// Blind to every name and literal.
    pub fn shape_of(token: Token) -> Self {
        Self(if token.class() == TokenClass::Syntax { token.value() } else { token.class() as u32 })
    }

    /// Equal to no token and to no separator of another number, so no repeat runs across it.
    pub fn separator(number: usize) -> Self {
        Self(SEPARATOR | number as u32)
    }

    pub fn bits(self) -> u32 {
        self.0
    }
}
