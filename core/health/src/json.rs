//! Reads a JSON file that another program wrote.

use serde::de::DeserializeOwned;
use serde_json::error::Category;

/// The error is the cause in words, with the field at fault.
pub(crate) fn read<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    let mut reader = serde_json::Deserializer::from_str(text);
    let strict = serde_path_to_error::deserialize(&mut reader);
    // Coverage runs to many megabytes, so only a file that is not plain JSON pays for the lenient parser.
    let outcome = match strict {
        Ok(value) if reader.end().is_ok() => Ok(value),
        Err(error) if error.inner().classify() == Category::Data => Err(error),
        _ => serde_path_to_error::deserialize(fallow_project::parse_jsonc::<serde_json::Value>(text)?),
    };
    outcome.map_err(|error| match error.path().iter().len() {
        0 => error.inner().to_string(),
        _ => format!("`{}`: {}", error.path(), error.inner()),
    })
}
