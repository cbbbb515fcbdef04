//! Navigation answers people in the same compact text as agents.

use fallow_api::Operation;
use fallow_api::operations::navigate::{change_impact, context, map, search, trace};

use super::{Human, View};
use crate::screen::{PLAIN, STRONG};

macro_rules! in_compact_text {
    ($($operation:ty),*) => {$(
        impl Human for $operation {
            fn render(view: &mut View, _: &Self::Request, response: &Self::Response) {
                render(view, &Self::TEXT.map(|text| text(response)).unwrap_or_default());
            }
        }
    )*};
}

in_compact_text!(
    change_impact::ShowChangeImpact,
    map::ShowMap,
    context::ShowContext,
    search::Search,
    trace::TraceCalls
);

fn render(view: &mut View, text: &str) {
    for line in text.lines() {
        let is_heading = line.ends_with("):") && line.starts_with(char::is_uppercase);
        view.screen.put(if is_heading { STRONG } else { PLAIN }, &line.replace('\t', "    ")).end();
    }
}
