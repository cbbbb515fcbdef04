//! The `fallow serve` that keeps uploads. Node makes the requests, and only Node uses the key.

use fallow_checkouts::{Failure, run_script};
use fallow_host::{Error, ErrorCode, Host};
use fallow_uploads::{Selection, Totals, Upload};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::env;

const SCRIPT: &str = include_str!("../../../../../npm/uploads/request.js");
const DEFAULT_TIMEOUT_SECS: u32 = 60;
/// Beyond a day, Node's timers soon overflow.
const LONGEST_TIMEOUT_SECS: u32 = 86_400;

pub(super) struct Server<'a> {
    host: &'a dyn Host,
    address: String,
    timeout_secs: u32,
}

impl<'a> Server<'a> {
    /// `endpoint` beats `FALLOW_API_URL`.
    pub fn of(host: &'a dyn Host, endpoint: Option<&str>) -> Result<Self, Error> {
        let variable = |name| host.env(name).filter(|text| !text.trim().is_empty());
        if variable("FALLOW_API_KEY").is_none() {
            return Err(Error::new(ErrorCode::CloudApiKeyMissing, "FALLOW_API_KEY is not set")
                .with_help("Set it, where fallow or its MCP server starts, to the token of your `fallow serve`."));
        }
        let address = endpoint.map(str::to_owned).or_else(|| variable("FALLOW_API_URL")).ok_or_else(|| {
            Error::new(ErrorCode::CloudApiUrlMissing, "FALLOW_API_URL is not set")
                .with_help("Set it to the address of your own `fallow serve`. There is no default.")
        })?;
        let seconds = |text: &str| text.parse::<u32>().ok().filter(|&seconds| seconds > 0);
        let timeout_secs = env::read(host, "FALLOW_API_TIMEOUT_SECS", "a whole number of seconds above 0", seconds)?;
        Ok(Self { host, address, timeout_secs: timeout_secs.unwrap_or(DEFAULT_TIMEOUT_SECS).min(LONGEST_TIMEOUT_SECS) })
    }

    /// Whether the server did not have it yet.
    pub fn send(&self, upload: &Upload) -> Result<bool, Error> {
        #[derive(Deserialize)]
        struct Receipt {
            id: String,
            is_new: bool,
        }
        let failed = |failure| error("cannot upload the coverage", failure);
        let body = crate::engine::to_json(upload, false)?;
        let receipt: Receipt = parse(&self.ask(json!({ "body": body })).map_err(failed)?).map_err(failed)?;
        if receipt.id == upload.id { Ok(receipt.is_new) } else { Err(failed(foreign_answer())) }
    }

    pub fn totals(&self, selection: &Selection) -> Result<Totals, Error> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let failed = |failure| error("cannot read the uploaded coverage", failure);
        let answer = self.ask(json!({ "query": selection })).map_err(failed)?;
        if parse::<Versioned>(&answer).map_err(failed)?.version > Upload::VERSION {
            return Err(failed(Failure::new("the server answers in a newer format", "Update fallow here.")));
        }
        parse(&answer).map_err(failed)
    }

    fn ask(&self, mut request: Value) -> Result<String, Failure> {
        request["address"] = self.address.as_str().into();
        request["timeout_secs"] = self.timeout_secs.into();
        match run_script(self.host, SCRIPT, &request)? {
            Value::String(text) => Ok(text),
            _ => Err(foreign_answer()),
        }
    }
}

/// Serde's own words are not shown: they quote the answer, from which nothing has struck the key.
fn parse<T: DeserializeOwned>(answer: &str) -> Result<T, Failure> {
    serde_json::from_str(answer).map_err(|_| foreign_answer())
}

fn foreign_answer() -> Failure {
    Failure::new("the answer is not that of a `fallow serve`", "Set FALLOW_API_URL to the address of your own server.")
}

fn error(deed: &str, Failure { cause, help }: Failure) -> Error {
    let line = |text: String| text.replace(char::is_control, " ");
    Error { code: ErrorCode::CloudRequestFailed, message: format!("{deed}: {}", line(cause)), help: help.map(line) }
}
