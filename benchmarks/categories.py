"""Categories on a corpus's test part, with the hierarchy built from its training part alone.

    python -m benchmarks.categories CORPUS

The paper's method at threshold 400 with "Outros" dropped, over five clustering seeds, and then the standard variant.
Decisions in no category are left out, as in the paper.
"""

import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import LinearSVC

from benchmarks.corpus import Corpus, document, report
from classifier.categories import categorise
from classifier.metrics import baseline, measures
from classifier.training import train
from ontology.hierarchy.adjustment import Parameters, adjust, compare
from ontology.hierarchy.concepts import WordLists
from ontology.hierarchy.occurrences import Occurrences, incidence

SETTINGS = {
    "paper": [Parameters("dataset-2", grouping_threshold=400, seed=seed) for seed in range(5)],
    "standard": [Parameters()],
}


def main(folder: Path) -> None:
    corpus = Corpus.read(folder)
    lists = WordLists()
    model = train(corpus.examples(corpus.train), corpus.labels)
    found = Occurrences.count([corpus.header(row) for row in corpus.train], corpus.labels, lists)
    for method, dimensions, quality in compare(found, Parameters()):
        report("clustering", method=method, dimensions=dimensions, **vars(quality))
    for name, runs in SETTINGS.items():
        results = defaultdict(list)
        for parameters in runs:
            tree = adjust(found, lists, parameters).tree
            taught, truth = (
                incidence([set().union(*map(tree.place, row["verbetes"])) for row in rows], tree.categories).toarray()
                > 0
                for rows in (corpus.train, corpus.test)
            )
            documents = [document(row) for row, kept in zip(corpus.test, truth.any(1), strict=True) if kept]
            leads = {
                label: [list(tree.categories).index(each) for each in tree.place(text)]
                for label, text in corpus.labels.items()
            }
            svm = OneVsRestClassifier(LinearSVC()).fit(model.index.vectors[taught.any(1)], taught[taught.any(1)])
            systems = {
                "top-5 baseline": baseline(taught, len(documents)),
                "linear SVM": svm.predict(model.read(documents).vectors) > 0,
                "engine": categorise(model, leads, taught, documents),
            }
            for system, predicted in systems.items():
                results[system].append(measures(truth[truth.any(1)], predicted))
        for system, scores in results.items():
            means = {
                key: np.mean([each[key] for each in scores]) for key in ("f1_micro", "f1_macro", "subset_accuracy")
            }
            report(f"categories, {name}", system=system, **means, left_out=1 - truth.any(1).mean())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
