"""Categories on a corpus's test part, with the hierarchy built from its training part alone.

    python -m benchmarks.categories CORPUS

The paper's method at threshold 400 with "Outros" dropped, over five clustering seeds, and then the standard variant.
Decisions in no category are left out, as in the paper.
"""

import sys
from itertools import compress
from pathlib import Path

import numpy as np
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import LinearSVC

from benchmarks.corpus import Corpus, Row, document, report
from classifier.categories import categorise
from classifier.metrics import baseline, measures
from classifier.model import Model
from classifier.training import train
from ontology.arrays import Array
from ontology.hierarchy.adjustment import adjust, compare
from ontology.hierarchy.concepts import WordLists
from ontology.hierarchy.occurrences import Occurrences, incidence
from ontology.hierarchy.parameters import Parameters
from ontology.hierarchy.tree import Tree

SETTINGS = {
    "paper": [Parameters("dataset-2", grouping_threshold=400, seed=seed) for seed in range(5)],
    "standard": [Parameters()],
}
REPORTED = ("f1_micro", "f1_macro", "subset_accuracy")


def truth_of(rows: list[Row], tree: Tree) -> Array:
    """(decisions, categories)."""
    categories = [set().union(*map(tree.place, row["verbetes"])) for row in rows]
    return incidence(categories, tree.categories).toarray() > 0


def score_systems(model: Model, corpus: Corpus, tree: Tree) -> dict[str, dict[str, float]]:
    """Each system's measures, on the test decisions that are in some category."""
    training_truth = truth_of(corpus.train, tree)
    test_truth = truth_of(corpus.test, tree)
    learned = training_truth.any(1)
    tested = test_truth.any(1)
    documents = [document(row) for row in compress(corpus.test, tested)]
    columns = {category_id: column for column, category_id in enumerate(tree.categories)}
    leads = {label: [columns[category] for category in tree.place(text)] for label, text in corpus.labels.items()}
    svm = OneVsRestClassifier(LinearSVC()).fit(model.index.vectors[learned], training_truth[learned])
    predictions = {
        "top-5 baseline": baseline(training_truth, len(documents)),
        "linear SVM": svm.predict(model.read(documents).vectors) > 0,
        "engine": categorise(model, leads, training_truth, documents),
    }
    return {system: measures(test_truth[tested], predicted) for system, predicted in predictions.items()}


def main(folder: Path) -> None:
    corpus = Corpus.read(folder)
    lists = WordLists()
    model = train(corpus.examples(corpus.train), corpus.labels)
    found = Occurrences.count([corpus.header(row) for row in corpus.train], corpus.labels, lists)
    for method, dimensions, quality in compare(found, Parameters()):
        report("clustering", method=method, dimensions=dimensions, **vars(quality))
    for name, runs in SETTINGS.items():
        trees = [adjust(found, lists, parameters).tree for parameters in runs]
        results = [score_systems(model, corpus, tree) for tree in trees]
        left_out = 1 - truth_of(corpus.test, trees[-1]).any(1).mean()
        for system in results[0]:
            means = {measure: np.mean([result[system][measure] for result in results]) for measure in REPORTED}
            report(f"categories, {name}", system=system, **means, left_out=left_out)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
