"""Our fine-tuning loop beside the stock Trainer, on one encoder, one data set and one optimisation recipe.

    python -m benchmarks.transformer ENCODER DATA.jsonl.gz [--decisions N] [--epochs N] [--systems ...]

The labels are the data's 25 commonest verbetes. ENCODER `random` is BERT base with random weights and a vocabulary
made from the data, for a machine that cannot download. The Trainer needs `accelerate`.
"""

import argparse
import json
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
import transformers

from benchmarks.score import records
from classifier.encoder import recipe as recipes
from classifier.encoder.fitting import FineTuning, above
from classifier.encoder.network import best_device
from classifier.encoder.recipe import Recipe
from classifier.metrics import measures
from ontology.arrays import Array
from tests.encoders import random_encoder

WARM_UP_STEPS = 2
LABELS = 25
TRAINER_BATCH = 32


@dataclass(frozen=True)
class Data:
    texts: Sequence[str]
    truth: Array


@dataclass(frozen=True)
class Trained:
    times: dict[str, float]  # when training "started", was "warm" and "ended"
    log_odds: Callable[[Data], Array]


def now() -> float:
    if torch.cuda.is_available():
        torch.cuda.synchronize()
    return time.perf_counter()


def note_time(times: dict[str, float], step: int, steps: int) -> None:
    """Reading the clock waits for the GPU, so it is done at two steps alone."""
    if step == WARM_UP_STEPS:
        times["warm"] = now()
    if step == steps:
        times["ended"] = now()


def ours(recipe: Recipe, training: Data, compiled: bool) -> Trained:
    tuning = FineTuning(recipe, training.texts, training.truth)
    times = {"started": now()}
    if compiled:
        tuning.compile()
    for step in range(1, tuning.history.steps + 1):
        tuning.step()
        note_time(times, step, tuning.history.steps)
    return Trained(times, lambda data: tuning.network.log_odds(tuning.network.tokenise(data.texts)))


def trainer_arguments(folder: str, recipe: Recipe, decisions: int, fast: bool) -> Any:
    batch = recipe.batch(decisions)
    passes = ceil(batch / TRAINER_BATCH)
    return transformers.TrainingArguments(
        folder,
        per_device_train_batch_size=batch // passes,
        gradient_accumulation_steps=passes,
        per_device_eval_batch_size=TRAINER_BATCH,
        num_train_epochs=recipe.epochs,
        learning_rate=recipe.learning_rate,
        weight_decay=recipe.weight_decay,
        warmup_steps=recipe.warm_up(recipe.epochs * ceil(decisions / batch)),
        bf16=fast,
        use_cpu=not torch.cuda.is_available(),
        save_strategy="no",
        logging_strategy="no",
        report_to=[],
        disable_tqdm=True,
    )


def trainer(recipe: Recipe, training: Data, fast: bool) -> Trained:
    """The paper's way, in fp32 and padded to full length; or in bf16 and padded to each batch's longest."""
    torch.manual_seed(recipe.seed)
    tokenizer = transformers.AutoTokenizer.from_pretrained(recipe.source)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(
        recipe.source, num_labels=training.truth.shape[1], problem_type="multi_label_classification"
    )
    share = (training.truth.sum(0) + 0.5) / (len(training.truth) + 1)
    model.classifier.bias.data = torch.tensor(np.log(share / (1 - share)), dtype=torch.float32)
    padding = False if fast else "max_length"
    times: dict[str, float] = {}

    def dataset(data: Data) -> list[dict[str, Any]]:
        encoded = tokenizer(list(data.texts), truncation=True, max_length=recipe.length, padding=padding)
        rows = zip(encoded["input_ids"], encoded["attention_mask"], data.truth.astype(float).tolist(), strict=True)
        return [{"input_ids": ids, "attention_mask": mask, "labels": labels} for ids, mask, labels in rows]

    class Clock(transformers.TrainerCallback):
        def on_step_end(self, args: Any, state: Any, control: Any, **others: Any) -> None:
            note_time(times, state.global_step, state.max_steps)

    with TemporaryDirectory() as folder:
        arguments = trainer_arguments(folder, recipe, len(training.texts), fast)
        stock = transformers.Trainer(
            model, arguments, train_dataset=dataset(training), processing_class=tokenizer, callbacks=[Clock()]
        )
        stock.remove_callback(transformers.PrinterCallback)
        times["started"] = now()
        stock.train()
    return Trained(times, lambda data: stock.predict(dataset(data)).predictions)


SYSTEMS = {
    "ours": partial(ours, compiled=False),
    "paper": partial(trainer, fast=False),
    "trainer-bf16": partial(trainer, fast=True),
    "ours-compiled": partial(ours, compiled=True),
}


def figures(system: str, recipe: Recipe, training: Data, tested: Data) -> dict[str, Any]:
    trained = SYSTEMS[system](recipe, training)
    started = now()
    log_odds = trained.log_odds(tested)
    predicting_seconds = now() - started
    times = trained.times
    decisions = len(training.texts)
    timed_decisions = recipe.epochs * decisions - WARM_UP_STEPS * recipe.batch(decisions)
    return {
        "system": system,
        "device": torch.cuda.get_device_name() if best_device().type == "cuda" else "CPU",
        "train_per_s": round(timed_decisions / (times["ended"] - times["warm"]), 1),
        "whole_training_s": round(times["ended"] - times["started"], 1),
        "predict_per_s": round(len(log_odds) / predicting_seconds, 1),
        "validation_loss": round(float(np.mean(np.logaddexp(0, log_odds) - log_odds * tested.truth)), 4),
        "validation_f1": round(measures(tested.truth, above(log_odds, 0.25))["f1_micro"], 3),
    }


def shuffled_data(path: Path) -> Data:
    in_order = list(records(path))
    rows = [in_order[number] for number in np.random.default_rng(0).permutation(len(in_order))]
    uses = Counter(label for row in rows for label in row["verbetes"])
    labels = [label for label, _ in uses.most_common(LABELS)]
    truth = np.array([[label in row["verbetes"] for label in labels] for row in rows])
    return Data([row["ementa"] for row in rows], truth)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("encoder")
    parser.add_argument("data", type=Path)
    parser.add_argument("--decisions", type=int, default=17_280)
    parser.add_argument("--epochs", type=int, default=1)
    parser.add_argument(
        "--batch", type=int, help="decisions a step, for a short run that still has batches of a real size"
    )
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=("ours", "paper", "trainer-bf16"))
    asked = parser.parse_args()
    if asked.batch:
        recipes.SMALLEST_BATCH = asked.batch
    data = shuffled_data(asked.data)
    training = Data(data.texts[: asked.decisions], data.truth[: asked.decisions])
    next_fifth = slice(asked.decisions, asked.decisions * 6 // 5)
    tested = Data(data.texts[next_fifth], data.truth[next_fifth])
    with TemporaryDirectory() as folder:
        encoder = random_encoder(Path(folder), data.texts) if asked.encoder == "random" else asked.encoder
        recipe = Recipe(encoder, epochs=asked.epochs)
        for system in asked.systems:
            print(json.dumps(figures(system, recipe, training, tested)), flush=True)


if __name__ == "__main__":
    main()
