//! Colours that can be compared: hex, named, `rgb()` and `hsl()`.

use cssparser::color::{clamp_unit_f32, parse_hash_color, parse_named_color};
use cssparser::{ParseError, Parser, Token};

/// Red, green, blue and alpha.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Colour([u8; 4]);

impl Colour {
    /// The colour that is all of `text`.
    pub fn parse(text: &str) -> Option<Self> {
        let mut input = Parser::new(text);
        let colour = match input.next().ok()?.clone() {
            Token::Hash(digits) | Token::IDHash(digits) => {
                let (red, green, blue, alpha) = parse_hash_color(digits.as_bytes()).ok()?;
                Self([red, green, blue, clamp_unit_f32(alpha)])
            }
            Token::Ident(name) => {
                let (red, green, blue) = parse_named_color(&name).ok()?;
                Self([red, green, blue, u8::MAX])
            }
            Token::Function(name) => {
                let arguments = input.parse_nested_block(arguments).ok()?;
                Self::of_function(name.to_ascii_lowercase().trim_end_matches('a'), &arguments)?
            }
            _ => return None,
        };
        input.is_exhausted().then_some(colour)
    }

    fn of_function(name: &str, arguments: &[Argument]) -> Option<Self> {
        let ([first, second, third], rest) = arguments.split_first_chunk()?;
        let [red, green, blue] = match name {
            "rgb" => [first, second, third].map(|channel| channel.share_of(255.0)),
            "hsl" => from_hsl(first.share_of(360.0), second.share_of(100.0), third.share_of(100.0)),
            _ => return None,
        };
        Some(Self([red, green, blue, rest.first().map_or(1.0, |alpha| alpha.share_of(1.0))].map(clamp_unit_f32)))
    }

    /// The largest difference in one channel, from 0 to 255.
    pub fn distance(self, other: Self) -> u8 {
        self.0.iter().zip(other.0).map(|(a, b)| a.abs_diff(b)).max().unwrap_or(0)
    }

    pub fn hex(self) -> String {
        let channels = &self.0[..if self.0[3] == u8::MAX { 3 } else { 4 }];
        channels.iter().fold("#".to_owned(), |hex, channel| format!("{hex}{channel:02x}"))
    }
}

enum Argument {
    Number(f32),
    Share(f32),
}

impl Argument {
    fn share_of(&self, whole: f32) -> f32 {
        match *self {
            Self::Number(number) => number / whole,
            Self::Share(share) => share,
        }
    }
}

fn arguments(input: &mut Parser) -> Result<Vec<Argument>, ParseError<()>> {
    let mut arguments = Vec::new();
    while let Ok(token) = input.next() {
        match token {
            Token::Number { value, .. } => arguments.push(Argument::Number(*value)),
            Token::Dimension { value, unit, .. } if &**unit == "deg" => arguments.push(Argument::Number(*value)),
            Token::Percentage { unit_value, .. } => arguments.push(Argument::Share(*unit_value)),
            Token::Comma | Token::Delim('/') => {}
            _ => return Err(ParseError::unexpected_token()),
        }
    }
    Ok(arguments)
}

/// Everything runs from 0 to 1.
fn from_hsl(hue: f32, saturation: f32, lightness: f32) -> [f32; 3] {
    let chroma = saturation * lightness.min(1.0 - lightness);
    [0.0, 8.0, 4.0].map(|turn: f32| {
        let sector = (turn + hue * 12.0).rem_euclid(12.0);
        lightness - chroma * (sector - 3.0).min(9.0 - sector).clamp(-1.0, 1.0)
    })
}
