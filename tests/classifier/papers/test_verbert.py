import pytest

from classifier.papers import verbert
from classifier.records import Document, Example


def test_the_split_is_72_8_20_and_keeps_equal_texts_together():
    examples = [
        Example(number, Document(f"{'TEXTO' if number % 2 else 'texto.'} {number // 2}"), [1])
        for number in range(10_000)
    ]
    parts = verbert.split(examples, 0)
    assert [len(part) / 100 for part in parts] == pytest.approx([72, 8, 20], abs=2)
    assert all(len({each.id // 2 for each in part}) * 2 == len(part) for part in parts)


def test_the_tables_choose_on_validation_never_on_test():
    def row(rate, validation, test):
        settings = {"dataset": "dataset-2", "system": "bert", "learning_rate": rate, "length": 131, "threshold": 0.5}
        return settings | dict.fromkeys(verbert.MEASURES, test) | {"validation_f1": validation}

    first, second = verbert.tables([row(1, 0.7, 0.5), row(1, 0.7, 0.6), row(2, 0.6, 0.9)])
    assert first == second and (first[0]["learning_rate"], first[0]["f1_micro"]) == (1, 0.55)
