//! BERT's encoder.
//!
//! The texts of a batch lie end to end, and each attends only to itself. Nothing is padded, so no work goes into
//! padding and no mask is needed.

use candle_core::{Device, Module, Result, Tensor};
use candle_nn::ops::softmax_last_dim;
use candle_nn::{Activation, Embedding, LayerNorm, Linear, VarBuilder, embedding, layer_norm, linear};
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Config {
    pub hidden_size: usize,
    pub max_position_embeddings: usize,
    vocab_size: usize,
    type_vocab_size: usize,
    num_hidden_layers: usize,
    num_attention_heads: usize,
    intermediate_size: usize,
    hidden_act: Activation,
    layer_norm_eps: f64,
}

pub struct Bert {
    words: Embedding,
    positions: Embedding,
    /// That of a first sentence, which every text is.
    token_type: Tensor,
    norm: LayerNorm,
    layers: Vec<Layer>,
}

impl Bert {
    pub fn load(weights: VarBuilder, config: &Config) -> Result<Self> {
        let has_prefix = weights.contains_tensor("bert.embeddings.word_embeddings.weight");
        let weights = if has_prefix { weights.pp("bert") } else { weights };
        let table = |name, rows| embedding(rows, config.hidden_size, weights.pp("embeddings").pp(name));
        let layer = |number| Layer::load(&weights.pp("encoder.layer").pp(number), config);
        Ok(Self {
            words: table("word_embeddings", config.vocab_size)?,
            positions: table("position_embeddings", config.max_position_embeddings)?,
            token_type: table("token_type_embeddings", config.type_vocab_size)?.embeddings().get(0)?,
            norm: layer_norm(config.hidden_size, config.layer_norm_eps, weights.pp("embeddings.LayerNorm"))?,
            layers: (0..config.num_hidden_layers).map(layer).collect::<Result<_>>()?,
        })
    }

    /// For each text, a row for each of its tokens.
    pub fn encode(&self, texts: &[&[u32]]) -> Result<Vec<Tensor>> {
        let lengths = Vec::from_iter(texts.iter().map(|text| text.len()));
        let words = Tensor::new(texts.concat(), &Device::Cpu)?;
        let positions = Tensor::from_iter(lengths.iter().flat_map(|&length| 0..length as u32), &Device::Cpu)?;
        let sum =
            (self.words.forward(&words)?.broadcast_add(&self.token_type)? + self.positions.forward(&positions)?)?;
        let states = self.layers.iter().try_fold(self.norm.forward(&sum)?, |it, layer| layer.forward(&it, &lengths))?;
        split(&states, &lengths)
    }
}

struct Layer {
    heads: usize,
    query: Linear,
    key: Linear,
    value: Linear,
    attended: Linear,
    attended_norm: LayerNorm,
    widen: Linear,
    activation: Activation,
    narrow: Linear,
    output_norm: LayerNorm,
}

impl Layer {
    fn load(weights: &VarBuilder, config: &Config) -> Result<Self> {
        let (width, inner) = (config.hidden_size, config.intermediate_size);
        if width == 0 || !width.is_multiple_of(config.num_attention_heads) {
            candle_core::bail!("hidden_size is no multiple of num_attention_heads");
        }
        let square = |name| linear(width, width, weights.pp(name));
        let norm = |name| layer_norm(width, config.layer_norm_eps, weights.pp(name));
        Ok(Self {
            heads: config.num_attention_heads,
            query: square("attention.self.query")?,
            key: square("attention.self.key")?,
            value: square("attention.self.value")?,
            attended: square("attention.output.dense")?,
            attended_norm: norm("attention.output.LayerNorm")?,
            widen: linear(width, inner, weights.pp("intermediate.dense"))?,
            activation: config.hidden_act,
            narrow: linear(inner, width, weights.pp("output.dense"))?,
            output_norm: norm("output.LayerNorm")?,
        })
    }

    fn forward(&self, states: &Tensor, lengths: &[usize]) -> Result<Tensor> {
        let project = |projection: &Linear| split(&projection.forward(states)?, lengths);
        let (queries, keys, values) = (project(&self.query)?, project(&self.key)?, project(&self.value)?);
        let attend = |text: usize| self.attend(&queries[text], &keys[text], &values[text]);
        let mixed = Tensor::cat(&(0..lengths.len()).map(attend).collect::<Result<Vec<_>>>()?, 0)?;
        let states = self.attended_norm.forward(&(self.attended.forward(&mixed)? + states)?)?;
        let wide = self.activation.forward(&self.widen.forward(&states)?)?;
        self.output_norm.forward(&(self.narrow.forward(&wide)? + states)?)
    }

    fn attend(&self, query: &Tensor, key: &Tensor, value: &Tensor) -> Result<Tensor> {
        let (tokens, width) = query.dims2()?;
        let head_width = width / self.heads;
        let by_head = |rows: &Tensor| rows.reshape((tokens, self.heads, head_width))?.transpose(0, 1)?.contiguous();
        let scores = by_head(&(query / (head_width as f64).sqrt())?)?.matmul(&by_head(key)?.t()?)?;
        softmax_last_dim(&scores)?.matmul(&by_head(value)?)?.transpose(0, 1)?.reshape((tokens, width))
    }
}

fn split(rows: &Tensor, lengths: &[usize]) -> Result<Vec<Tensor>> {
    let mut end = 0;
    let next = |&length: &usize| {
        end += length;
        rows.narrow(0, end - length, length)
    };
    lengths.iter().map(next).collect()
}
