from verbetacao.hierarchy import placement
from verbetacao.jobs.models import Job
from verbetacao.jobs.running import execute


def test_edited_word_lists_shape_the_next_draft(published, admin):
    page = admin.get("/categories/words/").context
    lists = {name: "\n".join(lines) for name, lines in page["form"].initial.items()}
    admin.post("/categories/words/", lists | {"stop_words": lists["stop_words"] + "\nHipoteca", "state": page["state"]})
    execute(Job.objects.get(state="queued").pk)
    assert published.of_label("Hipoteca") and not placement.working().of_label("Hipoteca")

    stale = admin.post("/categories/words/", lists | {"state": page["state"]})
    assert "Someone changed these lists" in stale.text


def test_a_name_made_of_concepts_drops_one_that_is_moved_away(published, admin):
    one, other = list(published.tree.categories)[:2]
    key = published.tree.roots(one)[0]
    word = published.tree.concepts[key].word.lower()
    admin.post("/categories/edit/", {"seen": published.id, "action": "move", "concept": key, "target": other})
    assert published.tree.categories[one].name.lower().startswith(word)
    assert not placement.working().tree.categories[one].name.lower().startswith(word)
