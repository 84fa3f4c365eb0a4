from playwright.sync_api import expect

from tests.processes import Site
from tests.support import DEMO, PASSWORD

APPROVED_IN_DEMO = 170


def test_from_an_empty_site_to_the_api_with_a_real_worker(page, tmp_path):
    page.set_default_timeout(60_000)
    with Site(tmp_path / "site") as site:
        page.goto(site.up())
        assert all(site.get("/health").values())
        page.get_by_label("Usuário").fill("chefe")
        page.get_by_label("Senha", exact=True).fill(PASSWORD)
        page.get_by_label("Confirmação").fill(PASSWORD)
        page.get_by_role("button", name="Criar e entrar").click()

        page.get_by_role("link", name="Importar acórdãos").click()
        page.locator("input[type=file]").first.set_input_files(DEMO)
        page.get_by_role("button", name="Enviar e ver a prévia").click()
        page.get_by_role("button", name="Importar").click()
        page.get_by_role("link", name="Continuar").click()
        # The worker trains by itself after the first import.
        page.get_by_text("Acerto da primeira sugestão").wait_for()

        page.get_by_role("link", name="Começar a revisar").click()
        choices = page.locator("#numbered .choice")
        expect(choices.first).to_be_checked()
        uuid = page.url.split("/")[-2]
        rejected = choices.nth(0).locator(".label").inner_text()
        accepted = choices.nth(7).locator(".label").inner_text()
        choices.nth(0).click()
        choices.nth(7).click()
        page.get_by_role("combobox", name="Adicionar verbete").fill("Termo inédito")
        page.get_by_role("option", name="Criar o verbete").click()
        header = page.locator("#header").inner_text()
        page.get_by_role("button", name="Aprovar").click()
        expect(page.locator("#status")).to_contain_text("Aprovado")

        token = site.run("create_token", "kollemata").stdout.splitlines()[-1]
        items = {item["uuid"]: item for item in site.get("/api/v1/acordaos/", token)["results"]}
        assert len(items) == APPROVED_IN_DEMO + 1
        assert items[uuid]["verbetacao"] == header
        assert {accepted, "Termo inédito"} <= set(items[uuid]["verbetes"])
        assert rejected not in items[uuid]["verbetes"]

        site.stop()
        assert site.process.returncode == 0
        assert not site.survivors()
