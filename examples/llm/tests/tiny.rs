//! Compares a tiny random model with plain loops in `f64`. The checked device also reports any race.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use half::f16;
use llm::{Block, Context, EmbedInstance, Model, ProjectInstance, Result, Weights};
use precast::{Compiled, Device};
use safetensors::{Dtype, tensor::TensorView};
use serde_json::{Value, json};

const VOCABULARY: usize = 75;
const WIDTH: usize = 96;
const INNER: usize = 160;
const LAYERS: usize = 2;
const HEADS: usize = 4;
const SHARED_HEADS: usize = 2;
const HEAD: usize = WIDTH / HEADS;
const POSITIONS: usize = 300;
const THETA: f64 = 1000.0;
const EPSILON: f64 = 0.01;

/// Rows by the tensor's name. A vector of gains has one.
struct Tiny(BTreeMap<String, Vec<Vec<f32>>>);

impl Tiny {
    fn new() -> Self {
        let (mut state, mut tensors) = (1_u32, BTreeMap::new());
        let mut add = |name: String, rows: usize, columns: usize| {
            let mut next = |_| {
                state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
                let noise = (state >> 8) as f32 / (1 << 24) as f32 - 0.5;
                if rows == 1 { 1.0 + noise } else { 0.4 * noise }
            };
            let rows = (0..rows).map(|_| (0..columns).map(&mut next).collect());
            tensors.insert(name, rows.collect());
        };
        add("embed_tokens".into(), VOCABULARY, WIDTH);
        add("norm".into(), 1, WIDTH);
        for layer in 0..LAYERS {
            for (part, rows, columns) in [
                ("input_layernorm", 1, WIDTH),
                ("self_attn.q_proj", WIDTH, WIDTH),
                ("self_attn.k_proj", SHARED_HEADS * HEAD, WIDTH),
                ("self_attn.v_proj", SHARED_HEADS * HEAD, WIDTH),
                ("self_attn.o_proj", WIDTH, WIDTH),
                ("post_attention_layernorm", 1, WIDTH),
                ("mlp.gate_proj", INNER, WIDTH),
                ("mlp.up_proj", INNER, WIDTH),
                ("mlp.down_proj", WIDTH, INNER),
            ] {
                add(format!("layers.{layer}.{part}"), rows, columns);
            }
        }
        Self(tensors)
    }

    /// Writes a model's folder, with `changes` to its configuration.
    fn save(&self, name: &str, changes: Value) -> Result<PathBuf> {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR"))
            .join("llm")
            .join(name);
        fs::create_dir_all(&folder)?;
        let mut config = json!({
            "model_type": "llama", "vocab_size": VOCABULARY, "hidden_size": WIDTH, "intermediate_size": INNER,
            "num_hidden_layers": LAYERS, "num_attention_heads": HEADS, "num_key_value_heads": SHARED_HEADS,
            "max_position_embeddings": POSITIONS, "rms_norm_eps": EPSILON, "rope_theta": THETA,
            "tie_word_embeddings": true, "eos_token_id": 0,
        });
        for (key, value) in changes.as_object().into_iter().flatten() {
            config[key] = value.clone();
        }
        fs::write(folder.join("config.json"), config.to_string())?;
        let data = Vec::from_iter(self.0.values().map(|rows| rows.concat()));
        let tensors = self.0.iter().zip(&data).map(|((name, rows), data)| {
            let shape = [rows.len(), rows[0].len()][usize::from(rows.len() == 1)..].to_vec();
            let view = TensorView::new(Dtype::F32, shape, bytemuck::cast_slice(data));
            (format!("model.{name}.weight"), view.unwrap())
        });
        fs::write(
            folder.join("model.safetensors"),
            safetensors::serialize(tensors, None)?,
        )?;
        Ok(folder)
    }

    fn project(&self, name: &str, x: &[f64]) -> Vec<f64> {
        let dot = |row: &Vec<f32>| row.iter().zip(x).map(|(&w, x)| f64::from(w) * x).sum();
        self.0[name].iter().map(dot).collect()
    }

    fn normalise(&self, name: &str, x: &[f64]) -> Vec<f64> {
        let root = (x.iter().map(|x| x * x).sum::<f64>() / WIDTH as f64 + EPSILON).sqrt();
        Vec::from_iter((0..WIDTH).map(|i| x[i] / root * f64::from(self.0[name][0][i])))
    }

    /// The logits after each token.
    fn logits(&self, tokens: &[u32]) -> Vec<Vec<f64>> {
        let mut seen = vec![Vec::new(); LAYERS];
        let step = |(position, &token): (usize, &u32)| {
            let mut state = Vec::from_iter(
                self.0["embed_tokens"][token as usize]
                    .iter()
                    .map(|&w| f64::from(w)),
            );
            for (layer, seen) in seen.iter_mut().enumerate() {
                let project =
                    |part: &str, x: &[f64]| self.project(&format!("layers.{layer}.{part}_proj"), x);
                let x = self.normalise(&format!("layers.{layer}.input_layernorm"), &state);
                seen.push([
                    rotated(&project("self_attn.k", &x), position),
                    project("self_attn.v", &x),
                ]);
                let mixed = attention(&rotated(&project("self_attn.q", &x), position), seen);
                add(&mut state, &project("self_attn.o", &mixed));

                let x = self.normalise(&format!("layers.{layer}.post_attention_layernorm"), &state);
                let pairs = project("mlp.gate", &x)
                    .into_iter()
                    .zip(project("mlp.up", &x));
                let inner =
                    Vec::from_iter(pairs.map(|(gate, up)| up * gate / (1.0 + (-gate).exp())));
                add(&mut state, &project("mlp.down", &inner));
            }
            self.project("embed_tokens", &self.normalise("norm", &state))
        };
        tokens.iter().enumerate().map(step).collect()
    }
}

fn add(state: &mut [f64], change: &[f64]) {
    state.iter_mut().zip(change).for_each(|(x, by)| *x += by);
}

fn rotated(x: &[f64], position: usize) -> Vec<f64> {
    let feature = |i: usize| {
        let angle = position as f64 * THETA.powf(-2.0 * (i % (HEAD / 2)) as f64 / HEAD as f64);
        let other = if i % HEAD < HEAD / 2 {
            -x[i + HEAD / 2]
        } else {
            x[i - HEAD / 2]
        };
        x[i] * angle.cos() + other * angle.sin()
    };
    (0..x.len()).map(feature).collect()
}

/// `seen` has the keys and the values of each position.
fn attention(queries: &[f64], seen: &[[Vec<f64>; 2]]) -> Vec<f64> {
    let mut mixed = Vec::new();
    for (head, query) in queries.chunks(HEAD).enumerate() {
        let first = head * SHARED_HEADS / HEADS * HEAD;
        let score = |keys: &[f64]| {
            query.iter().zip(keys).map(|(q, k)| q * k).sum::<f64>() / (HEAD as f64).sqrt()
        };
        let shares = Vec::from_iter(seen.iter().map(|[keys, _]| score(&keys[first..]).exp()));
        let total: f64 = shares.iter().sum();
        mixed.extend((first..first + HEAD).map(|i| {
            let terms = seen
                .iter()
                .zip(&shares)
                .map(|([_, values], share)| share * values[i]);
            terms.sum::<f64>() / total
        }));
    }
    mixed
}

/// `round` does to a row of weights what `W` should.
fn matches_the_reference<W: Weights>(name: &str, round: fn(&mut [f32])) -> Result<()>
where
    EmbedInstance<W>: Compiled,
    ProjectInstance<W>: Compiled,
{
    let mut tiny = Tiny::new();
    tiny.0.get_mut("layers.0.mlp.up_proj").unwrap()[3].fill(0.0);
    let folder = tiny.save(name, json!({}))?;
    let matrices = tiny.0.values_mut().filter(|rows| rows.len() > 1);
    matrices.flatten().for_each(|row| round(row));
    let tokens = Vec::from_iter((0..POSITIONS).map(|i| ((i * i / 3 + 7 * i) % VOCABULARY) as u32));
    let expected = tiny.logits(&tokens);

    let variants = Device::cpu_variants().map(|name| Device::cpu_with_variant(name, 2));
    for device in [Device::from_env(), Ok(Device::checked())]
        .into_iter()
        .chain(variants)
    {
        let device = device?;
        let model = Model::<W>::load(&device, &folder)?;
        let len = if device.name() == "checked" {
            7
        } else {
            POSITIONS
        };
        // All at once, which is more than a batch holds; in uneven parts; and token by token.
        for step in [len, len / 3, 1] {
            let mut context = Context::new(&model, len)?;
            for (batch, expected) in tokens[..len].chunks(step).zip(expected[..len].chunks(step)) {
                let (next, logits) = (context.read(batch)?, context.logits()?);
                assert_eq!(logits.len(), VOCABULARY);
                for (&found, expected) in logits.iter().zip(&expected[batch.len() - 1]) {
                    let is_close = (f64::from(found) - expected).abs() < 2e-4;
                    assert!(
                        is_close,
                        "{found} for {expected}, {step} at a time on {}",
                        device.info().name
                    );
                    assert!(found <= logits[next as usize]);
                }
            }
        }
    }
    Ok(())
}

#[test]
fn sixteen_bits() -> Result<()> {
    matches_the_reference::<f16>("16", |row| {
        row.iter_mut().for_each(|w| *w = f16::from_f32(*w).to_f32())
    })
}

#[test]
fn eight_bits() -> Result<()> {
    matches_the_reference::<Block>("8", |row| {
        for block in row.chunks_mut(32) {
            let step = block.iter().map(|w| w.abs()).fold(0.0, f32::max) / 127.0;
            for w in block.iter_mut().filter(|w| **w != 0.0) {
                *w = (*w / step).round() * f16::from_f32(step).to_f32();
            }
        }
    })
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, words: &str) {
    let message = result.err().expect("it should fail").to_string();
    assert!(message.contains(words), "{message}");
}

#[test]
fn bad_files_are_named() -> Result<()> {
    let (tiny, load) = (Tiny::new(), |folder: &Path| {
        Model::<Block>::load(&Device::cpu(), folder)
    });
    for (changes, words) in [
        (
            json!({"vocab_size": 76}),
            "embed_tokens.weight has the shape [75, 96], but config.json implies [76, 96]",
        ),
        (
            json!({"num_hidden_layers": 3}),
            "model.layers.2.input_layernorm.weight",
        ),
        (
            json!({"hidden_size": 80}),
            "80 columns, which blocks of 32 don't divide",
        ),
        (
            json!({"num_attention_heads": 0}),
            "config.json: the heads must divide",
        ),
        (
            json!({"num_key_value_heads": 3}),
            "config.json: the heads must divide",
        ),
        (
            json!({"model_type": "gpt2"}),
            "config.json: it must be a llama",
        ),
        (json!({"rope_theta": "high"}), "config.json: invalid type"),
    ] {
        assert_refused(load(&tiny.save("bad", changes)?), words);
    }
    let folder = tiny.save("bad", json!({}))?;
    let weights = folder.join("model.safetensors");
    fs::write(&weights, &fs::read(&weights)?[..10_000])?;
    assert_refused(load(&folder), "model.safetensors: ");
    assert_refused(load(&folder.join("missing")), "config.json: ");
    Ok(())
}

#[test]
fn bad_prompts_are_refused() -> Result<()> {
    let model = Model::<f16>::load(&Device::cpu(), &Tiny::new().save("prompts", json!({}))?)?;
    assert_refused(
        Context::new(&model, 301),
        "301 tokens are more than the model's 300",
    );
    let mut context = Context::new(&model, 4)?;
    context.read(&[1, 2])?;
    assert_refused(context.read(&[]), "cannot read 0 tokens");
    assert_refused(
        context.read(&[1, 2, 3]),
        "cannot read 3 tokens, with room for 2",
    );
    assert_refused(context.read(&[75]), "token 75 is not among the model's 75");
    context.read(&[1, 2]).map(drop)
}

#[test]
fn weights_that_overflow_are_noticed() -> Result<()> {
    let mut tiny = Tiny::new();
    tiny.0.get_mut("layers.1.mlp.down_proj").unwrap()[0][0] = 1e6;
    let model = Model::<f16>::load(&Device::cpu(), &tiny.save("overflow", json!({}))?)?;
    assert_refused(Context::new(&model, 1)?.read(&[1]), "not finite");
    Ok(())
}
