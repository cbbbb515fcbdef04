//! A sentence-transformers model: its tokenizer, encoder and pooling, as its own files describe them.

use std::path::Path;

use candle_core::{DType, Device, Tensor};
use candle_nn::VarBuilder;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tokenizers::{EncodeOptions, Tokenizer, TruncationParams};

use crate::Result;
use crate::bert::{Bert, Config};
use crate::folder::Folder;

/// Enough rows for fast matrix products, and few enough to stay in the processor's cache.
const BATCH_TOKENS: usize = 256;
/// `[CLS]`, `[SEP]` and something between them.
const FEWEST_TOKENS: usize = 3;

pub struct Model {
    pub description: Description,
    tokenizer: Tokenizer,
    bert: Bert,
    lowers_case: bool,
    normalizes: bool,
}

#[derive(Serialize)]
pub struct Description {
    sha256: String,
    dimensions: usize,
    max_tokens: usize,
    pooling: Pooling,
}

#[derive(Serialize)]
pub struct Embedding {
    vector: Vec<f32>,
    /// The text has more than `max_tokens`, and only its start was read.
    is_cut: bool,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum Pooling {
    Mean,
    Cls,
    Max,
}

/// An entry of `modules.json`.
#[derive(Deserialize)]
struct Stage {
    path: String,
    #[serde(rename = "type")]
    class: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SentenceConfig {
    max_seq_length: Option<usize>,
    do_lower_case: bool,
}

impl Model {
    pub fn load(path: &Path, expected_sha256: Option<&str>) -> Result<Self> {
        let mut folder = Folder::new(path);
        let config = encoder_config(folder.json("config.json")?)?;
        let (pooling, normalizes) = last_stages(&mut folder)?;
        let name = "sentence_bert_config.json";
        let sentence: SentenceConfig = if folder.has(name) { folder.json(name)? } else { SentenceConfig::default() };
        let (tokenizer, weights) = (folder.text("tokenizer.json")?, folder.read("model.safetensors")?);
        let sha256 = folder.checksum();
        if expected_sha256.is_some_and(|expected| expected != sha256) {
            return Err("its files have changed since it was set up".into());
        }
        let tokenizer =
            tokenizers::from_str(&tokenizer).map_err(|it| format!("tokenizer.json does not load ({it})"))?;
        let bert = VarBuilder::from_slice_safetensors(&weights, DType::F32, &Device::Cpu)
            .and_then(|weights| Bert::load(weights, &config))
            .map_err(|cause| format!("model.safetensors does not load ({cause})"))?;
        let max_tokens = sentence.max_seq_length.unwrap_or(usize::MAX).min(config.max_position_embeddings);
        if max_tokens < FEWEST_TOKENS {
            return Err(format!("its limit of {max_tokens} tokens leaves no room for a text").into());
        }
        let description = Description { sha256, dimensions: config.hidden_size, max_tokens, pooling };
        Ok(Self { description, tokenizer, bert, lowers_case: sentence.do_lower_case, normalizes })
    }

    pub fn embed(&self, texts: &[String]) -> Result<Vec<Embedding>> {
        let tokens = texts.par_iter().map(|text| self.tokenize(text)).collect::<Result<Vec<_>>>()?;
        let embed_batch = |batch: &[(Vec<u32>, bool)]| {
            let states = self.bert.encode(&Vec::from_iter(batch.iter().map(|(ids, _)| ids.as_slice())))?;
            let pool = |(rows, &(_, is_cut)): (&Tensor, &(_, bool))| Ok(Embedding { vector: self.pool(rows)?, is_cut });
            states.iter().zip(batch).map(pool).collect::<Result<Vec<_>>>()
        };
        let embedded = batches(&tokens).into_par_iter().with_max_len(1).map(embed_batch).collect::<Result<Vec<_>>>()?;
        Ok(embedded.into_iter().flatten().collect())
    }

    /// The tokens that the model reads, and whether there were more.
    fn tokenize(&self, text: &str) -> Result<(Vec<u32>, bool)> {
        let text = if self.lowers_case { text.to_lowercase() } else { text.to_owned() };
        let up_to = |limit: usize| -> Result<Vec<u32>> {
            let options = EncodeOptions::default().without_padding().with_truncation(TruncationParams::new(limit));
            let encodings = self.tokenizer.encode(text.as_str(), &options).wait()?;
            Ok(encodings.iter().flat_map(|encoding| encoding.ids()).copied().collect())
        };
        let limit = self.description.max_tokens;
        let ids = up_to(limit + 1)?;
        Ok(if ids.len() > limit { (up_to(limit)?, true) } else { (ids, false) })
    }

    fn pool(&self, rows: &Tensor) -> Result<Vec<f32>> {
        let pooled = match self.description.pooling {
            Pooling::Mean => rows.mean(0),
            Pooling::Cls => rows.get(0),
            Pooling::Max => rows.max(0),
        };
        let vector: Vec<f32> = pooled?.to_vec1()?;
        let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt();
        if !length.is_normal() {
            return Err("its weights give no usable numbers".into());
        }
        Ok(if self.normalizes { vector.iter().map(|value| value / length).collect() } else { vector })
    }
}

/// Runs of texts that have about [`BATCH_TOKENS`] between them.
fn batches(texts: &[(Vec<u32>, bool)]) -> Vec<&[(Vec<u32>, bool)]> {
    let mut tokens = 0;
    let ends_batch = |(ids, _): &(Vec<u32>, bool)| {
        tokens += ids.len();
        let is_full = tokens >= BATCH_TOKENS;
        tokens = if is_full { 0 } else { tokens };
        is_full
    };
    texts.split_inclusive(ends_batch).collect()
}

fn encoder_config(config: Value) -> Result<Config> {
    match (config["model_type"].as_str(), config["position_embedding_type"].as_str()) {
        (Some("bert"), None | Some("absolute")) => {
            Ok(serde_json::from_value(config).map_err(|cause| format!("config.json is not valid ({cause})"))?)
        }
        (Some("bert"), Some(other)) => Err(format!("its positions are `{other}`, and only `absolute` is run").into()),
        (Some(other), _) => Err(format!("its architecture is `{other}`, and only `bert` is run").into()),
        (None, _) => Err("config.json names no model_type".into()),
    }
}

/// What follows the encoder: the pooling, and whether its result is scaled to length 1.
fn last_stages(folder: &mut Folder) -> Result<(Pooling, bool)> {
    let stages: Vec<Stage> = folder.json("modules.json")?;
    let classes = Vec::from_iter(stages.iter().filter_map(|stage| stage.class.rsplit('.').next()));
    let normalizes = match classes[..] {
        ["Transformer", "Pooling"] => false,
        ["Transformer", "Pooling", "Normalize"] => true,
        _ => {
            let found = classes.join(", ");
            return Err(format!("its modules are {found}, and only Transformer, Pooling and Normalize are run").into());
        }
    };
    let settings: Map<String, Value> = folder.json(&format!("{}/config.json", stages[1].path))?;
    let switches = settings.iter().filter(|(_, is_on)| **is_on == true);
    let modes = switches.filter_map(|(key, _)| key.strip_prefix("pooling_mode_"));
    let pooling = match Vec::from_iter(modes.chain(settings.get("pooling_mode").and_then(Value::as_str)))[..] {
        ["mean_tokens" | "mean"] => Pooling::Mean,
        ["cls_token" | "cls"] => Pooling::Cls,
        ["max_tokens" | "max"] => Pooling::Max,
        _ => return Err("its pooling is not one of mean, cls and max".into()),
    };
    Ok((pooling, normalizes))
}
