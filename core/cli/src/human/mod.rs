//! Reports for people: one screen that leads with what matters and names the command for the rest.

mod agent;
mod audit;
mod boundaries;
mod combined;
mod config;
mod dead_code;
mod docs;
mod dupes;
mod ending;
mod explain;
mod fix;
mod flags;
mod health;
mod hotspots;
mod impact;
mod inspect;
mod list;
mod migrate;
mod navigate;
mod review;
mod runtime;
mod schema;
mod security;
mod setup;
mod sifted;
mod similar;
mod styling;
mod suppressions;
mod team;
mod trace;
mod uploads;
mod view;
mod viz;

use fallow_api::Operation;

pub(crate) use ending::timings;
pub(crate) use explain::explain_rules;
pub(crate) use fix::confirmation;
pub(crate) use view::View;

use crate::formats::{Format, Listing};

/// Every command in the registry has to implement this, or the crate does not compile.
pub(crate) trait Human: Operation<Request: clap::Args> {
    fn render(view: &mut View, request: &Self::Request, response: &Self::Response);

    /// What goes to stderr beside the answer, in any format.
    fn notes(_request: &Self::Request, _response: &Self::Response) -> String {
        String::new()
    }

    /// The exit code when no gate fails.
    fn exit_code(_request: &Self::Request, _response: &Self::Response) -> u8 {
        0
    }

    /// A SARIF log that says more than the findings' headlines can.
    fn own_sarif(_listing: &Listing, _response: &Self::Response) -> Option<serde_json::Value> {
        None
    }

    /// A response that is no list of findings, in a further format that suits it.
    fn render_as(_format: Format, _response: &Self::Response) -> Option<String> {
        None
    }
}
