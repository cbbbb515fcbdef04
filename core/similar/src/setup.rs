//! Chooses the model, and remembers the choice in the user's cache folder. Nothing else in the crate downloads.

use std::io::ErrorKind;

use fallow_host::{Error, ErrorCode, Host, SlashPath, describe_io_error, describe_write_error, user_folders};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::EmbeddingModel;
use crate::program::ask;

pub(crate) const HOW_TO_SET_UP: &str = "Run `fallow similar-code setup --local`, which downloads a model of 91 MB once, \
     or `fallow similar-code setup --model-dir DIR`. An agent asks the user to do so.";

const HUB: &str = "https://huggingface.co";
const PINNED_NAME: &str = "sentence-transformers/all-MiniLM-L6-v2";
const PINNED_REVISION: &str = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41";
/// Each with its size and its SHA-256.
const PINNED_FILES: [(&str, u64, &str); 6] = [
    ("config.json", 612, "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"),
    ("modules.json", 349, "84e40c8e006c9b1d6c122e02cba9b02458120b5fb0c87b746c41e0207cf642cf"),
    ("1_Pooling/config.json", 190, "4be450dde3b0273bb9787637cfbd28fe04a7ba6ab9d36ac48e92b11e350ffc23"),
    ("sentence_bert_config.json", 53, "fc1993fde0a95c24ec6c022539d41cf6e2f7c9721e5415d6fb6897472a9cd4b7"),
    ("tokenizer.json", 466_247, "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037"),
    ("model.safetensors", 90_868_376, "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"),
];

const RECORD_FILE: &str = "setup.json";
const RECORD_VERSION: u32 = 1;
const MOST_RECORD_BYTES: u64 = 1 << 20;

#[derive(Debug, Serialize, Deserialize)]
pub struct Record {
    version: u32,
    pub model: EmbeddingModel,
    pub folder: String,
}

impl Record {
    pub(crate) fn load(host: &dyn Host) -> Result<Self, Error> {
        let path = home(host)?.join(RECORD_FILE);
        let refuse = |message: String| Error::new(ErrorCode::ModelUnavailable, message).with_help(HOW_TO_SET_UP);
        let text = host.read_text(&path, MOST_RECORD_BYTES).map_err(|cause| match cause.kind() {
            ErrorKind::NotFound => refuse("no model is set up for similar code".to_owned()),
            _ => refuse(format!("cannot read {path}: {}", describe_io_error(&cause))),
        })?;
        let stored: Value = serde_json::from_str(&text).unwrap_or_default();
        if stored["version"].as_u64().is_some_and(|version| version > RECORD_VERSION.into()) {
            return Err(refuse(format!("{path} was written by a newer fallow")));
        }
        Self::deserialize(stored).map_err(|_| refuse(format!("{path} is damaged")))
    }
}

/// Sets up the pinned model, and tells how many bytes had to be downloaded.
pub fn download(host: &dyn Host, shows_progress: bool) -> Result<(Record, u64), Error> {
    #[derive(Deserialize)]
    struct Downloaded {
        bytes: u64,
    }

    let folder = home(host)?.join(PINNED_REVISION);
    let mirror = host.env("HF_ENDPOINT").filter(|url| !url.trim().is_empty());
    let hub = mirror.as_deref().unwrap_or(HUB).trim().trim_end_matches('/');
    let request = json!({ "download": {
        "url": format!("{hub}/{PINNED_NAME}/resolve/{PINNED_REVISION}"),
        "files": PINNED_FILES.map(|(name, bytes, sha256)| json!({ "name": name, "bytes": bytes, "sha256": sha256 })),
        "folder": folder,
        "shows_progress": shows_progress,
    }});
    // A mirror's address may hold a password.
    let failure = format!("cannot download {PINNED_NAME} from {}", if mirror.is_some() { "HF_ENDPOINT" } else { HUB });
    let help = "Nothing was installed. Check the connection, HTTPS_PROXY and HF_ENDPOINT and try again, or fetch the \
                model some other way and pass its folder to --model-dir.";
    let Downloaded { bytes } = ask(host, &request, &failure, help)?;
    Ok((choose(host, &folder, PINNED_NAME, Some(PINNED_REVISION))?, bytes))
}

/// Sets up the model in a folder of the user's, where it stays.
pub fn adopt(host: &dyn Host, written: &str) -> Result<Record, Error> {
    let path = host.cwd().join(written);
    let folder = host.list(&path).and_then(|_| host.real_path(&path)).map_err(|cause| {
        Error::new(ErrorCode::ModelUnavailable, format!("cannot use '{written}': {}", describe_io_error(&cause)))
            .with_help("Give the folder that holds the model's config.json.")
    })?;
    choose(host, &folder, folder.file_name(), None)
}

/// Tries the model before it replaces the record.
fn choose(host: &dyn Host, folder: &SlashPath, name: &str, revision: Option<&str>) -> Result<Record, Error> {
    #[derive(Deserialize)]
    struct Description {
        sha256: String,
        dimensions: usize,
        max_tokens: usize,
        pooling: String,
    }

    let help = "Give the folder of a sentence-transformers model of the BERT architecture, with its config.json, \
                modules.json, pooling folder, tokenizer.json and model.safetensors.";
    let Description { sha256, dimensions, max_tokens, pooling } =
        ask(host, &json!({ "describe": { "folder": folder } }), &format!("cannot use the model in {folder}"), help)?;
    let (name, revision) = (name.to_owned(), revision.map(str::to_owned));
    let model = EmbeddingModel { name, revision, sha256, dimensions, max_tokens, pooling };
    let record = Record { version: RECORD_VERSION, model, folder: folder.to_string() };
    let path = home(host)?.join(RECORD_FILE);
    let text = serde_json::to_string_pretty(&record).expect("a record is plain data") + "\n";
    host.write(&path, text.as_bytes()).map_err(|cause| {
        Error::new(ErrorCode::WriteFailed, format!("cannot write {path}: {}", describe_write_error(&cause)))
            .with_help(CHOOSE_FOLDER)
    })?;
    Ok(record)
}

const CHOOSE_FOLDER: &str = "Set FALLOW_CACHE_DIR to a folder that you can write to.";

fn home(host: &dyn Host) -> Result<SlashPath, Error> {
    user_folders::cache(host).map(|cache| cache.join("models")).ok_or_else(|| {
        Error::new(ErrorCode::ModelUnavailable, "this user has no cache folder to keep a model in")
            .with_help(format!("{CHOOSE_FOLDER} {HOW_TO_SET_UP}"))
    })
}
