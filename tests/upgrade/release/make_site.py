"""How backup.tar.gz and expected.json were made. It runs under commit 04d45a7 alone, in an empty home:

verbetacao shell -c "import runpy; runpy.run_path('make_site.py')" && verbetacao backup backup.tar && gzip backup.tar
"""

import json
from pathlib import Path
from tempfile import mkdtemp
from uuid import uuid4

from django.conf import settings
from verbetacao.curation import editing, placement, versions

from verbetacao.accounts.models import Role, Token, User
from verbetacao.accounts.tokens import create_token, revoke_token
from verbetacao.catalog.export import Exporter
from verbetacao.corpus import corrections, spellings
from verbetacao.corpus.models import VISIBLE, Acordao, Revision
from verbetacao.jobs.running import run_here
from verbetacao.review.approving import Submission, approve

SECRET = "A guarda da menina Zuleica fica com a avó materna, que dela cuida desde o abandono pelos pais."
UNDONE = "A adoção do menino Xisto dispensa o cadastro, pois o vínculo com o casal já dura seis anos."
PUBLIC = "O furto cometido sem violência não impede a sub-rogação do segurador nos direitos do dono."


def load(*rows):
    path = Path(mkdtemp()) / "rows.jsonl"
    path.write_text("".join(json.dumps(each) + "\n" for each in rows))
    return run_here("import", path=str(path))


def decision(source_id):
    return Acordao.objects.get(source_id=source_id)


def verbete(label):
    return spellings.find([label])[label][0]


admin = User.objects.create(username="admin", role=Role.ADMIN)
editor = User.objects.create(username="editor", role=Role.EDITOR)
User.objects.create(username="former", is_active=False)
token, revoked = create_token("mirror", "write"), create_token("old")
revoke_token(Token.objects.get(name="old").pk)

demo = [json.loads(line) for line in (settings.PACKAGE / "local/demo/acordaos.jsonl").read_text().splitlines()]
load(*demo[:70], *demo[-5:])
load(
    {
        "id": "secret",
        "tribunal": "Vara Reservada",
        "ementa": SECRET,
        "verbetacao": "Guarda de Zuleica",
        "sigilo": "sim",
    },
    {"id": "leaked", "ementa": SECRET.replace("materna", "paterna"), "verbetacao": "Guarda"},
    {"id": "public", "ementa": PUBLIC, "verbetacao": "Sub-rogação", "fonte": "Diário"},
)
run_here("undo-import", job=load({"id": "undone", "ementa": UNDONE, "sigilo": "sim"}).pk)
corrections.correct(decision("demo-002").pk, 1, {"withdrawn": True}, editor)
corrections.correct(decision("demo-003").pk, 1, {"orgao": "Câmara Especial"}, editor)
editing.merge(verbete("Guarda de Zuleica"), verbete("Penhora"), admin)
editing.merge(verbete("Credor"), verbete("Devedor"), admin)
editing.rename(verbete("Hipoteca"), "Garantia hipotecária", admin)

run_here("train")
versions.publish(placement.serving().id)
run_here("categories")
(led,) = placement.published().of_label("Penhora")
other = next(each for each in placement.published().tree.categories if each != led)
header = [{"label": "Penhora", "qualifies": False}, {"label": "Termo do editor", "qualifies": True}]
verdicts = {str(led): False, str(other): True}
approve(decision("demo-200"), Submission(uuid4(), header, 1, [verbete("Devedor")], categories=verdicts), editor)
with versions.editing(placement.working().id, admin) as tree:
    tree.rename(led, "Nome em rascunho")

history = Revision.objects.order_by("pk").values_list("acordao", "action", "user", "before", "after", "details")
expected = {
    "token": token,
    "revoked_token": revoked,
    "export": list(Exporter().items(Acordao.objects.filter(VISIBLE))),
    "history": list(history),
}
Path("expected.json").write_text(json.dumps(expected, ensure_ascii=False) + "\n")
