//! Starts `fallow-embedder`, which holds all that needs a model or a socket.

use std::io::ErrorKind;

use fallow_host::{Error, ErrorCode, Host, SlashPath, user_folders};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::setup::{HOW_TO_SET_UP, Record};
use crate::{Embedder, Embedding, EmbeddingModel, EmbeddingProvider};

const NAME: &str = "fallow-embedder";
/// The package's launcher sets it, if the package has the program for this platform.
const VARIABLE: &str = "FALLOW_EMBEDDER";

pub(crate) const PROVIDER: EmbeddingProvider = EmbeddingProvider { name: NAME, runtime: "candle", is_local: true };

/// The model that was set up.
pub struct Program<'a> {
    host: &'a dyn Host,
    record: Record,
    threads: Option<usize>,
}

impl<'a> Program<'a> {
    pub fn open(host: &'a dyn Host, threads: Option<usize>) -> Result<Self, Error> {
        Ok(Self { host, record: Record::load(host)?, threads })
    }

    pub fn folder(&self) -> &str {
        &self.record.folder
    }
}

impl Embedder for Program<'_> {
    fn model(&self) -> &EmbeddingModel {
        &self.record.model
    }

    fn embed(&self, texts: &[&str]) -> Result<Vec<Embedding>, Error> {
        let Record { folder, model, .. } = &self.record;
        let request = json!({ "folder": folder, "sha256": model.sha256, "threads": self.threads, "texts": texts });
        ask(self.host, &json!({ "embed": request }), &format!("cannot run the model in {folder}"), HOW_TO_SET_UP)
    }
}

/// If the program refuses, the error has its reason after `failure`, and `help` as the remedy.
pub(crate) fn ask<T: DeserializeOwned>(
    host: &dyn Host,
    request: &Value,
    failure: &str,
    help: &str,
) -> Result<T, Error> {
    let named = user_folders::named_by(host, VARIABLE);
    let program = named.as_ref().map_or(NAME, SlashPath::as_str);
    let output = host.run_with_input(program, &[], &host.cwd(), request.to_string().as_bytes()).map_err(|cause| {
        let why = match (cause.kind(), &named) {
            (ErrorKind::NotFound, None) => "this installation has none for this platform".to_owned(),
            (ErrorKind::NotFound, Some(path)) => format!("{path} does not exist, or is for another system"),
            (ErrorKind::PermissionDenied, _) => format!("{program} may not be run"),
            _ => format!("{program} does not start"),
        };
        Error::new(ErrorCode::ModelUnavailable, format!("similar code needs the native program {NAME}, and {why}"))
            .with_help(format!("Install a package that was built on this platform, or set {VARIABLE} to the program."))
    })?;
    let said = String::from_utf8_lossy(&output.stderr);
    let why = match output.success {
        true => match serde_json::from_slice(&output.stdout) {
            Ok(answer) => return Ok(answer),
            Err(_) => format!("the answer of {program} is not understood"),
        },
        false if said.trim().is_empty() => format!("{NAME} was stopped"),
        false => Vec::from_iter(said.split_whitespace()).join(" "),
    };
    Err(Error::new(ErrorCode::ModelUnavailable, format!("{failure}: {why}")).with_help(help))
}
