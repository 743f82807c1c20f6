//! Takes tokens through the model's layers, and keeps their keys and values for the tokens to come.

use precast::{Buffer, Compiled, Operator, Part, PartMut};

use crate::kernels::{self, EmbedInstance, Likeliest, ProjectInstance};
use crate::{Model, Result, Weights};

/// The most tokens that go through the layers together. It bounds the memory for their scores.
const BATCH: usize = 256;

pub struct Context<'a, W> {
    model: &'a Model<W>,
    /// How many tokens it has read.
    len: usize,
    /// By layer, position, head and feature.
    keys: Buffer<f32, 4>,
    values: Buffer<f32, 4>,
    /// The sine and cosine for each position and pair of features.
    turns: Buffer<[f32; 2], 2>,
    /// A row for each token of a batch, to which each layer adds.
    state: Buffer<f32, 2>,
    /// More such rows, for the steps of a layer.
    spares: [Buffer<f32, 2>; 2],
    inner: [Buffer<f32, 2>; 2],
    scores: [Buffer<f32>; 2],
    logits: Buffer<f32, 2>,
}

impl<'a, W: Weights> Context<'a, W>
where
    EmbedInstance<W>: Compiled,
    ProjectInstance<W>: Compiled,
{
    /// With room for `capacity` tokens.
    pub fn new(model: &'a Model<W>, capacity: usize) -> Result<Self> {
        let Model { device, config, .. } = model;
        let most = config.max_position_embeddings;
        if capacity > most {
            return Err(format!("{capacity} tokens are more than the model's {most}").into());
        }
        let (batch, pairs) = (BATCH.min(capacity), config.head_size() / 2);
        let turn = |i: usize| {
            let wavelength = config.rope_theta.powf((i % pairs) as f64 / pairs as f64);
            let angle = (i / pairs) as f64 / wavelength;
            [angle.sin() as f32, angle.cos() as f32]
        };
        let turns = Vec::from_iter((0..capacity * pairs).map(turn));
        let cache = [
            model.layers.len(),
            capacity,
            config.num_key_value_heads,
            2 * pairs,
        ];
        let rows = || device.zeros([batch, config.hidden_size]);
        let inner = || device.zeros([batch, config.intermediate_size]);
        let scores = || device.zeros(config.num_attention_heads * batch * capacity);
        Ok(Self {
            model,
            len: 0,
            keys: device.zeros(cache)?,
            values: device.zeros(cache)?,
            turns: device.upload(&turns, [capacity, pairs])?,
            state: rows()?,
            spares: [rows()?, rows()?],
            inner: [inner()?, inner()?],
            scores: [scores()?, scores()?],
            logits: device.zeros([1, config.vocab_size])?,
        })
    }

    /// Reads more tokens, and gives the likeliest to follow them.
    pub fn read(&mut self, tokens: &[u32]) -> Result<u32> {
        let (model @ Model { device, config, .. }, [capacity, _]) =
            (self.model, self.turns.shape());
        let (room, known) = (capacity - self.len, config.vocab_size);
        if !(1..=room).contains(&tokens.len()) {
            return Err(
                format!("cannot read {} tokens, with room for {room}", tokens.len()).into(),
            );
        }
        if let Some(token) = tokens.iter().find(|&&token| token as usize >= known) {
            return Err(format!("token {token} is not among the model's {known}").into());
        }
        let Model {
            embeddings, layers, ..
        } = model;
        for batch in tokens.chunks(BATCH) {
            let x = self.state.slice_mut(..batch.len());
            kernels::embed(device, x.shape(), batch, embeddings, x)?;
            for layer in 0..layers.len() {
                self.attend(layer, batch.len())?;
                self.feed_forward(layer, batch.len())?;
            }
            self.len += batch.len();
        }
        let (last, x) = (
            self.state.slice((tokens.len() - 1) % BATCH..),
            &mut self.spares[0],
        );
        model.normalise(&model.final_gains, last, x.slice_mut(..1))?;
        model.project(embeddings, x.slice(..1), self.logits.slice_mut(..))?;
        let mut best = Likeliest::NEUTRAL;
        kernels::choose(device, known, self.logits.flat(), &mut best)?;
        if !best.logit.is_finite() {
            return Err("the logits are not finite: a weight is damaged or too large".into());
        }
        Ok(best.token)
    }

    /// For each token, how likely it is to follow those that were read.
    pub fn logits(&self) -> Result<Vec<f32>> {
        Ok(self.logits.to_vec()?)
    }

    fn attend(&mut self, index: usize, count: usize) -> Result<()> {
        let model @ Model { device, config, .. } = self.model;
        let (layer, state) = (&model.layers[index], self.state.slice(..));
        let [mut x, mut y] = self.spares.each_mut().map(|own| own.slice_mut(..count));
        let (heads, shared) = (config.num_attention_heads, config.num_key_value_heads);
        let (size, start, end) = (config.head_size(), self.len, self.len + count);
        let (mut keys, mut values) = (self.keys.row_mut(index), self.values.row_mut(index));

        model.normalise(&layer.attention_gains, state, x.slice_mut(..))?;
        model.project(&layer.query, x.slice(..), y.slice_mut(..))?;
        for (matrix, cache) in [(&layer.key, &mut keys), (&layer.value, &mut values)] {
            let mut new = cache.slice_mut(start..end);
            let rows = new.reshape_mut([count, shared * size])?;
            model.project(matrix, x.slice(..), rows)?;
        }
        let mut queries = y.reshape_mut([count, heads, size])?;
        for new in [queries.slice_mut(..), keys.slice_mut(start..end)] {
            let pairs = [count, new.shape()[1], size / 2];
            kernels::rotate(device, pairs, self.turns.slice(start..), new)?;
        }

        let (queries, keys, values) = (queries.slice(..), keys.slice(..end), values.slice(..end));
        let (shape, sharing) = ([heads, count, end], heads / shared);
        let len = heads * count * end;
        let [mut scores, mut shares] = self.scores.each_mut().map(|own| own.slice_mut(..len));
        let to = scores.reshape_mut(shape)?;
        kernels::score(device, shape, sharing, queries, keys, to)?;
        let (scores, to) = (scores.reshape(shape)?, shares.reshape_mut(shape)?);
        let scale = (size as f32).sqrt().recip();
        kernels::softmax(device, [heads, count], scale, scores, to)?;
        let (shares, to) = (shares.reshape(shape)?, x.reshape_mut([count, heads, size])?);
        kernels::mix(device, [heads, count, size], sharing, shares, values, to)?;

        model.project(&layer.output, x.slice(..), y.slice_mut(..))?;
        kernels::add(device, y.len(), y.flat(), self.state.flat_mut())?;
        Ok(())
    }

    fn feed_forward(&mut self, index: usize, count: usize) -> Result<()> {
        let model @ Model { device, .. } = self.model;
        let (layer, mut x) = (&model.layers[index], self.spares[0].slice_mut(..count));
        let [mut gates, mut inner] = self.inner.each_mut().map(|own| own.slice_mut(..count));
        model.normalise(&layer.mlp_gains, self.state.slice(..), x.slice_mut(..))?;
        model.project(&layer.gate, x.slice(..), gates.slice_mut(..))?;
        model.project(&layer.up, x.slice(..), inner.slice_mut(..))?;
        kernels::gate(device, inner.len(), gates.flat(), inner.flat_mut())?;
        model.project(&layer.down, inner.slice(..), x.slice_mut(..))?;
        kernels::add(device, x.len(), x.flat(), self.state.flat_mut())?;
        Ok(())
    }
}

/// Each of these fills `y`, from as many rows of `x`.
impl<W: Weights> Model<W>
where
    ProjectInstance<W>: Compiled,
{
    fn normalise(&self, gains: &Buffer<f32>, x: Part<f32, 2>, y: PartMut<f32, 2>) -> Result<()> {
        let ([rows, _], epsilon) = (y.shape(), self.config.rms_norm_eps);
        kernels::normalise(&self.device, rows, epsilon, x, gains, y)?;
        Ok(())
    }

    fn project(&self, matrix: &Buffer<W, 2>, x: Part<f32, 2>, y: PartMut<f32, 2>) -> Result<()> {
        Ok(kernels::project(&self.device, y.shape(), matrix, x, y)?)
    }
}
