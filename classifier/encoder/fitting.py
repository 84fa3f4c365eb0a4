"""Fine-tune an encoder as Serras and Finger (2021) do, resumably."""

import json
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from classifier.encoder.network import Array, Network
from classifier.encoder.recipe import EncoderError, Recipe
from classifier.metrics import measures

CHECKPOINT_SECONDS = 120
REPORT_SECONDS = 1
COMPILE_FROM_SECONDS = 900  # of training still to do; compiling takes about a minute
MAX_GRADIENT_NORM = 1.0
Weights = dict[str, torch.Tensor]


@dataclass
class History:
    steps: int
    device: str
    thresholds: Sequence[float]
    step: int = 0
    losses: list[tuple[int, float]] = field(default_factory=list)
    validation: list[list[float]] = field(default_factory=list)  # micro-F1 for each epoch and threshold
    validation_losses: list[float] = field(default_factory=list)
    decisions_a_second: float = 0
    seconds_in_all: float = 0  # at that rate

    def best_epoch(self, threshold: int | None) -> int:
        """By micro-F1 at the recipe's nth threshold or, for None, by loss."""
        return int(
            np.argmin(self.validation_losses)
            if threshold is None
            else np.argmax([row[threshold] for row in self.validation])
        )


class FineTuning:
    """Each step is one of the paper's accumulated batches, however many passes the hardware takes it in."""

    def __init__(self, recipe: Recipe, texts: Sequence[str], truth: Array, checkpoint: Path | None = None) -> None:
        torch.manual_seed(recipe.seed)
        self.recipe = recipe
        self.truth = truth
        self.checkpoint = checkpoint
        self.network = network = Network(recipe.source, truth.shape[1], recipe.length)
        self.forward: Callable[..., torch.Tensor] = network
        self.tokens = network.tokenise(texts)
        self.batch = recipe.batch(len(texts))
        self.steps_an_epoch = ceil(len(texts) / self.batch)
        name = torch.cuda.get_device_name() if network.device.type == "cuda" else "CPU"
        self.history = History(recipe.epochs * self.steps_an_epoch, name, recipe.thresholds)
        self.best: dict[int, Weights] = {}  # by epoch
        with torch.no_grad():
            # Starting at each label's frequency spares a short run the steps that it would spend learning it.
            share = (truth.sum(0) + 0.5) / (len(truth) + 1)
            network.head.bias.copy_(torch.from_numpy(np.log(share / (1 - share))))
        # On a CPU, filling a dense gradient for the whole vocabulary in every pass takes a tenth of the time.
        self.embeddings = network.encoder.get_input_embeddings()
        self.embeddings.sparse = network.device.type == "cpu"
        decayed, plain = (
            [each for each in network.parameters() if (each.ndim > 1) == matrix] for matrix in (True, False)
        )
        groups = [{"params": decayed, "weight_decay": recipe.weight_decay}, {"params": plain, "weight_decay": 0.0}]
        self.optimiser = torch.optim.AdamW(groups, recipe.learning_rate, fused=True)
        self.scaler = torch.amp.GradScaler(enabled=network.precision == torch.float16)
        self.identity = json.dumps([asdict(recipe), int(self.tokens[0].sum()), truth.shape, int(truth.sum())])

    def run(
        self, texts: Sequence[str], truth: Array, report: Callable[[History], None] = lambda history: None
    ) -> History:
        """Train, validating on these texts after each epoch. `report` may raise, to stop."""
        self._resume()
        history = self.history
        validation = self.network.tokenise(texts)
        saved_at = reported_at = started_at = time.monotonic()
        losses = []
        first = history.step
        while history.step < history.steps:
            losses.append(self.step())
            ends_epoch = history.step % self.steps_an_epoch == 0
            if ends_epoch:
                self._validate(validation, truth)
            if ends_epoch or time.monotonic() - reported_at > REPORT_SECONDS:
                # Reading the loss waits for the GPU, so it is not done at every step.
                history.losses.append((history.step, round(torch.stack(losses).mean().item(), 5)))
                history.decisions_a_second = (history.step - first) * self.batch / (time.monotonic() - started_at)
                history.seconds_in_all = history.steps * self.batch / history.decisions_a_second
                if not np.isfinite(history.losses[-1][1]):
                    raise DivergedError(
                        f"Training diverged at the learning rate {self.recipe.learning_rate}. Choose a lower one."
                    )
                if time.monotonic() - saved_at > CHECKPOINT_SECONDS:
                    self._save()
                    saved_at = time.monotonic()
                losses = []
                reported_at = time.monotonic()
                self._compile_if_it_pays(history.step - first)
                report(history)
        return history

    def step(self) -> torch.Tensor:
        history = self.history
        network = self.network
        epoch, place = divmod(history.step, self.steps_an_epoch)
        order = np.random.default_rng([self.recipe.seed, epoch]).permutation(len(self.truth))
        rows = order[place * self.batch : (place + 1) * self.batch]
        warm_up = self.recipe.warm_up(history.steps)
        for group in self.optimiser.param_groups:
            share = min(
                (history.step + 1) / warm_up, (history.steps - history.step) / max(history.steps - warm_up, 1), 1
            )
            group["lr"] = self.recipe.learning_rate * share
        # Dropout depends on the step alone, so a resumed run goes as an unbroken one would.
        torch.manual_seed(self.recipe.seed * 1_000_003 + history.step)
        network.train()
        while True:
            try:
                loss = self._gradients(rows)
                break
            except torch.OutOfMemoryError as error:
                network.shrink(error)
        if self.embeddings.sparse:
            self.embeddings.weight.grad = self.embeddings.weight.grad.to_dense()
        self.scaler.unscale_(self.optimiser)
        torch.nn.utils.clip_grad_norm_(network.parameters(), MAX_GRADIENT_NORM)
        self.scaler.step(self.optimiser)
        self.scaler.update()
        history.step += 1
        return loss

    def _gradients(self, rows: Array) -> torch.Tensor:
        network = self.network
        total = torch.zeros((), device=self.network.device)
        self.optimiser.zero_grad()
        for group, ids, mask in network.passes(self.tokens, rows):
            with network.autocast():
                log_odds = self.forward(ids, mask)
            mean = torch.nn.functional.binary_cross_entropy_with_logits(
                log_odds.float(), network.tensor(self.truth[group]).float()
            )
            loss = mean * len(group) / len(rows)
            self.scaler.scale(loss).backward()
            total += loss.detach()
        return total

    def _compile_if_it_pays(self, steps_timed: int) -> None:
        left = self.history.seconds_in_all * (1 - self.history.step / self.history.steps)
        if (
            self.network.device.type == "cuda"
            and self.forward is self.network
            and steps_timed >= 20
            and left > COMPILE_FROM_SECONDS
        ):
            self.compile()

    def compile(self) -> None:
        # Compiling needs a C compiler; without one, torch carries on uncompiled.
        torch._dynamo.config.suppress_errors = True
        self.forward = torch.compile(self.network, dynamic=True)

    def _validate(self, tokens: tuple[Array, Array], truth: Array) -> None:
        history = self.history
        log_odds = self.network.log_odds(tokens)
        history.validation.append(
            [measures(truth, above(log_odds, each))["f1_micro"] for each in self.recipe.thresholds]
        )
        history.validation_losses.append(float(np.mean(np.logaddexp(0, log_odds) - log_odds * truth)))
        wanted = {history.best_epoch(each) for each in range(len(self.recipe.thresholds)) or [None]}
        self.best = {epoch: weights for epoch, weights in self.best.items() if epoch in wanted}
        if (epoch := len(history.validation) - 1) in wanted:
            self.best[epoch] = {name: value.to("cpu", copy=True) for name, value in self.network.state_dict().items()}

    def best_network(self, threshold: int | None = None) -> Network:
        """The network as it was at its best on validation: for the recipe's nth threshold or, if it has none, by loss."""
        self.network.load_state_dict(self.best[self.history.best_epoch(threshold)])
        return self.network

    def _save(self) -> None:
        """The last weights, the optimiser and the best weights, in one file that replaces the one before."""
        if not self.checkpoint:
            return
        parts: dict[str, Any] = {"last": self.network.state_dict()} | {
            f"best{epoch}": each for epoch, each in self.best.items()
        }
        parts |= {f"optimiser{number}": state for number, state in self.optimiser.state_dict()["state"].items()}
        tensors = {
            f"{part}/{name}": value.detach().cpu().contiguous()
            for part, values in parts.items()
            for name, value in values.items()
        }
        draft = self.checkpoint.with_suffix(".new")
        draft.parent.mkdir(parents=True, exist_ok=True)
        save_file(tensors, draft, {"identity": self.identity, "history": json.dumps(asdict(self.history))})
        draft.replace(self.checkpoint)

    def _resume(self) -> None:
        if not self.checkpoint or not self.checkpoint.exists():
            return
        with safe_open(self.checkpoint, "pt") as file:
            notes = file.metadata()
        if notes["identity"] != self.identity:
            return  # another run's, or the data has changed
        parts: dict[str, Weights] = {}
        for key, value in load_file(self.checkpoint).items():
            part, name = key.split("/")
            parts.setdefault(part, {})[name] = value
        self.network.load_state_dict(parts["last"])
        self.best = {int(part.removeprefix("best")): each for part, each in parts.items() if part.startswith("best")}
        state = {
            int(part.removeprefix("optimiser")): each for part, each in parts.items() if part.startswith("optimiser")
        }
        self.optimiser.load_state_dict(self.optimiser.state_dict() | {"state": state})
        self.history = History(**json.loads(notes["history"]) | {"device": self.history.device})


class DivergedError(EncoderError):
    pass


def above(log_odds: Array, threshold: float) -> Array:
    return log_odds > np.log(threshold / (1 - threshold))
