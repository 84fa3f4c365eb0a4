import json
import random
from dataclasses import replace

import numpy as np
import pytest

from classifier.model import Model
from classifier.records import Document, Example, Verdicts
from classifier.sources.svms import Svms
from classifier.storage import files
from classifier.training import train

USUCAPIAO = Document("Usucapião extrajudicial. A ata notarial atesta a posse, mas falta a notificação do confrontante.")


def ranking(prediction):
    return [label for label, _ in prediction.ranked]


def test_the_first_suggestion_is_usually_right_on_unseen_decisions(model, corpus):
    predictions = model.predict([each.document for each in corpus.test])
    right = [ranking(found)[0] in example.labels for found, example in zip(predictions, corpus.test, strict=True)]
    assert np.mean(right) > 0.75


def test_suggestions_are_distinct_sorted_probabilities_and_the_header_is_their_top(model, corpus):
    for prediction in model.predict([each.document for each in corpus.test]):
        scores = [score for _, score in prediction.ranked]
        assert len(set(ranking(prediction))) == len(scores) >= 10
        assert scores == sorted(scores, reverse=True) and scores[-1] > 0 and scores[0] < 1
        assert {label for label, _ in prediction.header} == set(ranking(prediction)[: len(prediction.header)])


def test_a_prediction_does_not_depend_on_its_batch(model, corpus):
    documents = [each.document for each in corpus.test]
    in_batch = model.predict(documents)[3]
    (alone,) = model.predict(documents[3:4])
    assert dict(in_batch.ranked) == pytest.approx(dict(alone.ranked), abs=1e-4)


def test_the_same_data_and_seed_give_the_same_files(model, corpus, tmp_path):
    files.save(model, tmp_path / "one")
    files.save(train(corpus.train, corpus.labels), tmp_path / "two")
    for path in (tmp_path / "one").iterdir():
        assert path.read_bytes() == (tmp_path / "two" / path.name).read_bytes()


def test_a_loaded_model_answers_as_the_saved_one_did(model, tmp_path):
    files.save(model, tmp_path)
    assert files.load(Model, tmp_path).predict([USUCAPIAO]) == model.predict([USUCAPIAO])


@pytest.mark.parametrize("damage", ["format", "truncated", "missing"])
def test_a_damaged_or_foreign_model_is_refused(model, tmp_path, damage):
    files.save(model, tmp_path)
    array = tmp_path / "model.tfidf.keys.npy"
    manifest = tmp_path / files.MANIFEST
    if damage == "format":
        manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": 99}))
    elif damage == "missing":
        array.unlink()
    else:
        array.write_bytes(array.read_bytes()[:200])
    with pytest.raises(files.UnreadableModelError):
        files.load(Model, tmp_path)


def test_held_out_scores_are_at_chance_when_headers_are_shuffled(corpus):
    headers = [each.labels for each in corpus.train]
    random.Random(0).shuffle(headers)
    shuffled = [Example(each.id, each.document, header) for each, header in zip(corpus.train, headers, strict=True)]
    # Each text twice: a twin on the other side of a split would give the answer away.
    shuffled += [replace(each, id=each.id + 10_000) for each in shuffled]
    results = train(shuffled, corpus.labels).held_out.judge({each.id: each.labels for each in shuffled})
    assert results.scores()["decisions"] > 20
    assert results.scores()["f1@5"] < 0.25


def test_a_vocabulary_alone_is_enough_to_suggest(corpus):
    untrained = train([], corpus.labels, listed=corpus.labels)
    prediction = untrained.predict([USUCAPIAO])[0]
    assert corpus.id("Usucapião extrajudicial") in dict(prediction.header)
    assert untrained.explain(USUCAPIAO, ranking(prediction))[corpus.id("Usucapião extrajudicial")].passages
    assert untrained.predict_after_verdicts(USUCAPIAO, Verdicts(ranking(prediction)[:1])).ranked


@pytest.mark.parametrize("size", [1, 2, 20])
def test_a_handful_of_decisions_is_enough_to_suggest(corpus, size):
    first = corpus.train[0]
    assert ranking(train(corpus.train[:size], corpus.labels).predict([first.document])[0])[0] in first.labels


def test_a_label_made_after_training_is_found_by_its_words(model, corpus):
    document = Document("Registro de multipropriedade hoteleira. A multipropriedade hoteleira exige matrícula própria.")
    (prediction,) = model.with_vocabulary(corpus.labels | {7: "Multipropriedade hoteleira"}).predict([document])
    assert 7 in ranking(prediction)[:3]


def test_a_label_that_left_the_vocabulary_is_not_suggested(model, corpus):
    gone = corpus.id("Usucapião extrajudicial")
    without = model.with_vocabulary({label: name for label, name in corpus.labels.items() if label != gone})
    assert gone in ranking(model.predict([USUCAPIAO])[0])
    assert gone not in ranking(without.predict([USUCAPIAO])[0])


@pytest.mark.parametrize("text", ["", " . ; ", "de", "日本語"])
def test_a_text_without_words_gets_no_suggestions(model, text):
    prediction = model.predict([Document(text)])[0]
    assert (prediction.ranked, prediction.header) == ([], [])
    assert model.explain(Document(text), [1000])[1000].passages == []


def test_one_word_gets_its_verbete(model, corpus):
    assert ranking(model.predict([Document("hipoteca")])[0])[0] == corpus.id("Hipoteca")


def test_the_end_of_a_hundred_pages_counts(model, corpus):
    ending = " ".join(each.document.text for each in corpus.test if corpus.id("Hipoteca") in each.labels)
    long = Document("Vistos, relatados e discutidos estes autos, acordam os julgadores. " * 4500 + ending)
    prediction = model.predict([long])[0]
    assert corpus.id("Hipoteca") in ranking(prediction)[:3]
    assert len(prediction.header) <= 8
    assert model.explain(long, [corpus.id("Hipoteca")])[corpus.id("Hipoteca")].passages[-1][0] > 290_000


def test_evidence_is_the_passage_and_examples_that_have_the_label(model, corpus):
    label = corpus.id("Usucapião extrajudicial")
    evidence = model.explain(USUCAPIAO, [label])[label]
    assert any("Usucapião" in USUCAPIAO.text[start:end] for start, end in evidence.passages)
    assert evidence.examples and set(evidence.examples) <= {each.id for each in corpus.train if label in each.labels}


def test_verdicts_leave_the_ranking_and_move_the_rest(model):
    before = model.predict([USUCAPIAO])[0]
    first, second = ranking(before)[:2]
    accepted = dict(model.predict_after_verdicts(USUCAPIAO, Verdicts([first], [second])).ranked)
    rejected = dict(model.predict_after_verdicts(USUCAPIAO, Verdicts([second], [first])).ranked)
    assert not {first, second} & (accepted.keys() | rejected.keys())
    assert accepted != pytest.approx(rejected, abs=1e-3)


def test_rejections_lower_a_label_in_the_next_training(model, corpus):
    label = corpus.id("Continuidade")
    refused = [replace(each, rejected=[label]) for each in corpus.train]
    documents = [each.document for each in corpus.train if label not in each.labels]

    def score(trained):
        scores = trained.gatherer.source(Svms).by_label.scores(trained.read(documents).vectors)
        return scores[:, trained.columns[label]].mean()

    assert score(train(refused, corpus.labels)) < score(model)


def test_the_header_follows_the_sites_order_and_joining():
    labels = {1: "Nulidade", 2: "intimação", 3: "Devedor", 4: "Penhora"}
    text = "Nulidade da intimação do devedor na penhora, caso {}."
    examples = [
        Example(number, Document(text.format(number)), [4, 3, 2, 1], [False, False, True, False])
        for number in range(10)
    ]
    (prediction,) = train(examples, labels).predict([Document(text.format(99))])
    assert prediction.header == [(4, False), (3, False), (2, True), (1, False)]
