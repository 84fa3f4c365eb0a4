"""A fine-tuning under way, in one safetensors file whose tensors are named `part/name`."""

import json
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, TypeAlias

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file

Weights: TypeAlias = dict[str, torch.Tensor]


@dataclass(frozen=True)
class Checkpoint:
    identity: str  # of the recipe and the data
    history: dict[str, Any]
    last: Weights
    best: dict[int, Weights]  # by epoch
    optimiser: dict[int, Weights]  # by parameter

    def save(self, path: Path) -> None:
        """It replaces the one before only once it is whole."""
        parts = {"last": self.last}
        parts |= {f"best{epoch}": weights for epoch, weights in self.best.items()}
        parts |= {f"optimiser{number}": state for number, state in self.optimiser.items()}
        tensors = {
            f"{part}/{name}": value.detach().cpu().contiguous()
            for part, values in parts.items()
            for name, value in values.items()
        }
        draft = path.with_suffix(".new")
        draft.parent.mkdir(parents=True, exist_ok=True)
        save_file(tensors, draft, {"identity": self.identity, "history": json.dumps(self.history)})
        draft.replace(path)

    @classmethod
    def load(cls, path: Path, identity: str) -> Self | None:
        """None if there is none, or if it is another run's, or the data has changed."""
        if not path.exists():
            return None
        with safe_open(path, "pt") as file:
            notes = file.metadata()
        if notes["identity"] != identity:
            return None
        parts: dict[str, Weights] = defaultdict(dict)
        for key, value in load_file(path).items():
            part, name = key.split("/")
            parts[part][name] = value

        def numbered(prefix: str) -> dict[int, Weights]:
            return {int(part.removeprefix(prefix)): parts[part] for part in parts if part.startswith(prefix)}

        return cls(identity, json.loads(notes["history"]), parts["last"], numbered("best"), numbered("optimiser"))
