import json

from tests.processes import Site
from tests.upgrade.test_upgrade import BACKUP, EXPECTED

TEXT = "O registro da escritura depende da prova do pagamento do imposto de transmissão pelo comprador."
# One process for many steps, since each command would start and stop the database.
STEPS = f"""
import json
from django.conf import settings
from django.core.management import call_command
from django.test import Client
from docs.mirror import catch_up
from verbetacao.accounts.models import Token, User
from verbetacao.accounts.tokens import create_token, revoke_token
from verbetacao.core.db import caching
from verbetacao.corpus.corrections import correct
from verbetacao.corpus.models import PUBLISHED, Acordao
from verbetacao.core.errors import UserError
from verbetacao.local.backups import restoring

def client(token):
    return Client(headers={{"host": "localhost", "authorization": f"Bearer {{token}}"}})

def send(*rows):
    api = client(create_token("new", "write"))
    return api.post("/api/v1/acordaos/", {{"acordaos": rows}}, "application/json").json()["results"]

def mirrored(mirror):
    api = client(create_token("new"))
    catch_up(mirror, lambda path: api.get(path).json())
    return sorted(item["id"] for item in mirror["acordaos"].values())

def published():
    return sorted(Acordao.objects.filter(PUBLISHED).values_list("source_id", flat=True))

def model_files():
    return {{str(path): path.read_bytes() for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()}}

def restore(path):
    try:
        call_command("restore", path, overwrite=True)
    except UserError as error:
        return str(error)
    finally:
        caching.forget_all()

restore({str(BACKUP)!r})
call_command("backup", "before.tar")
found = {{"at_first": published()}}
later = {{"id": "later", "ementa": "Penhora do salário.", "verbetacao": "Penhora"}}
send({{"id": "demo-001", "segredo_justica": True}}, later)
send({{"id": "later-secret", "ementa": {TEXT!r}, "segredo_justica": True}})
withdrawn = Acordao.objects.get(source_id="demo-004")
correct(withdrawn.pk, withdrawn.version, {{"withdrawn": True}}, None)
revoke_token(Token.objects.get(name="mirror").pk)
User.objects.filter(username="admin").update(is_active=False)
User.objects.filter(username="editor").update(role=1)
User.objects.create(username="successor", role=3)
mirror = {{"cursor": 0, "acordaos": {{}}}}
found["mirror_before"] = mirrored(mirror)

next(settings.MEDIA_ROOT.glob("models/*/manifest.json")).with_name("marker").touch()
healthy = published(), model_files()
usual = restoring.STOP_JOBS
restoring.STOP_JOBS = "SELECT 1 / 0"
found["failure"] = restore("before.tar")
restoring.STOP_JOBS = usual
found["unharmed"] = healthy == (published(), model_files())

for name, path in (("released", {str(BACKUP)!r}), ("todays", "before.tar")):
    assert restore(path) is None
    found[name] = {{
        "published": published(),
        "mirror": mirrored(mirror),
        "token": client({EXPECTED["token"]!r}).get("/api/v1/acordaos/").status_code,
        "people": list(User.objects.filter(is_active=True).values_list("username", "role")),
        "copy": send({{"ementa": {TEXT!r}, "verbetacao": "Registro"}})[0]["published"],
    }}
print(json.dumps(found))
"""


def test_a_restore_keeps_later_seals_and_revocations_and_one_that_fails_changes_nothing(tmp_path, pytestconfig):
    with Site(tmp_path / "site", PYTHONPATH=str(pytestconfig.rootpath)) as site:
        found = json.loads(site.python(STEPS).splitlines()[-1])
        assert "--overwrite" in site.run("restore", BACKUP, check=False).stderr
    assert found["unharmed"] and found["failure"].endswith("the site is as it was. psql failed: division by zero")
    assert "later" in found["mirror_before"]
    remaining = [source_id for source_id in found["at_first"] if source_id not in ("demo-001", "demo-004")]
    assert len(remaining) == len(found["at_first"]) - 2
    for restored in (found["released"], found["todays"]):
        assert restored == {
            "published": remaining,
            "mirror": remaining,
            "token": 401,
            "people": [["editor", 1], ["successor", 3]],
            "copy": False,
        }
