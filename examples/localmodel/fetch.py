"""Downloads SmolLM3-3B and writes it as a GGUF file for Ollama or llama.cpp.

Usage: python fetch.py OUT.gguf
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from huggingface_hub import snapshot_download
from numpy.typing import NDArray

MODEL = "HuggingFaceTB/SmolLM3-3B"


def tensors(folder: Path) -> Iterator[tuple[str, NDArray[np.uint16]]]:
    """Yields each tensor's bfloat16 bits, for which NumPy has no type of its own."""
    for path in sorted(folder.glob("*.safetensors")):
        data = np.memmap(path, np.uint8, "r")
        start = 8 + int.from_bytes(data[:8].tobytes(), "little")
        header = json.loads(data[8:start].tobytes())
        header.pop("__metadata__", None)
        for name, entry in header.items():
            begin, end = entry["data_offsets"]
            bits = data[start + begin : start + end].view(np.uint16)
            yield name, bits.reshape(entry["shape"])


def add_shape(out: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    out.add_block_count(config["num_hidden_layers"])
    out.add_context_length(config["max_position_embeddings"])
    out.add_embedding_length(config["hidden_size"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_head_count(config["num_attention_heads"])
    out.add_head_count_kv(config["num_key_value_heads"])
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])
    out.add_rope_freq_base(config["rope_theta"])


def add_vocabulary(out: gguf.GGUFWriter, folder: Path, config: dict[str, Any]) -> None:
    vocabulary = json.loads((folder / "tokenizer.json").read_bytes())
    tokens = {n: (text, gguf.TokenType.NORMAL) for text, n in vocabulary["model"]["vocab"].items()}
    for added in vocabulary["added_tokens"]:
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        tokens[added["id"]] = (added["content"], kind)
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("smaug-bpe")
    out.add_token_list([tokens[n][0] for n in range(len(tokens))])
    out.add_token_types([tokens[n][1] for n in range(len(tokens))])
    out.add_token_merges([" ".join(pair) for pair in vocabulary["model"]["merges"]])
    out.add_eos_token_id(config["eos_token_id"])
    out.add_add_bos_token(False)


def add_weights(out: gguf.GGUFWriter, folder: Path, config: dict[str, Any]) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.SMOLLM3, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for name, bits in tensors(folder):
        # llama.cpp rotates neighbouring rows, where Transformers pairs the two halves of a head.
        if count := heads.get(name.split(".")[-2]):
            bits = bits.reshape(count, 2, -1, bits.shape[1]).swapaxes(1, 2).reshape(bits.shape)
        target = names.get_name(name, try_suffixes=[".weight"])
        assert target, f"llama.cpp has no name for {name}"
        if bits.ndim == 1:
            out.add_tensor(target, (bits.astype(np.uint32) << 16).view(np.float32))
        else:
            out.add_tensor(target, bits, raw_dtype=gguf.GGMLQuantizationType.BF16)


def main(path: str) -> None:
    folder = Path(snapshot_download(MODEL, allow_patterns=["*.json", "*.safetensors"]))
    config = json.loads((folder / "config.json").read_bytes())
    out = gguf.GGUFWriter(path, "smollm3")
    add_shape(out, config)
    add_vocabulary(out, folder, config)
    add_weights(out, folder, config)
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
