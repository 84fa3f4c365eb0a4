import json
import shutil
import tarfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifier.model import Model
from classifier.records import Document
from classifier.storage import files

DOCUMENT = Document("Cancelamento de hipoteca pela quitação da dívida, com penhora do imóvel do devedor.")


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """A model from before there were checksums."""
    folder = tmp_path_factory.mktemp("model")
    with tarfile.open(Path(__file__).parents[2] / "upgrade/release/backup.tar.gz") as tar:
        for member in tar:
            if member.name.count("/") == 2:
                (folder / Path(member.name).name).write_bytes(tar.extractfile(member).read())
    return folder


def test_a_wrong_index_is_refused_even_without_checksums(released, tmp_path):
    assert "crc32" not in json.loads((released / files.MANIFEST).read_text())
    shutil.copytree(released, tmp_path, dirs_exist_ok=True)
    for path in [each for ending in ("indices", "indptr", "starts") for each in tmp_path.glob(f"*.{ending}.npy")]:
        for wrong in (2**30, -5):
            array = np.load(released / path.name)
            array[len(array) // 2] = wrong
            np.save(path, array)
            with pytest.raises(files.UnreadableModelError):
                files.load(Model, tmp_path)
        shutil.copy(released / path.name, path)
    assert files.load(Model, tmp_path).predict([DOCUMENT])[0].ranked


def renamed(names):
    return ["since_removed", *names[1:]]


def without_one(names):
    return names[1:]


def reordered(names):
    return [names[1], names[0], *names[2:]]


@pytest.mark.parametrize(("part", "key"), [("gatherer", "feature_names"), ("ranker", "second_pass_features")])
@pytest.mark.parametrize(
    ("change", "message"),
    [(renamed, "does not have: since_removed"), (without_one, "without features"), (reordered, "another order")],
)
def test_a_model_with_other_features_is_refused_in_plain_words(model, tmp_path, part, key, change, message):
    files.save(model, tmp_path)
    manifest = json.loads((tmp_path / files.MANIFEST).read_text())
    manifest["model"][part][key] = change(manifest["model"][part][key])
    (tmp_path / files.MANIFEST).write_text(json.dumps(manifest))
    with pytest.raises(files.UnreadableModelError, match=message):
        files.load(Model, tmp_path)


def test_a_flipped_bit_is_refused_or_changes_nothing(released, tmp_path):
    model = files.load(Model, released)
    files.save(model, tmp_path)

    @settings(max_examples=60)
    @given(path=st.sampled_from(sorted(tmp_path.iterdir())), place=st.integers(0, 50_000), bit=st.integers(0, 7))
    def flip(path, place, bit):
        whole = path.read_bytes()
        damaged = bytearray(whole)
        damaged[place % len(whole)] ^= 1 << bit
        path.write_bytes(damaged)
        try:
            assert files.load(Model, tmp_path).predict([DOCUMENT]) == model.predict([DOCUMENT])
        except files.UnreadableModelError:
            pass
        finally:
            path.write_bytes(whole)

    flip()


def test_a_field_that_would_not_come_back_as_it_is_is_refused(tmp_path):
    @dataclass
    class Part:
        weights: dict

    with pytest.raises(TypeError, match=r"model\.weights is a dict"):
        files.save(Part({1: 2.0}), tmp_path)
