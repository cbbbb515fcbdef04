//! Bare `fallow`: the top of each of the three reports.

use fallow_api::operations::combined::{Combined, CombinedOutput, CombinedRequest};

use super::{Human, View, dead_code, dupes, ending, health};

impl Human for Combined {
    fn render(view: &mut View, _: &CombinedRequest, response: &CombinedOutput) {
        if let Some(body) = response.dead_code() {
            dead_code::section(view, ("Dead code", "dead-code"), &body.checked.outcome, 12);
        }
        if let Some(body) = response.duplication() {
            dupes::section(view, body, 4);
        }
        if let Some(body) = &response.health {
            health::section(view, body, 6);
        }
        ending::render(view, &response.header, &response.footer);
    }
}
