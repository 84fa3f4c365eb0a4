from tests.processes import Site
from tests.support import DEMO


def test_commands_start_and_stop_their_own_database_and_fail_in_one_line(tmp_path):
    with Site(tmp_path / ("a very long name for a folder " * 4)) as site:
        together = [site.start("import_acordaos", DEMO) for _ in range(2)]
        assert [process.wait() for process in together] == [0, 0]
        assert site.run("import_acordaos", DEMO).stdout == "0 added, 0 updated, 200 unchanged, 0 rejected\n"
        failed = site.run("import_acordaos", "missing.csv", check=False)
        assert failed.returncode == 1 and failed.stderr.count("\n") == 1 and "missing.csv" in failed.stderr
        assert not site.survivors()


def test_the_demo_keeps_to_its_own_folder_and_servers(tmp_path):
    with Site(tmp_path / "site", DATABASE_URL="postgres://nobody@%2Fnowhere/real") as site:
        assert site.up("demo")
        site.stop()
        assert (site.home / "demo" / "files" / "models").exists() and not (site.home / "files").exists()
