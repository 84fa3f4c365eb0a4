"""What the engine does beyond ranking: its learning curve, listening, rejections, order and joining.

python -m benchmarks.engine CORPUS
"""

import json
import random
import sys
from collections import Counter
from dataclasses import replace
from itertools import combinations, pairwise
from pathlib import Path

import numpy as np

from benchmarks.corpus import Corpus, Row, document, report
from classifier.model import Model
from classifier.records import Verdicts
from classifier.training import train
from ontology.headers.grammar import flattened, parse

DEMO = Path(__file__).parents[1] / "verbetacao" / "local" / "demo" / "acordaos.jsonl"


def f1_at_5(model: Model, corpus: Corpus) -> float:
    predictions = model.predict([document(row) for row in corpus.test])
    pairs = [
        ({label for label, _ in each.ranked[:5]}, set(corpus.header(row)))
        for each, row in zip(predictions, corpus.test, strict=True)
    ]
    return float(np.mean([2 * len(top & truth) / (len(top) + len(truth)) for top, truth in pairs]))


def learning_curve(corpus: Corpus, shuffled: list[Row]) -> None:
    """The whole vocabulary is imported beforehand."""
    for size in (0, 50, 500, 5000):
        report(
            "learning curve",
            decisions=size,
            f1_at_5=f1_at_5(train(corpus.examples(shuffled[:size]), corpus.labels, corpus.labels), corpus),
        )


def rejections(corpus: Corpus, shuffled: list[Row]) -> None:
    """A model of 2,000 decisions proposes headers for 3,000 more, and its wrong verbetes count as rejected."""
    examples = corpus.examples(shuffled[:5000])
    proposals = train(examples[:2000], corpus.labels).predict([each.document for each in examples[2000:]])
    reviewed = [
        replace(each, rejected=[label for label, _ in proposal.header])
        for each, proposal in zip(examples[2000:], proposals, strict=True)
    ]
    without, using = (f1_at_5(train(each, corpus.labels), corpus) for each in (examples, examples[:2000] + reviewed))
    report("rejections", without=without, using=using)


def listening(model: Model, corpus: Corpus) -> None:
    """An editor judges the first three suggestions, or adds one right verbete. How many of the next three are right?"""
    right: Counter[str] = Counter()
    chance = random.Random(0)
    rows = corpus.test[:2000]
    for row, first in zip(rows, model.predict([document(row) for row in rows]), strict=True):
        truth = set(corpus.header(row))
        ranking = [label for label, _ in first.ranked]
        added = {chance.choice(sorted(truth))}
        for name, verdicts in (
            ("judged", Verdicts({*ranking[:3]} & truth, {*ranking[:3]} - truth)),
            ("added", Verdicts(added)),
        ):
            rest = [label for label in ranking if label not in {*verdicts.accepted, *verdicts.rejected}]
            right[f"{name}_before"] += len(truth & {*rest[:3]})
            right[f"{name}_after"] += len(
                truth & {label for label, _ in model.rerank(document(row), verdicts).ranked[:3]}
            )
    report("listening", **{name: count / 3 / len(rows) for name, count in right.items()})


def arrangement(model: Model, corpus: Corpus, counts: Counter[str]) -> None:
    """Among the right verbetes of each proposed header: pairs in the true order, and qualifiers joined as they truly are."""
    for row, prediction in zip(corpus.test, model.predict([document(row) for row in corpus.test]), strict=True):
        truth = corpus.header(row)
        for name, labels in (
            ("ordered", prediction.header),
            ("by_probability", prediction.ranked[: len(prediction.header)]),
        ):
            places = [truth.index(label) for label, _ in labels if label in truth]
            counts[name] += sum(one < other for one, other in combinations(places, 2))
        counts["pairs"] += len(places) * (len(places) - 1) // 2
        counts["proposed"] += len(prediction.header)
        counts["true"] += len(truth)
        shared = {label for label, _ in prediction.header} & {*truth}
        ours, theirs = (
            {(head, label) for (head, _), (label, joined) in pairwise(header) if joined and {head, label} <= shared}
            for header in (prediction.header, zip(truth, row.get("qualifies", ()), strict=False))
        )
        counts.update(joined=len(ours), truly_joined=len(theirs), rightly_joined=len(ours & theirs))


def joining() -> None:
    """The corpora are flat lists, so this is five-fold cross-validation on the fictional demo."""
    rows = []
    counts = Counter[str]()
    for row in map(json.loads, DEMO.read_text().splitlines()):
        if entries := flattened(parse(row["verbetacao"])):
            rows.append(
                row | {"verbetes": [label for label, _ in entries], "qualifies": [joined for _, joined in entries]}
            )
    for fold in range(5):
        corpus = Corpus.of([row for number, row in enumerate(rows) if number % 5 != fold], rows[fold::5])
        arrangement(train(corpus.examples(corpus.train), corpus.labels), corpus, counts)
    report(
        "joining (demo)",
        precision=counts["rightly_joined"] / counts["joined"],
        recall=counts["rightly_joined"] / counts["truly_joined"],
        joins=counts["truly_joined"],
    )


def main(folder: Path) -> None:
    corpus = Corpus.read(folder)
    shuffled = random.Random(0).sample(corpus.train, len(corpus.train))
    model = train(corpus.examples(corpus.train), corpus.labels)
    counts = Counter[str]()
    listening(model, corpus)
    arrangement(model, corpus, counts)
    report("order", **{name: counts[name] / counts["pairs"] for name in ("ordered", "by_probability")})
    report("length", **{name: counts[name] / len(corpus.test) for name in ("proposed", "true")})
    learning_curve(corpus, shuffled)
    rejections(corpus, shuffled)
    joining()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
