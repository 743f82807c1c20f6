//! Reads a model's `config.json` and `model.safetensors`, and puts the weights on a device.

use std::path::Path;

use half::{bf16, f16};
use precast::{Buffer, Device};
use safetensors::{Dtype, SafeTensors};

use crate::{Result, Weights};

/// The fields of `config.json` that matter here.
#[derive(Clone, Debug, serde::Deserialize)]
pub struct Config {
    pub model_type: String,
    pub vocab_size: usize,
    pub hidden_size: usize,
    pub intermediate_size: usize,
    pub num_hidden_layers: usize,
    pub num_attention_heads: usize,
    pub num_key_value_heads: usize,
    pub max_position_embeddings: usize,
    pub rms_norm_eps: f32,
    pub rope_theta: f64,
    pub rope_scaling: Option<serde_json::Value>,
    pub tie_word_embeddings: bool,
    pub eos_token_id: u32,
}

impl Config {
    pub fn head_size(&self) -> usize {
        self.hidden_size / self.num_attention_heads
    }

    fn parse(json: &[u8]) -> Result<Self> {
        let own: Self = serde_json::from_slice(json)?;
        if own.model_type != "llama" || !own.tie_word_embeddings || own.rope_scaling.is_some() {
            return Err("it must be a llama with tied embeddings and no rope_scaling".into());
        }
        let divides = |part: usize, whole: usize| whole > 0 && whole.is_multiple_of(part);
        if !divides(own.num_key_value_heads, own.num_attention_heads)
            || !divides(own.num_attention_heads, own.hidden_size)
            || !divides(2, own.head_size())
        {
            return Err("the heads must divide hidden_size into even parts, and num_key_value_heads must divide them".into());
        }
        Ok(own)
    }
}

/// Each matrix has a row for each of its outputs.
pub(crate) struct Layer<W> {
    pub attention_gains: Buffer<f32>,
    pub query: Buffer<W, 2>,
    pub key: Buffer<W, 2>,
    pub value: Buffer<W, 2>,
    pub output: Buffer<W, 2>,
    pub mlp_gains: Buffer<f32>,
    pub gate: Buffer<W, 2>,
    pub up: Buffer<W, 2>,
    pub down: Buffer<W, 2>,
}

pub struct Model<W> {
    pub(crate) config: Config,
    pub(crate) device: Device,
    /// It also gives the logits.
    pub(crate) embeddings: Buffer<W, 2>,
    pub(crate) layers: Vec<Layer<W>>,
    pub(crate) final_gains: Buffer<f32>,
}

impl<W: Weights> Model<W> {
    pub fn load(device: &Device, folder: &Path) -> Result<Self> {
        let config = read(&folder.join("config.json"), Config::parse)?;
        read(&folder.join("model.safetensors"), |bytes| {
            Self::upload(device, config, &SafeTensors::deserialize(bytes)?)
        })
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    fn upload(device: &Device, config: Config, file: &SafeTensors) -> Result<Self> {
        let (width, inner) = (config.hidden_size, config.intermediate_size);
        let shared = config.num_key_value_heads * config.head_size();
        let gains =
            |name: &str| -> Result<_> { Ok(device.upload(&floats(file, name, &[width])?, width)?) };
        let matrix = |name: &str, rows: usize, columns: usize| -> Result<_> {
            if !columns.is_multiple_of(W::LEN) {
                return Err(format!(
                    "{name} has {columns} columns, which blocks of {} don't divide",
                    W::LEN
                )
                .into());
            }
            let weights = floats(file, name, &[rows, columns])?;
            let encoded = Vec::from_iter(weights.chunks_exact(W::LEN).map(W::encode));
            Ok(device.upload(&encoded, [rows, columns / W::LEN])?)
        };
        let layer = |index: usize| {
            let name = |part: &str| format!("layers.{index}.{part}");
            Ok(Layer {
                attention_gains: gains(&name("input_layernorm"))?,
                query: matrix(&name("self_attn.q_proj"), width, width)?,
                key: matrix(&name("self_attn.k_proj"), shared, width)?,
                value: matrix(&name("self_attn.v_proj"), shared, width)?,
                output: matrix(&name("self_attn.o_proj"), width, width)?,
                mlp_gains: gains(&name("post_attention_layernorm"))?,
                gate: matrix(&name("mlp.gate_proj"), inner, width)?,
                up: matrix(&name("mlp.up_proj"), inner, width)?,
                down: matrix(&name("mlp.down_proj"), width, inner)?,
            })
        };
        Ok(Self {
            embeddings: matrix("embed_tokens", config.vocab_size, width)?,
            layers: (0..config.num_hidden_layers)
                .map(layer)
                .collect::<Result<_>>()?,
            final_gains: gains("norm")?,
            device: device.clone(),
            config,
        })
    }
}

/// Any error names the file.
fn read<T>(path: &Path, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    let parsed = std::fs::read(path)
        .map_err(Into::into)
        .and_then(|bytes| parse(&bytes));
    parsed.map_err(|error| format!("{}: {error}", path.display()).into())
}

fn floats(file: &SafeTensors, name: &str, shape: &[usize]) -> Result<Vec<f32>> {
    let name = format!("model.{name}.weight");
    let tensor = file.tensor(&name)?;
    if tensor.shape() != shape {
        let found = tensor.shape();
        return Err(
            format!("{name} has the shape {found:?}, but config.json implies {shape:?}").into(),
        );
    }
    let (pairs, words) = (
        tensor.data().as_chunks().0.iter(),
        tensor.data().as_chunks().0.iter(),
    );
    Ok(match tensor.dtype() {
        Dtype::BF16 => pairs
            .map(|&own| bf16::from_le_bytes(own).to_f32())
            .collect(),
        Dtype::F16 => pairs.map(|&own| f16::from_le_bytes(own).to_f32()).collect(),
        Dtype::F32 => words.map(|&own| f32::from_le_bytes(own)).collect(),
        other => return Err(format!("{name} is {other}, and must be BF16, F16 or F32").into()),
    })
}
