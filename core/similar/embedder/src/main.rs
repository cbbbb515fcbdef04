//! Reads one JSON request on standard input and writes one JSON answer. A failure is a sentence on standard error.
//!
//! It knows no other crate of ours, and nothing about code: texts come in and vectors go out.

mod bert;
mod checksum;
mod download;
mod folder;
mod model;
mod progress;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use serde::{Deserialize, Serialize};

use crate::model::Model;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    Download(download::Download),
    Describe {
        folder: PathBuf,
    },
    Embed {
        folder: PathBuf,
        /// What the model had when it was set up. Vectors of another one would not be comparable.
        sha256: String,
        threads: Option<usize>,
        texts: Vec<String>,
    },
}

fn main() -> ExitCode {
    let Err(cause) = serve() else { return ExitCode::SUCCESS };
    let _ = writeln!(io::stderr(), "{cause}");
    ExitCode::FAILURE
}

fn serve() -> Result<()> {
    let request = serde_json::from_str(&io::read_to_string(io::stdin())?)
        .map_err(|cause| format!("fallow-embedder does not understand the request ({cause})"))?;
    match request {
        Request::Download(download) => answer(&download.run()?),
        Request::Describe { folder } => {
            let model = Model::load(&folder, None)?;
            // Some faults show only when the model runs.
            model.embed(&["a trial".to_owned()])?;
            answer(&model.description)
        }
        Request::Embed { folder, sha256, threads, texts } => {
            rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).build_global()?;
            answer(&Model::load(&folder, Some(&sha256))?.embed(&texts)?)
        }
    }
}

fn answer(value: &impl Serialize) -> Result<()> {
    Ok(io::stdout().write_all(&serde_json::to_vec(value)?)?)
}
