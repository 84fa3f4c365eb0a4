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
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
import transformers

from benchmarks.score import records
from classifier.encoder import recipe as recipes
from classifier.encoder.fitting import FineTuning, above
from classifier.encoder.network import Array, best_device
from classifier.encoder.recipe import Recipe
from classifier.metrics import measures
from tests.encoders import random_encoder

SYSTEMS = ("ours", "paper", "trainer-bf16", "ours-compiled")
WARM_UP_STEPS = 2
Predict = Callable[[], Array]


def now() -> float:
    if torch.cuda.is_available():
        torch.cuda.synchronize()
    return time.perf_counter()


def ours(
    recipe: Recipe, texts: Sequence[str], truth: Array, tested: Sequence[str], compiled: bool
) -> tuple[list[float], Predict]:
    tuning = FineTuning(recipe, texts, truth)
    ends = [now()]
    if compiled:
        tuning.compile()
    for step in range(1, tuning.history.steps + 1):
        tuning.step()
        ends.append(now() if step in (WARM_UP_STEPS, tuning.history.steps) else 0)
    return ends, lambda: tuning.network.log_odds(tuning.network.tokenise(tested))


def trainer(
    recipe: Recipe, texts: Sequence[str], truth: Array, tested: Sequence[str], fast: bool
) -> tuple[list[float], Predict]:
    """The paper's way, in fp32 and padded to full length; or in bf16 and padded to each batch's longest."""
    torch.manual_seed(recipe.seed)
    tokenizer = transformers.AutoTokenizer.from_pretrained(recipe.source)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(
        recipe.source, num_labels=truth.shape[1], problem_type="multi_label_classification"
    )
    share = (truth.sum(0) + 0.5) / (len(truth) + 1)
    model.classifier.bias.data = torch.tensor(np.log(share / (1 - share)), dtype=torch.float32)

    def dataset(some: Sequence[str], labels: Array) -> list[dict[str, Any]]:
        rows = tokenizer(list(some), truncation=True, max_length=recipe.length, padding=False if fast else "max_length")
        return [
            {"input_ids": ids, "attention_mask": mask, "labels": row}
            for ids, mask, row in zip(
                rows["input_ids"], rows["attention_mask"], labels.astype(float).tolist(), strict=True
            )
        ]

    batch = recipe.batch(len(texts))
    ends = []
    steps = recipe.epochs * -(-len(texts) // batch)
    passes = -(-batch // 32)

    class Clock(transformers.TrainerCallback):
        def on_step_end(self, args: Any, state: Any, control: Any, **others: Any) -> None:
            ends.append(now() if state.global_step in (WARM_UP_STEPS, state.max_steps) else 0)

    with TemporaryDirectory() as folder:
        arguments = transformers.TrainingArguments(
            folder, per_device_train_batch_size=batch // passes, gradient_accumulation_steps=passes, per_device_eval_batch_size=32,
            num_train_epochs=recipe.epochs, learning_rate=recipe.learning_rate, weight_decay=recipe.weight_decay, warmup_steps=recipe.warm_up(steps),
            bf16=fast, use_cpu=not torch.cuda.is_available(), save_strategy="no", logging_strategy="no", report_to=[], disable_tqdm=True,
        )  # fmt: skip
        stock = transformers.Trainer(
            model, arguments, train_dataset=dataset(texts, truth), processing_class=tokenizer, callbacks=[Clock()]
        )
        stock.remove_callback(transformers.PrinterCallback)
        ends.append(now())
        stock.train()
    return ends, lambda: stock.predict(dataset(tested, np.zeros((len(tested), truth.shape[1])))).predictions


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("encoder")
    parser.add_argument("data", type=Path)
    parser.add_argument("--decisions", type=int, default=17_280)
    parser.add_argument("--epochs", type=int, default=1)
    parser.add_argument(
        "--batch", type=int, help="decisions a step, for a short run that still has batches of a real size"
    )
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=SYSTEMS[:3])
    asked = parser.parse_args()
    if asked.batch:
        recipes.SMALLEST_BATCH = asked.batch
    rows = list(records(asked.data))
    rows = [rows[each] for each in np.random.default_rng(0).permutation(len(rows))]
    labels = [label for label, _ in Counter(label for row in rows for label in row["verbetes"]).most_common(25)]
    texts = [row["ementa"] for row in rows]
    truth = np.array([[label in row["verbetes"] for label in labels] for row in rows])
    taught = slice(asked.decisions)
    tested = slice(asked.decisions, asked.decisions * 6 // 5)
    with TemporaryDirectory() as folder:
        recipe = Recipe(
            random_encoder(Path(folder), texts) if asked.encoder == "random" else asked.encoder, epochs=asked.epochs
        )
        for system in asked.systems:
            fit = ours if system.startswith("ours") else trainer
            ends, predict = fit(recipe, texts[taught], truth[taught], texts[tested], "-" in system)
            started = now()
            log_odds = predict()
            ended = now()
            timed = asked.epochs * asked.decisions - WARM_UP_STEPS * recipe.batch(asked.decisions)
            figures = {
                "system": system,
                "device": torch.cuda.get_device_name() if best_device().type == "cuda" else "CPU",
                "train_per_s": round(timed / (ends[-1] - ends[WARM_UP_STEPS]), 1),
                "whole_training_s": round(ends[-1] - ends[0], 1),
                "predict_per_s": round(len(log_odds) / (ended - started), 1),
                "validation_loss": round(float(np.mean(np.logaddexp(0, log_odds) - log_odds * truth[tested])), 4),
                "validation_f1": round(measures(truth[tested], above(log_odds, 0.25))["f1_micro"], 3),
            }
            print(json.dumps(figures), flush=True)


if __name__ == "__main__":
    main()
