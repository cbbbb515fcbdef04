//! The page that a renderer writes on, with the pieces that all reports share.

use fallow_api::words::grouped;
use fallow_host::SlashPath;

use crate::Terminal;
use crate::output::Output;
use crate::rerun::Rerun;
use crate::screen::{self, COMMAND, Cell, FAINT, PLAIN, STRONG, Screen};

const DEFAULT_COLUMNS: usize = 120;
/// Text is never cut shorter than this; on a narrow terminal the line wraps instead.
const SHORTEST_CUT: usize = 24;

pub(crate) struct View<'a> {
    pub screen: Screen,
    pub rerun: Rerun<'a>,
    limit: Option<usize>,
    columns: usize,
    is_terminal: bool,
    /// The root as it was typed. A path is clickable only when it starts from the working folder.
    root: SlashPath,
}

impl<'a> View<'a> {
    pub fn new(screen: Screen, terminal: &Terminal, output: &Output, rerun: Rerun<'a>, root: Option<&str>) -> Self {
        let columns = terminal.columns.filter(|&columns| terminal.stdout_is_tty && columns > 0);
        let columns = columns.map_or(DEFAULT_COLUMNS, usize::from);
        let root = SlashPath::new(root.unwrap_or_default());
        Self { screen, rerun, limit: output.limit, columns, is_terminal: terminal.stdout_is_tty, root }
    }

    /// How many entries to show of a list that has room for `room`.
    pub fn limit(&self, room: usize) -> usize {
        self.limit.unwrap_or(room)
    }

    pub fn shows_all(&self) -> bool {
        self.limit == Some(usize::MAX)
    }

    pub fn path(&self, path: &str) -> String {
        self.root.join(path).to_string()
    }

    pub fn location(&self, path: &str, line: u32) -> String {
        format!("{}:{line}", self.path(path))
    }

    /// A table whose last column is cut where it would wrap.
    pub fn fitted_table<const N: usize>(&mut self, mut rows: Vec<[Cell; N]>) {
        if !self.shows_all() {
            let taken: usize = screen::column_widths(&rows)[..N - 1].iter().map(|width| width + 2).sum();
            let room = self.columns.saturating_sub(taken + 2).max(SHORTEST_CUT);
            for row in &mut rows {
                row[N - 1].1 = screen::shorten(&row[N - 1].1, room);
            }
        }
        self.screen.table(&rows);
    }

    pub fn heading(&mut self, title: &str, summary: &str) {
        self.screen.gap();
        self.screen.put(STRONG, title).put(PLAIN, "  ").put(PLAIN, summary).end();
    }

    /// Text that a program may read, such as a diff. Only a terminal gets it with its control characters spelled out.
    pub fn verbatim(&mut self, text: &str) {
        match self.is_terminal {
            true => text.lines().for_each(|line| self.screen.put(PLAIN, &line.replace('\t', "    ")).end()),
            false => self.screen.put_unescaped(text),
        }
    }

    /// Short items side by side, on as many lines as they need.
    pub fn flow(&mut self, items: &[String]) {
        self.fill(items.iter().map(String::as_str), " · ");
    }

    pub fn paragraph(&mut self, text: &str) {
        self.fill(text.split(' '), " ");
    }

    fn fill<'b>(&mut self, items: impl Iterator<Item = &'b str>, separator: &str) {
        let mut lines: Vec<String> = Vec::new();
        for item in items {
            match lines.last_mut() {
                Some(line) if screen::width(line) + screen::width(item) + screen::width(separator) <= self.columns => {
                    line.push_str(separator);
                    line.push_str(item);
                }
                _ => lines.push(format!("  {item}")),
            }
        }
        for line in lines {
            self.screen.put(PLAIN, &line).end();
        }
    }

    /// Says how many entries were left out, if any, and the command that shows them.
    pub fn more(&mut self, left_out: usize, command: &str) {
        if left_out > 0 {
            self.screen.put(FAINT, &format!("  … {} more: ", grouped(left_out))).put(COMMAND, command).end();
        }
    }

    pub fn finish(self) -> String {
        self.screen.finish()
    }
}
