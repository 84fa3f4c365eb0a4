"""A hidden decision's labels and court are as secret as its text."""

import pytest

from docs.mirror import catch_up
from tests.support import approve, build_hierarchy, decision, edit_tree, exported, import_verbetes, row, train, undo
from verbetacao.corpus.verbetes import spellings
from verbetacao.hierarchy import placement, versions
from verbetacao.vocabulary import editing

LABEL = "Guarda de Zuleica"


def verbete(label):
    return spellings.find([label])[label][0]


def seal(load, *ids):
    load(*({"id": str(each), "sigilo": "sim"} for each in ids))


@pytest.mark.parametrize("sealed_first", [True, False])
@pytest.mark.parametrize(
    "edit",
    [
        lambda: editing.merge(verbete(LABEL), verbete("Guarda"), None),
        lambda: editing.split(verbete(LABEL), ["Guarda", "Menor"], None),
        lambda: editing.rename(verbete(LABEL), "Guarda de menor", None),
    ],
    ids=["merge", "split", "rename"],
)
def test_a_former_label_of_a_secret_decision_is_no_synonym(load, editor, leaks, edit, sealed_first):
    load(row(1, LABEL), row(2, "Guarda"))
    if sealed_first:
        seal(load, 1)
    edit()
    load(row(3, "Guarda de menor. Menor"))
    if not sealed_first:
        assert leaks("Zuleica")
        seal(load, 1)
    assert leaks("Zuleica") == []
    approve(editor, decision(1), "Outro termo")
    assert leaks("Zuleica") == []


def test_a_label_that_a_decision_lost_before_its_seal_is_no_synonym(load, editor, leaks):
    load(row(1, LABEL), row(2, "Guarda"))
    editing.merge(verbete(LABEL), verbete("Guarda"), None)
    approve(editor, decision(1), "Outro termo")
    seal(load, 1)
    assert leaks("Zuleica") == []


def test_a_former_label_that_a_public_decision_has_too_stays_a_synonym(load, api):
    load(row(1, "Tutela", sigilo="sim"), row(2, "Tutela"), row(3, "Guarda"))
    editing.merge(verbete("Tutela"), verbete("Guarda"), None)
    assert [each["synonyms"] for each in api.get("/api/v1/verbetes/").json()["results"]] == [["Tutela"]]


def test_the_label_of_an_undone_secret_import_stays_secret(load, leaks):
    load(row(2, "Guarda"))
    undo(load(row(1, LABEL, sigilo="sim")))
    editing.merge(verbete(LABEL), verbete("Guarda"), None)
    assert leaks("Zuleica") == []


def test_words_leave_the_published_hierarchy_and_its_names_with_their_last_public_decision(
    demo, load, api, reader, leaks
):
    load(*(row(number, "Zuleica. Hipoteca" if number < 3 else "Zuleica") for number in range(1, 40)))
    build_hierarchy(publish=True)
    (category,) = placement.published().of_label("Zuleica")
    (neighbour,) = placement.published().of_label("Penhora")
    if neighbour != category:
        versions.publish(edit_tree(placement.working().id, lambda tree: tree.merge(neighbour, category)).pk)
    (key,) = placement.published().tree.lists.concepts("Zuleica")
    mirror = {"cursor": 0, "acordaos": {}}
    catch_up(mirror, lambda path: api.get(path).json())
    assert any("Zuleica" in str(item["categories"]) for key, item in exported().items() if key.startswith("demo"))

    seal(load, *range(1, 40))
    assert (
        leaks("Zuleic") == []
        and "zuleica" not in reader.get("/acordaos/", {"concept": key}).text.replace(key, "").lower()
    )
    catch_up(mirror, lambda path: api.get(path).json())
    assert mirror["acordaos"] == {item["uuid"]: item for item in exported().values()}
    versions.publish(edit_tree(placement.working().id, lambda tree: tree.create("Outra")).pk)
    assert leaks("Zuleic") == []


def test_a_model_trained_before_the_seal_gives_nothing_of_the_decision(demo, load, api):
    text = "A guarda da menina fica com a avó materna, que dela cuida desde o abandono."
    load(
        *(row(number, f"{LABEL}. Penhora", ementa=f"{text} Zuleica {number}.", processo=number) for number in (1, 2, 3))
    )
    train()

    def suggested():
        return api.post("/api/v1/suggestions/", {"texts": [{"ementa": text}]}, "application/json").text.lower()

    assert "zuleica" in suggested()
    seal(load, 1, 2, 3)
    assert "zuleica" not in suggested() and str(decision(1).uuid) not in suggested()


def test_a_court_with_only_secret_decisions_is_not_in_a_readers_filters(load, editor, leaks):
    load(row(1, "Guarda", tribunal="Vara Reservada", sigilo="sim"), row(2, "Guarda", tribunal="TJSP"))
    assert leaks("Reservada") == [] and "Vara Reservada" in editor.get("/acordaos/").context["courts"]


def test_only_admins_see_the_draft_categories(demo, reader, editor, admin):
    build_hierarchy(publish=True)
    edit_tree(placement.working().id, lambda tree: tree.create("Em rascunho"))
    seen = ["Em rascunho" in client.get("/acordaos/?draft=on").text for client in (reader, editor, admin)]
    assert seen == [False, False, True]


def test_a_vocabulary_makes_public_only_the_names_that_it_gives(load, api, leaks, tmp_path):
    load(row(1, f"{LABEL}. Tutela"))
    editing.rename(verbete(LABEL), "Guarda de menor", None)
    (tmp_path / "terms.csv").write_text("verbete;sinonimos\nGuarda de menor;Tutela\n")
    import_verbetes(tmp_path / "terms.csv")
    seal(load, 1)
    assert leaks("Zuleica") == []
    assert [each["synonyms"] for each in api.get("/api/v1/verbetes/").json()["results"]] == [["Tutela"]]
