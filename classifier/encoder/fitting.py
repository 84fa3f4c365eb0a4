"""Fine-tune an encoder as Serras and Finger (2021) do, resumably."""

import json
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from math import ceil
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from classifier.encoder.checkpoint import Checkpoint, Weights
from classifier.encoder.network import Network, Tokenised
from classifier.encoder.recipe import EncoderError, Recipe
from classifier.metrics import measures
from ontology.arrays import Array

CHECKPOINT_SECONDS = 120
REPORT_SECONDS = 1
COMPILE_FROM_SECONDS = 900  # of training still to do; compiling takes about a minute
STEPS_TO_TIME = 20  # before the estimate of the time left is trusted
MAX_GRADIENT_NORM = 1.0
SEED_STRIDE = 1_000_003  # more than any run has steps, so that no two seeds share a step's dropout


class DivergedError(EncoderError):
    pass


def above(log_odds: Array, threshold: float) -> Array:
    """Where the probability is over the threshold."""
    return log_odds > np.log(threshold / (1 - threshold))


@dataclass
class History:
    steps: int
    device: str
    thresholds: Sequence[float]
    step: int = 0
    losses: list[tuple[int, float]] = field(default_factory=list)  # a step, and the mean loss since the one before
    validation: list[list[float]] = field(default_factory=list)  # micro-F1 for each epoch and threshold
    validation_losses: list[float] = field(default_factory=list)
    decisions_a_second: float = 0
    seconds_in_all: float = 0  # at that rate

    def best_epoch(self, threshold: int | None) -> int:
        """By micro-F1 at the recipe's nth threshold or, for None, by loss."""
        if threshold is None:
            return int(np.argmin(self.validation_losses))
        return int(np.argmax([scores[threshold] for scores in self.validation]))

    def best_epochs(self) -> set[int]:
        """For each threshold or, if there is none, by loss."""
        if not self.thresholds:
            return {self.best_epoch(None)}
        return {self.best_epoch(threshold) for threshold in range(len(self.thresholds))}


def _optimiser(network: Network, recipe: Recipe) -> torch.optim.AdamW:
    """Matrices decay; biases and the layer norms' weights do not."""
    matrices = [parameter for parameter in network.parameters() if parameter.ndim > 1]
    vectors = [parameter for parameter in network.parameters() if parameter.ndim <= 1]
    groups = [{"params": matrices, "weight_decay": recipe.weight_decay}, {"params": vectors, "weight_decay": 0.0}]
    return torch.optim.AdamW(groups, recipe.learning_rate, fused=True)


class FineTuning:
    """Each step is one of the paper's accumulated batches, however many passes the hardware takes it in."""

    def __init__(self, recipe: Recipe, texts: Sequence[str], truth: Array, checkpoint: Path | None = None) -> None:
        torch.manual_seed(recipe.seed)
        network = Network(recipe.source, truth.shape[1], recipe.length)
        network.start_at_frequencies(truth)
        self.network = network
        self.forward: Callable[..., torch.Tensor] = network
        self.recipe = recipe
        self.truth = truth
        self.checkpoint = checkpoint
        self.tokens = network.tokenise(texts)
        self.batch = recipe.batch(len(texts))
        self.steps_an_epoch = ceil(len(texts) / self.batch)
        self.history = History(recipe.epochs * self.steps_an_epoch, network.device_name, recipe.thresholds)
        self.best: dict[int, Weights] = {}  # by epoch
        # On a CPU, filling a dense gradient for the whole vocabulary in every pass takes a tenth of the time.
        self.embeddings = network.encoder.get_input_embeddings()
        self.embeddings.sparse = network.device.type == "cpu"
        self.optimiser = _optimiser(network, recipe)
        self.scaler = torch.amp.GradScaler(enabled=network.precision == torch.float16)
        self.identity = json.dumps([asdict(recipe), int(self.tokens.ids.sum()), truth.shape, int(truth.sum())])

    def run(
        self, texts: Sequence[str], truth: Array, report: Callable[[History], None] = lambda history: None
    ) -> History:
        """Train, validating on these texts after each epoch. `report` may raise, to stop."""
        self._resume()
        history = self.history
        validation = self.network.tokenise(texts)
        first_step = history.step
        started_at = time.monotonic()
        saved_at = started_at
        reported_at = started_at
        losses = []
        while history.step < history.steps:
            losses.append(self.step())
            ends_epoch = history.step % self.steps_an_epoch == 0
            if ends_epoch:
                self._validate(validation, truth)
            if ends_epoch or time.monotonic() - reported_at > REPORT_SECONDS:
                # Reading the loss waits for the GPU, so it is not done at every step.
                self._record_loss(losses)
                losses = []
                self._record_speed(history.step - first_step, time.monotonic() - started_at)
                if time.monotonic() - saved_at > CHECKPOINT_SECONDS:
                    self._save()
                    saved_at = time.monotonic()
                reported_at = time.monotonic()
                self._compile_if_it_pays(history.step - first_step)
                report(history)
        return history

    def step(self) -> torch.Tensor:
        """Learn from the next batch, and return its loss."""
        history = self.history
        network = self.network
        epoch, place = divmod(history.step, self.steps_an_epoch)
        order = np.random.default_rng([self.recipe.seed, epoch]).permutation(len(self.truth))
        rows = order[place * self.batch : (place + 1) * self.batch]
        for group in self.optimiser.param_groups:
            group["lr"] = self._learning_rate()
        # Dropout depends on the step alone, so a resumed run goes as an unbroken one would.
        torch.manual_seed(self.recipe.seed * SEED_STRIDE + history.step)
        network.train()
        loss = network.shrinking_to_fit(lambda: self._accumulate_gradients(rows))
        if self.embeddings.sparse:
            self.embeddings.weight.grad = self.embeddings.weight.grad.to_dense()
        self.scaler.unscale_(self.optimiser)
        torch.nn.utils.clip_grad_norm_(network.parameters(), MAX_GRADIENT_NORM)
        self.scaler.step(self.optimiser)
        self.scaler.update()
        history.step += 1
        return loss

    def compile(self) -> None:
        # Compiling needs a C compiler; without one, torch carries on uncompiled.
        torch._dynamo.config.suppress_errors = True
        self.forward = torch.compile(self.network, dynamic=True)

    def best_network(self, threshold: int | None = None) -> Network:
        """The network as it was at its best on validation: for the recipe's nth threshold or, for None, by loss."""
        self.network.load_state_dict(self.best[self.history.best_epoch(threshold)])
        return self.network

    def _learning_rate(self) -> float:
        """It rises through the warm-up, and then falls to nothing."""
        history = self.history
        warm_up = self.recipe.warm_up(history.steps)
        rising = (history.step + 1) / warm_up
        falling = (history.steps - history.step) / max(history.steps - warm_up, 1)
        return self.recipe.learning_rate * min(rising, falling, 1)

    def _accumulate_gradients(self, rows: Array) -> torch.Tensor:
        network = self.network
        total = torch.zeros((), device=network.device)
        self.optimiser.zero_grad()
        for group in network.passes(self.tokens, rows):
            with network.autocast():
                log_odds = self.forward(group.ids, group.mask)
            truth = network.tensor(self.truth[group.rows]).float()
            loss = binary_cross_entropy_with_logits(log_odds.float(), truth) * len(group.rows) / len(rows)
            self.scaler.scale(loss).backward()
            total += loss.detach()
        return total

    def _record_loss(self, losses: list[torch.Tensor]) -> None:
        loss = round(torch.stack(losses).mean().item(), 5)
        self.history.losses.append((self.history.step, loss))
        if not np.isfinite(loss):
            rate = self.recipe.learning_rate
            raise DivergedError(f"Training diverged at the learning rate {rate}. Choose a lower one.")

    def _record_speed(self, steps: int, seconds: float) -> None:
        history = self.history
        history.decisions_a_second = steps * self.batch / seconds
        history.seconds_in_all = history.steps * self.batch / history.decisions_a_second

    def _compile_if_it_pays(self, steps_timed: int) -> None:
        seconds_left = self.history.seconds_in_all * (1 - self.history.step / self.history.steps)
        can_compile = self.network.device.type == "cuda" and self.forward is self.network
        if can_compile and steps_timed >= STEPS_TO_TIME and seconds_left > COMPILE_FROM_SECONDS:
            self.compile()

    def _validate(self, tokens: Tokenised, truth: Array) -> None:
        """Score the epoch that has just ended, and keep the weights of the best ones."""
        history = self.history
        epoch = len(history.validation)
        log_odds = self.network.log_odds(tokens)
        scores = [measures(truth, above(log_odds, threshold))["f1_micro"] for threshold in self.recipe.thresholds]
        history.validation.append(scores)
        history.validation_losses.append(float(np.mean(np.logaddexp(0, log_odds) - log_odds * truth)))
        best_epochs = history.best_epochs()
        self.best = {earlier: weights for earlier, weights in self.best.items() if earlier in best_epochs}
        if epoch in best_epochs:
            self.best[epoch] = {name: value.to("cpu", copy=True) for name, value in self.network.state_dict().items()}

    def _save(self) -> None:
        if self.checkpoint:
            optimiser = self.optimiser.state_dict()["state"]
            state = Checkpoint(self.identity, asdict(self.history), self.network.state_dict(), self.best, optimiser)
            state.save(self.checkpoint)

    def _resume(self) -> None:
        saved = Checkpoint.load(self.checkpoint, self.identity) if self.checkpoint else None
        if saved:
            self.network.load_state_dict(saved.last)
            self.best = saved.best
            self.optimiser.load_state_dict(self.optimiser.state_dict() | {"state": saved.optimiser})
            self.history = replace(History(**saved.history), device=self.history.device)
