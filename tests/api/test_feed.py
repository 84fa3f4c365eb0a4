import time
from concurrent.futures import ThreadPoolExecutor

from django.db import connection

from docs.mirror import catch_up
from tests.support import build_hierarchy, decision, demo_rows, edit_tree, exported, import_rows, row, undo_import
from verbetacao.api import feed
from verbetacao.corpus.corrections import correct
from verbetacao.corpus.header import Entry, Header
from verbetacao.corpus.models import Action, Provenance
from verbetacao.corpus.publishing import Publication
from verbetacao.corpus.verbetes import spellings
from verbetacao.corpus.writes import Edit, save, writing
from verbetacao.hierarchy import placement, versions
from verbetacao.vocabulary import editing, undoing


def test_a_mirror_of_the_feed_equals_the_export_despite_slow_concurrent_writers(
    transactional_db, demo, api, editor, tmp_path, monkeypatch
):
    monkeypatch.setattr(feed, "MOST_PASSED_OVER", 40)
    mirror = {"cursor": 0, "acordaos": {}}

    def pk(label):
        return spellings.find([label])[label][0]

    def approve_slowly(first):
        for number in range(first, first + 8):
            with writing():
                header = [
                    Entry(spellings.find_or_create([label])[label][0], False, label)
                    for label in ("DOACAO", f"Termo {number % 3}")
                ]
                save(
                    [Edit(decision(f"demo-{number:03}"), publication=Publication(Header(header), Provenance.REVIEWED))],
                    Action.APPROVE,
                )
                time.sleep(0.04 * (number % 3))

    def withdraw():
        for number, field in enumerate(["secret", "withdrawn"] * 3, 50):
            acordao = decision(f"demo-{number:03}")
            with writing():
                correct(acordao.pk, decision(acordao.source_id).version, {field: True}, editor.user)

    def curate():
        build_hierarchy(publish=True)
        editing.rename(pk("Penhora"), "Constrição", None)
        undoing.undo(editing.merge(pk("Hipoteca"), pk("Usufruto"), None).pk, None)
        editing.merge(pk("Loteamento"), pk("Emolumentos"), None)
        versions.publish(
            edit_tree(placement.working().id, lambda tree: tree.merge(*list(tree.categories)[:2]), None).pk
        )

    def load():
        job = import_rows(tmp_path, [row(1, "Nova"), demo_rows()[99] | {"orgao": "Outro"}])["job"]
        import_rows(tmp_path, [row(2, "Nova")])
        undo_import(job)

    def in_own_connection(work):
        try:
            work()
        finally:
            connection.close()

    writers = [
        lambda: approve_slowly(171),
        lambda: approve_slowly(185),
        lambda: approve_slowly(1),
        withdraw,
        curate,
        load,
    ]
    with ThreadPoolExecutor(len(writers)) as pool:
        running = [pool.submit(in_own_connection, each) for each in writers]
        while not all(each.done() for each in running):
            catch_up(mirror, lambda path: api.get(path).json())
        for each in running:
            each.result()
    catch_up(mirror, lambda path: api.get(path).json())
    assert mirror["acordaos"] == {item["uuid"]: item for item in exported().values()}
    assert decision("demo-050").ementa not in api.get("/api/v1/changes/?page_size=1000").text
