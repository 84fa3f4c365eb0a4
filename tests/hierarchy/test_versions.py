import pytest

from classifier.records import Document
from tests.support import approve, decision, edit_tree, exported, next_card
from verbetacao.core.errors import ConflictError
from verbetacao.corpus.models import Change
from verbetacao.corpus.verbetes.models import Verbete
from verbetacao.corpus.verbetes.vocabulary import current_vocabulary
from verbetacao.hierarchy import placement, versions
from verbetacao.hierarchy.measuring import differences
from verbetacao.hierarchy.models import Hierarchy
from verbetacao.jobs.kinds import Nothing
from verbetacao.jobs.running import run_here
from verbetacao.learning.jobs import LEARN_CATEGORIES
from verbetacao.learning.suggesting import serving


def publish(change):
    versions.publish(edit_tree(placement.working().id, change, None).pk)


def test_the_first_training_builds_a_hierarchy_that_suggests_but_is_not_exported(trained):
    engine = serving.engine()
    hierarchy = placement.serving()
    proposal = engine.propose([Document("Cancelamento de hipoteca pela quitação da dívida.")])[0]
    assert hierarchy.of_label("Hipoteca") <= set(proposal.proposed_categories) < set(hierarchy.tree.categories)
    assert not any(item["categories"] for item in exported().values())
    versions.publish(hierarchy.id)
    assert all(item["categories"] for item in exported().values())


def test_a_draft_changes_nothing_until_it_is_published_and_then_announces_what_it_changed(published):
    before = exported()
    logged = Change.objects.count()
    draft = edit_tree(published.id, lambda tree: tree.rename(next(iter(tree.categories)), "Meu nome"), None)
    assert exported() == before
    difference = differences.difference(published.tree, placement.working().tree)
    versions.publish(draft.pk)
    changed = [key for key, item in exported().items() if item != before[key]]
    assert len(changed) == difference.decisions == Change.objects.count() - logged > 0
    versions.publish(versions.restore(draft.pk, published.id, None).pk)
    assert exported() == before


def test_two_admins_never_overwrite_each_other(published):
    draft = edit_tree(published.id, lambda tree: tree.create("Uma"), None)
    for stale in (
        lambda: edit_tree(published.id, lambda tree: tree.create("Outra"), None),
        lambda: versions.discard(published.id),
    ):
        with pytest.raises(ConflictError):
            stale()
    versions.undo(draft.pk)
    assert list(Hierarchy.objects.values_list("pk", flat=True)) == [published.id]


def test_verdicts_follow_a_merge_and_go_back_to_review_after_a_split(published, editor):
    (led,) = published.of_label("Hipoteca")
    accepted, other = [each for each in published.tree.categories if each != led][:2]
    names = dict(published.tree.by_name())
    approve(editor, decision("demo-200"), "Hipoteca", categories={led: False, accepted: True})
    assert exported()["demo-200"]["categories"] == [names[accepted]]

    def found_in(category):
        return "demo-200" in [
            each.source_id for each in editor.get("/acordaos/", {"category": category}).context["page"]
        ]

    publish(lambda tree: tree.merge(accepted, other))
    assert exported()["demo-200"]["categories"] == [names[other]]
    assert found_in(other) and not found_in(led) and "empty" in next_card(editor, "queue=lapsed")
    publish(lambda tree: tree.split(other, tree.roots(other)[:1]))
    assert exported()["demo-200"]["categories"] == []
    assert next_card(editor, "queue=lapsed")["card"]["uuid"] == str(decision("demo-200").uuid)
    approve(editor, decision("demo-200"), "Hipoteca")
    assert "empty" in next_card(editor, "queue=lapsed")


def test_verdicts_feed_the_next_fit(trained, editor):
    hierarchy = placement.serving()
    document = Document("Cancelamento de hipoteca pela quitação da dívida.")
    (category,) = hierarchy.of_label("Hipoteca")
    before = dict(serving.engine().propose([document])[0].categories)[category]
    for key, item in exported().items():
        if any(category in hierarchy.of_label(label) for label in item["verbetes"]):
            approve(editor, decision(key), *item["verbetes"], categories={category: False})
    run_here(LEARN_CATEGORIES, Nothing())
    assert dict(serving.engine().propose([document])[0].categories)[category] < before - 0.2


def test_the_summary_and_the_comparison_agree_with_the_export(published, editor):
    one, other, third = list(published.tree.categories)[:3]
    summary = Hierarchy.objects.get().summary
    for category_id, name in published.tree.by_name():
        in_export = sum(name in item["categories"] for item in exported().values())
        assert summary.categories[category_id].decisions == in_export
    approve(editor, decision("demo-200"), "Hipoteca", categories={one: True})
    vocabulary = current_vocabulary()
    for change in (
        lambda tree: tree.move(tree.roots(other)[0], third),
        lambda tree: tree.merge(one, other),
        lambda tree: tree.delete(other),
    ):
        before = exported()
        old = placement.published_categories(vocabulary)
        publish(change)
        new = placement.published_categories(vocabulary)
        changed = {decision(key).pk for key, item in exported().items() if item != before[key]}
        assert set(differences.changed_decisions(old, new)) == changed != set()


def test_restoring_a_header_brings_back_the_verdicts_of_its_day(published, editor):
    (led,) = published.of_label("Hipoteca")
    first, second = [each for each in published.tree.categories if each != led][:2]
    approve(editor, decision("demo-200"), "Hipoteca", categories={first: True})
    step = decision("demo-200").revisions.first()
    then = exported()["demo-200"]
    approve(editor, decision("demo-200"), "Penhora", categories={second: True, led: False})
    editor.post(f"/revisions/{step.pk}/restore/{decision('demo-200').version}/")
    assert exported()["demo-200"] == then and decision("demo-200").rejected_ids == []


def test_an_approval_is_refused_if_it_would_publish_other_categories_than_were_shown(published, editor):
    (led,) = published.of_label("Hipoteca")
    refused = approve(editor, decision("demo-200"), "Hipoteca nova", shown_categories=[])
    assert refused.status_code == 409 and refused.json()["leads"] == [[led]]
    assert "demo-200" not in exported() and not Verbete.objects.filter(label="Hipoteca nova").exists()
    assert approve(editor, decision("demo-200"), "Hipoteca nova", shown_categories=[led]).status_code == 200
