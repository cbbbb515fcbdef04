//! How far back history is read.

use fallow_host::{Error, ErrorCode};
use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp};

pub(crate) struct Windows {
    pub hotspots: Window,
    /// Longer by default, since a pair needs more commits to show than a file does.
    pub coupling: Window,
}

impl Windows {
    pub fn parse(since: Option<&str>) -> Result<Self, Error> {
        let Some(text) = since else { return Ok(Self::default()) };
        let window = Window::parse(text.trim()).ok_or_else(|| {
            Error::new(ErrorCode::InvalidParameters, format!("invalid --since '{}'", text.escape_debug()))
                .with_help("Give a period above zero, such as 90d, 2w, 6m or 1y, or a date, such as 2026-01-31.")
        })?;
        Ok(Self { hotspots: window, coupling: window })
    }
}

impl Default for Windows {
    fn default() -> Self {
        Self { hotspots: Window::Last(6, Unit::Month), coupling: Window::Last(12, Unit::Month) }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Window {
    Last(u32, Unit),
    From(Date),
}

#[derive(Clone, Copy)]
pub(crate) enum Unit {
    Day,
    Week,
    Month,
    Year,
}

impl Unit {
    fn name(self) -> &'static str {
        match self {
            Self::Day => "day",
            Self::Week => "week",
            Self::Month => "month",
            Self::Year => "year",
        }
    }
}

impl Window {
    fn parse(text: &str) -> Option<Self> {
        let (count, word) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
        if word.starts_with('-') {
            return text.parse().ok().map(Self::From);
        }
        let word = word.trim_start();
        let is_meant = |name: &str| word == &name[..1] || word.strip_suffix('s').unwrap_or(word) == name;
        let unit = [Unit::Day, Unit::Week, Unit::Month, Unit::Year].into_iter().find(|unit| is_meant(unit.name()))?;
        count.parse().ok().filter(|&count| count > 0).map(|count| Self::Last(count, unit))
    }

    pub fn label(self) -> String {
        match self {
            Self::Last(count, unit) => format!("{count} {}{}", unit.name(), if count == 1 { "" } else { "s" }),
            Self::From(date) => date.to_string(),
        }
    }

    /// The first second that counts, by the calendar in UTC. A window too long for the calendar holds everything.
    pub fn start(self, now: i64) -> i64 {
        let start = match self {
            Self::From(date) => date.to_zoned(TimeZone::UTC),
            Self::Last(count, unit) => match unit {
                Unit::Day => Span::new().try_days(count),
                Unit::Week => Span::new().try_weeks(count),
                Unit::Month => Span::new().try_months(count),
                Unit::Year => Span::new().try_years(count),
            }
            .and_then(|span| Timestamp::from_second(now)?.to_zoned(TimeZone::UTC).checked_sub(span)),
        };
        start.map_or(0, |start| start.timestamp().as_second().max(0))
    }
}
