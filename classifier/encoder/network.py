"""An encoder with one linear layer on its pooled output, and the fastest safe way to run it on this hardware."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Self, TypeAlias

import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from safetensors.torch import load_file, save_file

from classifier.encoder.recipe import EncoderError

Array: TypeAlias = NDArray[Any]
HEAD = "head.safetensors"
DROPOUT = 0.1
# Tokens in one forward pass. A GPU wants as many as fit; a CPU is fastest while they stay in its cache.
TOKENS = {"cuda": 48_000, "cpu": 2_200}

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def half_precision(device: torch.device) -> torch.dtype | None:
    """Emulated bf16 is slower than fp32, so it is used only where the hardware has it."""
    if device.type == "cuda":
        return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float16
    return torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else None


class Network(torch.nn.Module):
    def __init__(self, source: str, outputs: int, length: int) -> None:
        super().__init__()
        try:
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(source)
            self.encoder = transformers.AutoModel.from_pretrained(source, dtype=torch.float32)
        except Exception as error:  # the hub, its HTTP client and the loaders have no common error
            raise EncoderError(
                f"The encoder “{source}” could not be downloaded or read ({type(error).__name__}). Check its name, or "
                "download it elsewhere and give its folder as the encoder."
            ) from error
        self.length = min(length, getattr(self.encoder.config, "max_position_embeddings", length))
        self.head = torch.nn.Linear(self.encoder.config.hidden_size, outputs)
        self.device = best_device()
        self.precision = half_precision(self.device)
        self.tokens_a_pass = TOKENS[self.device.type]
        self.to(self.device)

    def forward(self, ids: torch.Tensor, mask: torch.Tensor | None) -> torch.Tensor:
        output = self.encoder(input_ids=ids, attention_mask=mask)
        # Some encoders, such as the distilled ones, have no pooler.
        pooled = getattr(output, "pooler_output", None)
        pooled = output.last_hidden_state[:, 0] if pooled is None else pooled
        return self.head(torch.nn.functional.dropout(pooled, DROPOUT, self.training))

    def autocast(self) -> AbstractContextManager[object]:
        return torch.autocast(self.device.type, self.precision, enabled=self.precision is not None)

    def tokenise(self, texts: Sequence[str]) -> tuple[Array, Array]:
        """(texts, length) of padded ids, and each text's length."""
        # No token is longer than this, so cutting first changes nothing and spares tokenising a hundred pages.
        rows = (
            self.tokenizer(
                [text[: 40 * self.length] for text in texts],
                truncation=True,
                max_length=self.length,
                return_attention_mask=False,
                return_token_type_ids=False,
            )["input_ids"]
            if texts
            else []
        )
        ids = np.full((len(rows), self.length), self.tokenizer.pad_token_id or 0, np.int64)
        for padded, row in zip(ids, rows, strict=True):
            padded[: len(row)] = row
        return ids, np.array([len(row) for row in rows], int)

    def passes(
        self, tokens: tuple[Array, Array], rows: Array
    ) -> Iterator[tuple[Array, torch.Tensor, torch.Tensor | None]]:
        """The rows in groups of similar length, each with its ids and, if any is padded, its mask."""
        ids, lengths = tokens
        rows = rows[np.argsort(-lengths[rows], kind="stable")]
        while len(rows):
            width = lengths[rows[0]]
            group, rows = np.split(rows, [max(self.tokens_a_pass // width, 1)])
            mask = None if lengths[group[-1]] == width else self.tensor(np.arange(width) < lengths[group, None])
            yield group, self.tensor(ids[group, :width]), mask

    def tensor(self, values: Array) -> torch.Tensor:
        return torch.from_numpy(values).to(self.device, non_blocking=True)

    def shrink(self, error: torch.OutOfMemoryError) -> None:
        """After running out of memory: take fewer decisions at a time, which changes no result."""
        if self.tokens_a_pass <= self.length:
            raise EncoderError(
                "The encoder does not fit in memory even one decision at a time. Choose a smaller one."
            ) from error
        self.tokens_a_pass //= 2
        torch.cuda.empty_cache()

    @torch.no_grad()
    def log_odds(self, tokens: tuple[Array, Array]) -> Array:
        """(texts, outputs)."""
        self.eval()
        while True:
            try:
                out = torch.zeros((len(tokens[1]), self.head.out_features), device=self.device)
                with self.autocast():
                    for group, ids, mask in self.passes(tokens, np.arange(len(out))):
                        out[self.tensor(group)] = self(ids, mask).float()
                return out.cpu().numpy()
            except torch.OutOfMemoryError as error:
                self.shrink(error)

    def save(self, folder: Path) -> None:
        self.tokenizer.save_pretrained(folder)
        self.encoder.save_pretrained(folder)
        save_file(self.head.state_dict() | {"length": torch.tensor(self.length)}, folder / HEAD)

    @classmethod
    def load(cls, folder: Path) -> Self:
        head = load_file(folder / HEAD)
        network = cls(str(folder), len(head["bias"]), int(head.pop("length")))
        network.head.load_state_dict(head)
        return network
