"""The study of Gonçalves and Quaresma (2003): three learners on the commonest verbetes, as the vocabulary shrinks."""

import time
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from classifier.matrices import Sparse, in_threads, one_blas_thread
from classifier.papers.rows import COMPARISON, SWEEP, Row
from classifier.records import Example
from ontology.arrays import Array
from ontology.text.folding import fold
from ontology.text.lemmas import lemmas

# With the defaults of the paper's WEKA where scikit-learn has them: attributes scaled, and two decisions a leaf.
LEARNERS = {
    "linear SVM": lambda: make_pipeline(MaxAbsScaler(), LinearSVC(dual=False, tol=1e-3)),
    "multinomial naive Bayes": MultinomialNB,
    "CART (entropy)": lambda: DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=0),
}
SWEPT_LEARNER = "linear SVM"

MEASURES = ("accuracy", "kappa", "f_true", "f_false")
COUNTS = ("true_positives", "false_positives", "false_negatives", "true_negatives")


class TooSmallError(ValueError):
    """There are too few decisions for the folds, or no word is in enough of them."""


@dataclass(frozen=True)
class Study:
    verbetes: int = 50  # how many of the commonest are studied
    folds: int = 10
    # The reduction Rk keeps the words that are in at least k decisions.
    reduction: int = 55  # the k at which the learners are compared
    sweep: Sequence[int] = (1, 5, 20, 55, 100, 200, 400, 600, 1000, 2000)  # the values of k at which the SVM is tried
    swept_verbetes: int = 3  # as in the paper's three figures

    @property
    def steps(self) -> int:
        return len(LEARNERS) * self.verbetes + len(self.sweep) * self.swept_verbetes


@dataclass(frozen=True)
class _Fold:
    is_test: Array  # for each decision
    training_counts: Sparse  # (training decisions, words)
    test_counts: Sparse  # (test decisions, words)


def run(examples: Sequence[Example], labels: Mapping[int, str], study: Study) -> Iterator[Row]:
    """One row for each verbete and learner, and then for each verbete and reduction. Equal texts share a fold."""
    texts = [example.document.text for example in examples]
    fold_numbers = np.array([zlib.crc32(fold(text).encode()) % study.folds for text in texts])
    if len(np.unique(fold_numbers)) < 2 or not any(map(lemmas, texts)):
        raise TooSmallError
    counts = CountVectorizer(analyzer=lemmas, dtype=np.float32).fit_transform(texts)
    commonest = _commonest_labels(examples, study.verbetes)

    def rows(table: str, reduction: int, folds: list[_Fold], learners: list[str], studied: list[int]) -> Iterator[Row]:
        for label in studied:
            truth = np.array([label in example.labels for example in examples])
            for learner in learners:
                scores = _cross_validate(learner, folds, truth)
                yield {"table": table, "verbete": labels[label], "reduction": reduction} | scores

    folds = _reduced_folds(counts, fold_numbers, study.reduction)
    if not folds:
        raise TooSmallError
    yield from rows(COMPARISON, study.reduction, folds, list(LEARNERS), commonest)
    for reduction in study.sweep:
        if folds := _reduced_folds(counts, fold_numbers, reduction):
            yield from rows(SWEEP, reduction, folds, [SWEPT_LEARNER], commonest[: study.swept_verbetes])


def _commonest_labels(examples: Sequence[Example], count: int) -> list[int]:
    uses = Counter(label for example in examples for label in dict.fromkeys(example.labels))
    return [label for label, _ in uses.most_common(count)]


def _reduced_folds(counts: Sparse, fold_numbers: Array, reduction: int) -> list[_Fold]:
    """Each with only the words that are in `reduction` of its training decisions. Empty if one has no such word."""
    folds = []
    for number in np.unique(fold_numbers):
        is_test = fold_numbers == number
        training_counts = counts[~is_test]
        decisions_with_word = np.bincount(training_counts.indices, minlength=counts.shape[1])
        kept = decisions_with_word >= reduction
        if not kept.any():
            return []
        folds.append(_Fold(is_test, training_counts[:, kept], counts[is_test][:, kept]))
    return folds


def _cross_validate(learner: str, folds: list[_Fold], truth: Array) -> Row:
    started = time.perf_counter()
    predicted = np.zeros(len(truth), bool)

    def predict(part: _Fold) -> None:
        answers = truth[~part.is_test]
        if answers.all() or not answers.any():
            predicted[part.is_test] = answers[0]  # a learner needs both classes
        else:
            model = LEARNERS[learner]().fit(part.training_counts, answers)
            predicted[part.is_test] = model.predict(part.test_counts)

    with one_blas_thread():
        in_threads(predict, folds)
    features = round(np.mean([part.training_counts.shape[1] for part in folds]))
    seconds = time.perf_counter() - started
    return {"learner": learner, "features": features, "seconds": seconds} | contingency(truth, predicted)


def contingency(truth: Array, predicted: Array) -> Row:
    """The `MEASURES` and the `COUNTS` of one verbete's predictions."""
    size = len(truth)
    true_positives = int((truth & predicted).sum())
    false_positives = int((~truth & predicted).sum())
    false_negatives = int((truth & ~predicted).sum())
    errors = false_positives + false_negatives
    true_negatives = size - true_positives - errors
    accuracy = 1 - errors / size

    both_say_yes = (true_positives + false_negatives) * (true_positives + false_positives)
    both_say_no = (true_negatives + false_positives) * (true_negatives + false_negatives)
    accuracy_by_chance = (both_say_yes + both_say_no) / size**2
    kappa = (accuracy - accuracy_by_chance) / (1 - accuracy_by_chance) if accuracy_by_chance < 1 else 0.0
    return {
        "accuracy": accuracy,
        "kappa": kappa,
        "f_true": 2 * true_positives / max(2 * true_positives + errors, 1),
        "f_false": 2 * true_negatives / max(2 * true_negatives + errors, 1),
        "true_positives": true_positives,
        "false_positives": false_positives,
        "false_negatives": false_negatives,
        "true_negatives": true_negatives,
    }


def summary(rows: Sequence[Row]) -> list[Row]:
    """For each learner: the means over the verbetes, and the sums of its contingency tables and its time."""
    summaries = []
    for learner in LEARNERS:
        its_rows = [row for row in rows if row["table"] == COMPARISON and row["learner"] == learner]
        if not its_rows:
            continue
        means = {name: float(np.mean([row[name] for row in its_rows])) for name in MEASURES}
        sums = {name: sum(row[name] for row in its_rows) for name in ("seconds", *COUNTS)}
        summaries.append({"learner": learner, "features": its_rows[0]["features"]} | means | sums)
    return summaries
