//! The compact text that navigation answers in.

use std::fmt::Write;

use crate::CallSite;

#[derive(Default)]
pub struct Page(String);

impl Page {
    /// A name or a path stays on its line, whatever it holds.
    pub fn line(&mut self, depth: usize, text: &str) {
        _ = writeln!(self.0, "{}{}", "  ".repeat(depth), text.replace(['\n', '\r'], " "));
    }

    /// Says how many rows there are in all, if some are left out. An empty list is left out itself.
    pub fn list(&mut self, title: &str, total: usize, rows: Vec<String>) {
        self.heading(title, rows.len(), total);
        rows.iter().for_each(|row| self.line(1, row));
    }

    pub fn heading(&mut self, title: &str, shown: usize, total: usize) {
        match total {
            0 => {}
            _ if shown < total => self.line(0, &format!("{title} ({shown} of {total}):")),
            _ => self.line(0, &format!("{title} ({total}):")),
        }
    }

    /// One row for each run of sites in one file.
    pub fn sites(&mut self, title: &str, total: usize, sites: &[CallSite]) {
        self.heading(title, sites.len(), total);
        for in_file in sites.chunk_by(|a, b| a.place.file == b.place.file) {
            let describe = |site: &CallSite| format!("{} {}{}", site.place.line, site.place.symbol, site.remarks());
            let rest = Vec::from_iter(in_file.iter().map(describe)).join(", :");
            self.line(1, &format!("{}:{rest}", in_file[0].place.file));
        }
    }

    pub fn finish(self) -> String {
        self.0
    }
}
