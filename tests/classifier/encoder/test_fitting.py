import numpy as np
import pytest
import torch

from classifier.encoder import fitting
from classifier.encoder.fitting import FineTuning, above
from classifier.encoder.network import Network
from classifier.encoder.recipe import EncoderError, Recipe
from tests.encoders import TINY, random_encoder

TEXTS = [
    f"{subject} do imóvel {'muito ' * (number % 9)}antigo" for number in range(32) for subject in ("penhora", "doação")
]
TRUTH = np.array([[True, False], [False, True]] * 32)


@pytest.fixture(scope="module")
def recipe(tmp_path_factory):
    encoder = random_encoder(tmp_path_factory.mktemp("encoder"), TEXTS, **TINY)
    return Recipe(encoder, learning_rate=1e-2, length=16, epochs=6)


def outputs(network):
    return network.log_odds(network.tokenise(TEXTS))


def test_it_learns_and_answers_the_same_once_saved(recipe, tmp_path):
    tuning = FineTuning(recipe, TEXTS, TRUTH)
    history = tuning.run(TEXTS, TRUTH)
    network = tuning.best_network(1)
    assert (above(outputs(network), 0.5) == TRUTH).all()
    assert set(tuning.best) == {history.best_epoch(each) for each in range(3)}
    network.save(tmp_path)
    assert np.array_equal(outputs(Network.load(tmp_path)), outputs(network))


def test_a_resumed_run_ends_as_an_unbroken_one(recipe, tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "CHECKPOINT_SECONDS", 0)
    whole = FineTuning(recipe, TEXTS, TRUTH)
    steps = []
    whole.run(TEXTS, TRUTH)

    def die(history):
        if history.step >= 16:
            raise SystemExit

    with pytest.raises(SystemExit):
        FineTuning(recipe, TEXTS, TRUTH, tmp_path / "last").run(TEXTS, TRUTH, die)
    resumed = FineTuning(recipe, TEXTS, TRUTH, tmp_path / "last")
    resumed.run(TEXTS, TRUTH, lambda history: steps.append(history.step))
    assert steps[0] > 16 and [path.name for path in tmp_path.iterdir()] == ["last"]
    assert np.allclose(outputs(resumed.network), outputs(whole.network), atol=0.05)


def test_running_out_of_memory_makes_the_passes_smaller(recipe, monkeypatch):
    forward = Network.forward
    room = [40]

    def cramped(network, ids, mask):
        if ids.numel() > room[0]:
            raise torch.OutOfMemoryError
        return forward(network, ids, mask)

    monkeypatch.setattr(Network, "forward", cramped)
    tuning = FineTuning(recipe, TEXTS, TRUTH)
    assert tuning.run(TEXTS, TRUTH).validation[-1][1] == 1
    room[0] = 1
    with pytest.raises(EncoderError, match="does not fit"):
        outputs(tuning.network)


def test_padding_does_not_change_an_answer(recipe):
    network = Network(recipe.source, 2, 16)
    assert np.allclose(outputs(network)[:1], network.log_odds(network.tokenise(TEXTS[:1])), atol=0.01)


def test_an_encoder_that_cannot_be_had_is_named_with_the_way_out(tmp_path):
    with pytest.raises(EncoderError, match=f"{tmp_path}/absent.*give its folder"):
        Network(str(tmp_path / "absent"), 2, 16)


def test_a_small_corpus_scales_the_papers_batch_and_warm_up():
    assert (Recipe().batch(17_280), Recipe().warm_up(540)) == (320, 50)
    assert (Recipe().batch(200), Recipe().warm_up(250)) == (8, 25)
