from types import SimpleNamespace

import pytest

from classifier.records import Document, Example
from classifier.training import train
from ontology.headers.grammar import flattened, parse
from ontology.text.folding import label_key
from tests.support import demo_rows


@pytest.fixture(scope="session")
def corpus():
    """The demo's approved decisions, a fifth of them kept for testing."""
    ids = {}
    labels = {}
    examples = []
    approved = [row for row in demo_rows() if row["verbetacao"]]
    for number, row in enumerate(approved):
        entries = flattened(parse(row["verbetacao"]))
        for label, _ in entries:
            label_id = ids.setdefault(label_key(label), 1000 + len(ids))
            labels.setdefault(label_id, label)
        header = [ids[label_key(label)] for label, _ in entries]
        examples.append(Example(number, Document(row["ementa"]), header, [joined for _, joined in entries]))
    return SimpleNamespace(
        labels=labels,
        id=lambda label: ids[label_key(label)],
        train=[each for each in examples if each.id % 5],
        test=[each for each in examples if not each.id % 5],
    )


@pytest.fixture(scope="session")
def model(corpus):
    return train(corpus.train, corpus.labels)
