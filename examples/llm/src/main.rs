//! Streams a language model's answer: `cargo run --release -p llm --features chat -- "Why is the sky blue?"`.

use std::io::{Write, stdout};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use clap::Parser;
use half::f16;
use hf_hub::api::sync::ApiBuilder;
use llm::{Block, Context, EmbedInstance, Model, ProjectInstance, Result, Weights};
use precast::{Compiled, Device};
use tokenizers::{DecodeOptions, EncodeOptions};

const MODEL: &str = "HuggingFaceTB/SmolLM2-135M-Instruct";

/// What the model's chat template says if the user has no system prompt.
const SYSTEM: &str = "You are a helpful AI assistant named SmolLM, trained by Hugging Face";

/// Answers with SmolLM2-135M-Instruct, on the device that PRECAST_DEVICE names
#[derive(Parser)]
struct Options {
    #[arg(required_unless_present = "time")]
    prompt: Option<String>,
    /// A folder with config.json, model.safetensors and tokenizer.json [default: download them]
    #[arg(long)]
    model: Option<PathBuf>,
    /// The bits of a weight
    #[arg(long, default_value = "16", value_parser = ["16", "8"])]
    bits: String,
    /// The most tokens in the answer
    #[arg(long, default_value_t = 256, value_parser = clap::value_parser!(u16).range(1..))]
    tokens: u16,
    /// Print the tokens a second for reading 512 and for generating 128, as llama-bench does
    #[arg(long, conflicts_with = "prompt")]
    time: bool,
}

fn main() -> ExitCode {
    let options = Options::parse();
    let run = if options.bits == "8" {
        run::<Block>
    } else {
        run::<f16>
    };
    if let Err(error) = run(&options) {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn run<W: Weights>(options: &Options) -> Result<()>
where
    EmbedInstance<W>: Compiled,
    ProjectInstance<W>: Compiled,
{
    let device = Device::from_env()?;
    let folder = options.model.clone().map_or_else(download, Ok)?;
    let model = Model::<W>::load(&device, &folder)?;
    eprintln!("device {}: {}", device.name(), device.info().name);
    if let Some(prompt) = &options.prompt {
        return answer(&model, &folder, prompt, options.tokens.into());
    }
    let rate = |count: usize, batch: usize| -> Result<f64> {
        let (mut context, tokens) = (
            Context::new(&model, count)?,
            Vec::from_iter(0..count as u32),
        );
        let start = Instant::now();
        for batch in tokens.chunks(batch) {
            context.read(batch)?;
        }
        Ok(count as f64 / start.elapsed().as_secs_f64())
    };
    // llama-bench warms up too.
    rate(512, 512)?;
    println!(
        "reading {:.1}\ngenerating {:.1}",
        rate(512, 512)?,
        rate(128, 1)?
    );
    Ok(())
}

fn answer<W: Weights>(model: &Model<W>, folder: &Path, prompt: &str, most: usize) -> Result<()>
where
    EmbedInstance<W>: Compiled,
    ProjectInstance<W>: Compiled,
{
    let path = folder.join("tokenizer.json");
    let tokenizer =
        tokenizers::from_file(&path).map_err(|error| format!("{}: {error}", path.display()))?;
    let chat = format!(
        "<|im_start|>system\n{SYSTEM}<|im_end|>\n<|im_start|>user\n{prompt}<|im_end|>\n<|im_start|>assistant\n"
    );
    let encoded = tokenizer
        .encode(chat.as_str(), &EncodeOptions::default())
        .wait()?;
    let mut unread = encoded[0].ids().to_vec();
    let mut context = Context::new(model, unread.len() + most).map_err(|error| {
        format!(
            "a prompt of {} tokens and an answer of {most}: {error}",
            unread.len()
        )
    })?;
    // A token may end within a character, which this holds back.
    let mut text = tokenizer.decode_stream(Vec::new(), DecodeOptions::default());
    for _ in 0..most {
        let token = context.read(&unread)?;
        if token == model.config().eos_token_id {
            break;
        }
        write!(stdout(), "{}", text.step(&[token])?.unwrap_or_default())?;
        stdout().flush()?;
        unread = vec![token];
    }
    Ok(writeln!(stdout())?)
}

/// Gives the model's folder in the hub's cache.
fn download() -> Result<PathBuf> {
    let (hub, mut path) = (
        ApiBuilder::from_env().build()?.model(MODEL.into()),
        PathBuf::new(),
    );
    for file in ["config.json", "tokenizer.json", "model.safetensors"] {
        path = hub.get(file).map_err(|error| {
            format!("cannot download {file} of {MODEL}: {error}; --model reads a folder instead")
        })?;
    }
    path.pop();
    Ok(path)
}
