//! Settings that come from the environment. An empty variable counts as unset.

use fallow_host::{Error, Host};
use fallow_project::Analysis;

use crate::params::invalid;

/// Reads a variable. `expected` ends the sentence "Set it to ..." for a value that `parse` rejects.
pub fn read<T>(
    host: &dyn Host,
    name: &str,
    expected: &str,
    parse: impl FnOnce(&str) -> Option<T>,
) -> Result<Option<T>, Error> {
    let Some(text) = host.env(name).filter(|text| !text.trim().is_empty()) else { return Ok(None) };
    parse(text.trim()).map(Some).ok_or_else(|| {
        invalid(format!("the environment variable {name} has the invalid value `{text}`"))
            .with_help(format!("Set it to {expected}, or unset it."))
    })
}

pub fn switch(host: &dyn Host, name: &str) -> Result<Option<bool>, Error> {
    read(host, name, "1 or 0", |text| match text.to_ascii_lowercase().as_str() {
        "1" | "true" | "yes" | "on" => Some(true),
        "0" | "false" | "no" | "off" => Some(false),
        _ => None,
    })
}

/// The variable that decides production mode for an analysis, and what it says.
pub(crate) fn production(host: &dyn Host, analysis: Analysis) -> Result<Option<(&'static str, bool)>, Error> {
    let said = |name| switch(host, name).map(|on| on.map(|on| (name, on)));
    Ok(said(analysis.production_variable())?.or(said("FALLOW_PRODUCTION")?))
}
