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
        for batch in tokens.chunks(BATCH) {
            let count = batch.len();
            kernels::embed(
                device,
                [count, config.hidden_size],
                batch,
                &model.embeddings,
                &mut self.state,
            )?;
            for layer in 0..model.layers.len() {
                self.attend(layer, count)?;
                self.feed_forward(layer, count)?;
            }
            self.len += count;
        }
        let (last, x) = ((tokens.len() - 1) % BATCH, &mut self.spares[0]);
        kernels::normalise(
            device,
            1,
            config.rms_norm_eps,
            self.state.slice(last..),
            &model.final_gains,
            &mut *x,
        )?;
        model.project(&model.embeddings, x.slice(..1), self.logits.slice_mut(..))?;
        let mut best = Likeliest::NEUTRAL;
        kernels::choose(device, known, self.logits.flat(), &mut best)?;
        match best.logit.is_finite() {
            true => Ok(best.token),
            false => Err(
                "the logits are not finite: the weights are damaged, or too large for 16 bits"
                    .into(),
            ),
        }
    }

    /// For each token, how likely it is to follow those that were read.
    pub fn logits(&self) -> Result<Vec<f32>> {
        Ok(self.logits.to_vec()?)
    }

    fn attend(&mut self, index: usize, count: usize) -> Result<()> {
        let model @ Model { device, config, .. } = self.model;
        let (layer, [x, y]) = (&model.layers[index], &mut self.spares);
        let (mut x, mut y) = (x.slice_mut(..count), y.slice_mut(..count));
        let (start, end) = (self.len, self.len + count);
        let (heads, shared, size) = (
            config.num_attention_heads,
            config.num_key_value_heads,
            config.head_size(),
        );
        let (mut keys, mut values) = (self.keys.row_mut(index), self.values.row_mut(index));

        kernels::normalise(
            device,
            count,
            config.rms_norm_eps,
            &self.state,
            &layer.attention_gains,
            x.slice_mut(..),
        )?;
        model.project(&layer.query, x.slice(..), y.slice_mut(..))?;
        for (matrix, cache) in [(&layer.key, &mut keys), (&layer.value, &mut values)] {
            let mut new = cache.slice_mut(start..end);
            model.project(
                matrix,
                x.slice(..),
                new.reshape_mut([count, shared * size])?,
            )?;
        }
        let (mut queries, turns) = (
            y.reshape_mut([count, heads, size])?,
            self.turns.slice(start..),
        );
        kernels::rotate(
            device,
            [count, heads, size / 2],
            turns,
            queries.slice_mut(..),
        )?;
        kernels::rotate(
            device,
            [count, shared, size / 2],
            turns,
            keys.slice_mut(start..),
        )?;

        let (shape, sharing) = ([heads, count, end], heads / shared);
        let [mut scores, mut shares] = self
            .scores
            .each_mut()
            .map(|own| own.slice_mut(..heads * count * end));
        let (mut scores, mut shares) = (scores.reshape_mut(shape)?, shares.reshape_mut(shape)?);
        kernels::score(
            device,
            shape,
            sharing,
            queries.slice(..),
            keys.slice(..end),
            scores.slice_mut(..),
        )?;
        kernels::softmax(
            device,
            [heads, count],
            (size as f32).sqrt().recip(),
            scores.slice(..),
            shares.slice_mut(..),
        )?;
        let mixed = x.reshape_mut([count, heads, size])?;
        kernels::mix(
            device,
            [heads, count, size],
            sharing,
            shares.slice(..),
            values.slice(..end),
            mixed,
        )?;

        model.project(&layer.output, x.slice(..), y.slice_mut(..))?;
        Ok(kernels::add(
            device,
            y.len(),
            y.flat(),
            self.state.flat_mut(),
        )?)
    }

    fn feed_forward(&mut self, index: usize, count: usize) -> Result<()> {
        let model @ Model { device, config, .. } = self.model;
        let (layer, mut x) = (&model.layers[index], self.spares[0].slice_mut(..count));
        let [mut gates, mut inner] = self.inner.each_mut().map(|own| own.slice_mut(..count));
        kernels::normalise(
            device,
            count,
            config.rms_norm_eps,
            &self.state,
            &layer.mlp_gains,
            x.slice_mut(..),
        )?;
        model.project(&layer.gate, x.slice(..), gates.slice_mut(..))?;
        model.project(&layer.up, x.slice(..), inner.slice_mut(..))?;
        kernels::gate(device, inner.len(), gates.flat(), inner.flat_mut())?;
        model.project(&layer.down, inner.slice(..), x.slice_mut(..))?;
        Ok(kernels::add(
            device,
            x.len(),
            x.flat(),
            self.state.flat_mut(),
        )?)
    }
}

impl<W: Weights> Model<W>
where
    ProjectInstance<W>: Compiled,
{
    fn project(&self, matrix: &Buffer<W, 2>, x: Part<f32, 2>, y: PartMut<f32, 2>) -> Result<()> {
        Ok(kernels::project(&self.device, y.shape(), matrix, x, y)?)
    }
}
