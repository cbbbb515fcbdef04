//! Text for a terminal. All of it passes through [`Screen::put`], so no name from a project can move the cursor.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use fallow_host::Host;
pub(crate) use fallow_host::words::escape;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

pub(crate) const PLAIN: Style = Style::new();
pub(crate) const STRONG: Style = Style::new().bold();
pub(crate) const FAINT: Style = Style::new().dimmed();
pub(crate) const COMMAND: Style = AnsiColor::Cyan.on_default();
pub(crate) const ERROR: Style = AnsiColor::Red.on_default();
pub(crate) const WARNING: Style = AnsiColor::Yellow.on_default();
pub(crate) const BAD: Style = ERROR.bold();
pub(crate) const GOOD: Style = AnsiColor::Green.on_default().bold();

/// A cell wider than this pushes its own row out of line, not the whole column.
const WIDEST_COLUMN: usize = 72;

/// As force-color.org and no-color.org ask, with Node's `FORCE_COLOR=0` for off.
pub(crate) fn wants_colour(host: &dyn Host, is_tty: bool) -> bool {
    let variable = |name| host.env(name).filter(|value| !value.is_empty());
    match variable("FORCE_COLOR") {
        Some(level) => !matches!(level.as_str(), "0" | "false"),
        None => is_tty && variable("NO_COLOR").is_none() && variable("TERM").as_deref() != Some("dumb"),
    }
}

pub(crate) struct Screen {
    text: String,
    colour: bool,
}

/// One cell of a table.
pub(crate) type Cell = (Style, String);

impl Screen {
    pub fn new(colour: bool) -> Self {
        Self { text: String::new(), colour }
    }

    pub fn put(&mut self, style: Style, text: &str) -> &mut Self {
        let style = if self.colour { style } else { PLAIN };
        write!(self.text, "{style}{}{style:#}", escape(text)).expect("writing to a string cannot fail");
        self
    }

    pub fn put_unescaped(&mut self, text: &str) {
        self.text.push_str(text);
    }

    pub fn end(&mut self) {
        self.text.truncate(self.text.trim_end_matches(' ').len());
        self.text.push('\n');
    }

    /// Leaves one empty line, except at the top.
    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    /// Indents rows and lines their cells up.
    pub fn table<const N: usize>(&mut self, rows: &[[Cell; N]]) {
        let widths = column_widths(rows);
        for row in rows {
            for ((style, text), column_width) in row.iter().zip(widths) {
                if !text.is_empty() {
                    self.put(PLAIN, "  ").put(*style, text);
                } else if column_width > 0 {
                    self.put(PLAIN, "  ");
                }
                self.put(PLAIN, &" ".repeat(column_width.saturating_sub(width(text))));
            }
            self.end();
        }
    }

    pub fn finish(self) -> String {
        self.text
    }
}

pub(crate) fn column_widths<const N: usize>(rows: &[[Cell; N]]) -> [usize; N] {
    std::array::from_fn(|column| {
        let cells = rows.iter().map(|row| width(&row[column].1));
        cells.filter(|&width| width <= WIDEST_COLUMN).max().unwrap_or(0)
    })
}

pub(crate) fn width(text: &str) -> usize {
    escape(text).width()
}

/// Cuts `text` to `most` columns, with an ellipsis where it was longer.
pub(crate) fn shorten(text: &str, most: usize) -> String {
    let text = escape(text);
    if text.width() <= most {
        return text;
    }
    let mut used = 0;
    let fits = |character: &char| {
        used += character.width().unwrap_or(0);
        used < most
    };
    text.chars().take_while(fits).chain(['…']).collect()
}
