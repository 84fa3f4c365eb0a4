import tarfile

import pytest

from tests.faults import PARTS, Trial
from tests.processes import Site
from tests.support import DEMO, demo_rows

STATE = """
from verbetacao.accounts.models import User
from verbetacao.corpus.models import Revision
print(list(User.objects.values()), list(Revision.objects.values()))
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site")) as made:
        made.run("import_acordaos", DEMO)
        made.run("train")
        made.up()
        yield made


def test_nothing_is_lost_when_every_process_is_killed(site, tmp_path):
    trial = Trial(site, demo_rows() * 2, editors=2, pause=0.5)
    trial.during_work(lambda: trial.kill(*PARTS), tmp_path)
    assert trial.verify(tmp_path) > 0


def test_a_backup_of_a_live_site_restores_to_the_same_export_history_users_and_model(site, tmp_path):
    def contents(of_site):
        export = tmp_path / "export.jsonl"
        suggested = tmp_path / "suggested.jsonl"
        of_site.run("export_acordaos", "--output", export)
        of_site.run("suggest", DEMO, "--output", suggested)
        return of_site.python(STATE), export.read_text(), suggested.read_text()

    backup = tmp_path / "site.tar"
    site.run("backup", backup)
    with Site(tmp_path / "restored") as restored:
        restored.run("restore", backup)
        assert contents(restored) == contents(site)

        # As if a new version had brought a migration.
        restored.run("migrate", "corpus", "0003")
        restored.run("create_token", "after the upgrade")
        assert tarfile.is_tarfile(next((restored.home / "backups").glob("before-upgrade-*.tar")))
    assert "in use" in site.run("restore", backup, "--overwrite", check=False).stderr


def test_the_deployment_checks_are_clean_behind_https(tmp_path):
    site = Site(tmp_path, VERBETACAO_URL="https://verbetacao.example")
    checked = site.run("check", "--deploy", "--fail-level", "WARNING")
    assert "no issues" in checked.stdout
