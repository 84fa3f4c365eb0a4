"""What the engine does beyond ranking: its learning curve, listening, rejections, order and joining.

python -m benchmarks.engine CORPUS
"""

import json
import random
import sys
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import combinations, pairwise
from pathlib import Path

import numpy as np

from benchmarks.corpus import Corpus, Row, document, report
from classifier.model import Model
from classifier.records import Prediction, Verdicts
from classifier.training import train
from ontology.headers.grammar import flattened, parse

DEMO = Path(__file__).parents[1] / "verbetacao" / "local" / "demo" / "acordaos.jsonl"


def predicted(model: Model, rows: list[Row]) -> list[tuple[Row, Prediction]]:
    predictions = model.predict([document(row) for row in rows])
    return list(zip(rows, predictions, strict=True))


def ranking(prediction: Prediction) -> list[int]:
    return [label for label, _ in prediction.ranked]


def f1_at_5(model: Model, corpus: Corpus) -> float:
    scores = []
    for row, prediction in predicted(model, corpus.test):
        top = set(ranking(prediction)[:5])
        truth = set(corpus.header(row))
        scores.append(2 * len(top & truth) / (len(top) + len(truth)))
    return float(np.mean(scores))


def learning_curve(corpus: Corpus, shuffled: list[Row]) -> None:
    """The whole vocabulary is imported beforehand."""
    for size in (0, 50, 500, 5000):
        model = train(corpus.examples(shuffled[:size]), corpus.labels, listed=corpus.labels)
        report("learning curve", decisions=size, f1_at_5=f1_at_5(model, corpus))


def rejections(corpus: Corpus, shuffled: list[Row]) -> None:
    """A model of 2,000 decisions proposes headers for 3,000 more, and its wrong verbetes count as rejected."""
    examples = corpus.examples(shuffled[:5000])
    earlier = examples[:2000]
    later = examples[2000:]
    proposals = train(earlier, corpus.labels).predict([example.document for example in later])
    reviewed = [
        replace(example, rejected=[label for label, _ in proposal.header])
        for example, proposal in zip(later, proposals, strict=True)
    ]
    without = f1_at_5(train(examples, corpus.labels), corpus)
    using = f1_at_5(train(earlier + reviewed, corpus.labels), corpus)
    report("rejections", without=without, using=using)


def listening(model: Model, corpus: Corpus) -> None:
    """An editor judges the first three suggestions, or adds one right verbete. How many of the next three are right?"""
    right: Counter[str] = Counter()
    chance = random.Random(0)
    rows = corpus.test[:2000]
    for row, first in predicted(model, rows):
        truth = set(corpus.header(row))
        judged = set(ranking(first)[:3])
        editors = {
            "judged": Verdicts(accepted=judged & truth, rejected=judged - truth),
            "added": Verdicts(accepted={chance.choice(sorted(truth))}),
        }
        for name, verdicts in editors.items():
            before = [label for label in ranking(first) if label not in {*verdicts.accepted, *verdicts.rejected}]
            after = ranking(model.predict_after_verdicts(document(row), verdicts))
            right[f"{name}_before"] += len(truth.intersection(before[:3]))
            right[f"{name}_after"] += len(truth.intersection(after[:3]))
    report("listening", **{name: count / 3 / len(rows) for name, count in right.items()})


def pairs_in_order(labels: list[int], truth: list[int]) -> int:
    places = [truth.index(label) for label in labels if label in truth]
    return sum(one < other for one, other in combinations(places, 2))


def joins(header: Iterable[tuple[int, bool]], among: set[int]) -> set[tuple[int, int]]:
    """Each qualifier, after the label that it qualifies."""
    return {(head, label) for (head, _), (label, joined) in pairwise(header) if joined and {head, label} <= among}


def arrangement(model: Model, corpus: Corpus) -> Counter[str]:
    """Among the right verbetes of each proposed header: pairs in the true order, and qualifiers rightly joined."""
    counts = Counter[str]()
    for row, prediction in predicted(model, corpus.test):
        truth = corpus.header(row)
        proposed = [label for label, _ in prediction.header]
        right = set(proposed).intersection(truth)
        ours = joins(prediction.header, right)
        theirs = joins(zip(truth, row.get("qualifies", ()), strict=False), right)
        counts.update(
            ordered=pairs_in_order(proposed, truth),
            by_probability=pairs_in_order(ranking(prediction)[: len(proposed)], truth),
            pairs=len(right) * (len(right) - 1) // 2,
            proposed=len(proposed),
            true=len(truth),
            joined=len(ours),
            truly_joined=len(theirs),
            rightly_joined=len(ours & theirs),
        )
    return counts


def joining() -> None:
    """The corpora are flat lists, so this is five-fold cross-validation on the fictional demo."""
    rows = []
    for row in map(json.loads, DEMO.read_text().splitlines()):
        if entries := flattened(parse(row["verbetacao"])):
            labels, qualifies = zip(*entries, strict=True)
            rows.append(row | {"verbetes": labels, "qualifies": qualifies})
    counts = Counter[str]()
    for fold in range(5):
        corpus = Corpus.of([row for number, row in enumerate(rows) if number % 5 != fold], rows[fold::5])
        counts += arrangement(train(corpus.examples(corpus.train), corpus.labels), corpus)
    precision = counts["rightly_joined"] / counts["joined"]
    recall = counts["rightly_joined"] / counts["truly_joined"]
    report("joining (demo)", precision=precision, recall=recall, joins=counts["truly_joined"])


def main(folder: Path) -> None:
    corpus = Corpus.read(folder)
    shuffled = random.Random(0).sample(corpus.train, len(corpus.train))
    model = train(corpus.examples(corpus.train), corpus.labels)
    listening(model, corpus)
    counts = arrangement(model, corpus)
    report("order", **{name: counts[name] / counts["pairs"] for name in ("ordered", "by_probability")})
    report("length", **{name: counts[name] / len(corpus.test) for name in ("proposed", "true")})
    learning_curve(corpus, shuffled)
    rejections(corpus, shuffled)
    joining()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
