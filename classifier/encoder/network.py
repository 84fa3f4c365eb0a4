"""An encoder with one linear layer on its pooled output, and the fastest safe way to run it on this hardware."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple, Self, TypeVar

import numpy as np
import torch
import transformers
from safetensors.torch import load_file, save_file

from classifier.encoder.recipe import EncoderError
from ontology.arrays import Array

HEAD = "head.safetensors"
DROPOUT = 0.1
# Tokens in one forward pass. A GPU wants as many as fit; a CPU is fastest while they stay in its cache.
TOKENS = {"cuda": 48_000, "cpu": 2_200}
LONGEST_TOKEN = 40  # characters
T = TypeVar("T")

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


class Tokenised(NamedTuple):
    ids: Array  # (texts, the network's length), padded
    lengths: Array  # (texts,)


class Pass(NamedTuple):
    """Texts that go through the network together."""

    rows: Array
    ids: torch.Tensor
    mask: torch.Tensor | None  # only if any of them is padded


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
        if pooled is None:
            pooled = output.last_hidden_state[:, 0]
        return self.head(torch.nn.functional.dropout(pooled, DROPOUT, self.training))

    def autocast(self) -> AbstractContextManager[object]:
        return torch.autocast(self.device.type, self.precision, enabled=self.precision is not None)

    @property
    def device_name(self) -> str:
        return torch.cuda.get_device_name() if self.device.type == "cuda" else "CPU"

    @torch.no_grad()
    def start_at_frequencies(self, truth: Array) -> None:
        """Starting at each label's frequency spares a short run the steps that it would spend learning it."""
        share = (truth.sum(0) + 0.5) / (len(truth) + 1)
        self.head.bias.copy_(torch.from_numpy(np.log(share / (1 - share))))

    def tokenise(self, texts: Sequence[str]) -> Tokenised:
        rows = self._token_ids(texts) if texts else []
        ids = np.full((len(rows), self.length), self.tokenizer.pad_token_id or 0, np.int64)
        for padded, row in zip(ids, rows, strict=True):
            padded[: len(row)] = row
        return Tokenised(ids, np.array([len(row) for row in rows], int))

    def _token_ids(self, texts: Sequence[str]) -> list[list[int]]:
        # Cutting first changes nothing, and spares tokenising a hundred pages.
        openings = [text[: LONGEST_TOKEN * self.length] for text in texts]
        encoded = self.tokenizer(
            openings, truncation=True, max_length=self.length, return_attention_mask=False, return_token_type_ids=False
        )
        return encoded["input_ids"]

    def passes(self, tokens: Tokenised, rows: Array) -> Iterator[Pass]:
        """The rows in groups of similar length, longest first."""
        lengths = tokens.lengths
        rows = rows[np.argsort(-lengths[rows], kind="stable")]
        while len(rows):
            width = lengths[rows[0]]
            group, rows = np.split(rows, [max(self.tokens_a_pass // width, 1)])
            is_padded = lengths[group[-1]] < width
            mask = self.tensor(np.arange(width) < lengths[group, None]) if is_padded else None
            yield Pass(group, self.tensor(tokens.ids[group, :width]), mask)

    def tensor(self, values: Array) -> torch.Tensor:
        return torch.from_numpy(values).to(self.device, non_blocking=True)

    def shrinking_to_fit(self, work: Callable[[], T]) -> T:
        """After running out of memory, do the work again with fewer decisions at a time, which changes no result."""
        while True:
            try:
                return work()
            except torch.OutOfMemoryError as error:
                if self.tokens_a_pass <= self.length:
                    raise EncoderError(
                        "The encoder does not fit in memory even one decision at a time. Choose a smaller one."
                    ) from error
                self.tokens_a_pass //= 2
                torch.cuda.empty_cache()

    @torch.no_grad()
    def log_odds(self, tokens: Tokenised) -> Array:
        """(texts, outputs)."""
        self.eval()
        return self.shrinking_to_fit(lambda: self._log_odds(tokens))

    def _log_odds(self, tokens: Tokenised) -> Array:
        out = torch.zeros((len(tokens.lengths), self.head.out_features), device=self.device)
        with self.autocast():
            for group in self.passes(tokens, np.arange(len(out))):
                out[self.tensor(group.rows)] = self(group.ids, group.mask).float()
        return out.cpu().numpy()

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
