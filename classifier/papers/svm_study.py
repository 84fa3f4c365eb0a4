"""The study of Gonçalves and Quaresma (2003): three learners on the commonest verbetes, as the vocabulary shrinks."""

import time
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from classifier.matrices import Array, Sparse, in_threads, one_blas_thread
from classifier.records import Example
from ontology.text.folding import fold
from ontology.text.lemmas import lemmas

Row = dict[str, Any]
# With the defaults of the paper's WEKA where scikit-learn has them: attributes scaled, and two decisions a leaf.
LEARNERS = {
    "linear SVM": lambda: make_pipeline(MaxAbsScaler(), LinearSVC(dual=False, tol=1e-3)),
    "multinomial naive Bayes": MultinomialNB,
    "CART (entropy)": lambda: DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=0),
}
SWEPT_LEARNER = "linear SVM"


class TooSmallError(ValueError):
    """There are too few decisions for the folds, or no word is in enough of them."""


@dataclass(frozen=True)
class Study:
    verbetes: int = 50
    folds: int = 10
    reduction: int = 55  # the k of Rk at which the learners are compared
    sweep: Sequence[int] = (1, 5, 20, 55, 100, 200, 400, 600, 1000, 2000)
    swept_verbetes: int = 3  # as in the paper's three figures

    @property
    def steps(self) -> int:
        return len(LEARNERS) * self.verbetes + len(self.sweep) * self.swept_verbetes


def contingency(truth: Array, predicted: Array) -> Row:
    hits, false_alarms, misses = (
        int(each.sum()) for each in (truth & predicted, ~truth & predicted, truth & ~predicted)
    )
    size = len(truth)
    rejections = size - hits - false_alarms - misses
    errors = false_alarms + misses
    by_chance = (
        (hits + misses) * (hits + false_alarms) + (rejections + false_alarms) * (rejections + misses)
    ) / size**2
    return {
        "accuracy": 1 - errors / size,
        "kappa": (1 - errors / size - by_chance) / (1 - by_chance) if by_chance < 1 else 0.0,
        "f_true": 2 * hits / max(2 * hits + errors, 1),
        "f_false": 2 * rejections / max(2 * rejections + errors, 1),
        "true_positives": hits,
        "false_positives": false_alarms,
        "false_negatives": misses,
        "true_negatives": rejections,
    }


def _reduced(counts: Sparse, folds: Array, least: int) -> list[tuple[Array, Sparse, Sparse]]:
    """For each fold, its rows and the training and test counts of the words in at least `least` training decisions."""
    parts = []
    for tested in (folds == number for number in np.unique(folds)):
        kept = np.bincount(counts[~tested].indices, minlength=counts.shape[1]) >= least
        parts.append((tested, counts[~tested][:, kept], counts[tested][:, kept]))
    return parts if all(taught.shape[1] for _, taught, _ in parts) else []


def _cross_validate(learner: str, parts: list[tuple[Array, Sparse, Sparse]], truth: Array) -> Row:
    started = time.perf_counter()
    predicted = np.zeros(len(truth), bool)

    def one_fold(part: tuple[Array, Sparse, Sparse]) -> None:
        tested, taught, counts = part
        answers = truth[~tested]
        predicted[tested] = (
            LEARNERS[learner]().fit(taught, answers).predict(counts)
            if answers.any() and not answers.all()
            else answers[0]
        )

    with one_blas_thread():
        in_threads(one_fold, parts)
    features = round(np.mean([taught.shape[1] for _, taught, _ in parts]))
    return {"learner": learner, "features": features, "seconds": time.perf_counter() - started} | contingency(
        truth, predicted
    )


def run(examples: Sequence[Example], labels: Mapping[int, str], study: Study) -> Iterator[Row]:
    """One row for each verbete and learner, and then for each verbete and reduction. Equal texts share a fold."""
    texts = [each.document.text for each in examples]
    folds = np.array([zlib.crc32(fold(text).encode()) % study.folds for text in texts])
    if len(np.unique(folds)) < 2 or not any(map(lemmas, texts)):
        raise TooSmallError
    counts = CountVectorizer(analyzer=lemmas, dtype=np.float32).fit_transform(texts)
    commonest = [
        label
        for label, _ in Counter(label for each in examples for label in dict.fromkeys(each.labels)).most_common(
            study.verbetes
        )
    ]
    plan = [("learners", study.reduction, list(LEARNERS), commonest)]
    plan += [("sweep", least, [SWEPT_LEARNER], commonest[: study.swept_verbetes]) for least in study.sweep]
    for table, least, learners, chosen in plan:
        parts = _reduced(counts, folds, least)
        if not parts and table == "learners":
            raise TooSmallError
        for label in chosen if parts else ():
            truth = np.array([label in each.labels for each in examples])
            for learner in learners:
                yield {"table": table, "verbete": labels[label], "reduction": least} | _cross_validate(
                    learner, parts, truth
                )


def summary(rows: Sequence[Row]) -> list[Row]:
    """For each learner: the means over the verbetes, and the sums of its contingency tables and its time."""
    found = []
    for learner in LEARNERS:
        if own := [row for row in rows if row["table"] == "learners" and row["learner"] == learner]:
            means = {
                key: float(np.mean([row[key] for row in own])) for key in ("accuracy", "kappa", "f_true", "f_false")
            }
            sums = {key: sum(row[key] for row in own) for key in own[0] if key == "seconds" or key.endswith("tives")}
            found.append({"learner": learner, "features": own[0]["features"]} | means | sums)
    return found
