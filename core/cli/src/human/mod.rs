//! Reports for people: one screen that leads with what matters and names the command for the rest.

mod combined;
mod dead_code;
mod dupes;
mod ending;
mod health;
mod list;
mod schema;
mod view;

use fallow_api::Operation;

pub(crate) use ending::timings;
pub(crate) use view::View;

/// Every command in the registry has to implement this, or the crate does not compile.
pub(crate) trait Human: Operation<Request: clap::Args> {
    fn render(view: &mut View, request: &Self::Request, response: &Self::Response);
}
