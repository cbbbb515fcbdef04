//! `fallow migrate`: the config of a dry run, then what was not carried over.

use fallow_api::operations::migrate::{Migrate, MigrateOutput, MigrateRequest};
use fallow_api::words::grouped;

use super::{Human, View};
use crate::screen::{FAINT, GOOD, PLAIN, STRONG};

impl Human for Migrate {
    fn render(view: &mut View, _: &MigrateRequest, response: &MigrateOutput) {
        if !response.written {
            for line in response.content.lines() {
                view.screen.put(PLAIN, line).end();
            }
        }
        if !response.notes.is_empty() {
            view.heading("Left out or changed", &grouped(response.notes.len()));
        }
        for note in &response.notes {
            view.screen.put(FAINT, &format!("  {} ", note.source)).put(STRONG, &note.key).end();
            view.screen.put(PLAIN, &format!("    {} ", note.reason)).put(FAINT, &note.remedy).end();
        }
        view.screen.gap();
        let verb = if response.written { "Wrote" } else { "Would write" };
        let summary = format!("{verb} {} from {}.", view.path(&response.path), response.sources.join(" and "));
        view.screen.put(GOOD, &summary).end();
    }
}
