"""Writes a Llama model from the hub as a 16-bit GGUF file for llama.cpp, and prints its folder."""

import argparse
import json
from pathlib import Path
from typing import Any

import gguf
import numpy as np
import numpy.typing as npt
import safetensors
from huggingface_hub import hf_hub_download


def add_config(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_F16)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])


def add_tokenizer(writer: gguf.GGUFWriter, tokenizer: dict[str, Any]) -> None:
    ids: dict[str, int] = tokenizer["model"]["vocab"]
    tokens = sorted(ids, key=ids.__getitem__)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    kind = gguf.TokenType
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [kind.CONTROL if t in special else kind.NORMAL for t in tokens]
    )
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_add_bos_token(False)


def widen(tensor: dict[str, Any]) -> npt.NDArray[np.float32]:
    if tensor["dtype"] != "BF16":
        raise ValueError(f"expected BF16 weights, found {tensor['dtype']}")
    bits = np.frombuffer(tensor["data"], "<u2").astype(np.uint32) << 16
    return bits.view(np.float32).reshape(tensor["shape"])


def add_tensors(writer: gguf.GGUFWriter, config: dict[str, Any], file: Path) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    pairs = config["hidden_size"] // config["num_attention_heads"] // 2
    tensors = safetensors.deserialize(file.read_bytes())  # type: ignore[no-untyped-call]
    for name, tensor in tensors:
        weights = widen(tensor)
        if "q_proj" in name or "k_proj" in name:
            # llama.cpp rotates neighbouring features, and not those half a head apart.
            halves = weights.reshape(-1, 2, pairs, weights.shape[1])
            weights = halves.swapaxes(1, 2).reshape(weights.shape)
        renamed = names.get_name(name, try_suffixes=[".weight"])
        if renamed is None:
            raise ValueError(f"llama.cpp has no name for {name}")
        writer.add_tensor(
            renamed, weights.astype(np.float16) if weights.ndim == 2 else weights
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="its name on the hub")
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()

    def fetch(name: str) -> Path:
        return Path(hf_hub_download(arguments.model, name))

    config, tokenizer, chat = (
        json.loads(fetch(f"{name}.json").read_bytes())
        for name in ("config", "tokenizer", "tokenizer_config")
    )
    weights = fetch("model.safetensors")
    writer = gguf.GGUFWriter(arguments.output, "llama")
    add_config(writer, config)
    add_tokenizer(writer, tokenizer)
    writer.add_chat_template(chat["chat_template"])
    add_tensors(writer, config, weights)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    print(weights.parent)


if __name__ == "__main__":
    main()
