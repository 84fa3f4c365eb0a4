import re

from playwright.sync_api import expect

from tests.support import decision, exported, row
from verbetacao.accounts.models import Role
from verbetacao.hierarchy import placement, versions
from verbetacao.jobs.models import Job
from verbetacao.jobs.running import execute


def test_an_editor_accepts_and_rejects_categories_and_the_export_shows_it(window, trained):
    versions.publish(placement.serving().id)
    page = window()
    page.goto(f"/review/{decision('demo-200').uuid}/")
    first = page.locator("#categories .choice").first
    expect(first).to_be_checked()
    rejected = first.locator(".label").inner_text()
    accepted = page.locator("#add-category option").last.inner_text()
    page.keyboard.press("Shift+Digit1")
    page.get_by_label("Adicionar categoria").select_option(label=accepted)
    shown = page.locator("#categories [aria-checked=true] .label").all_inner_texts()
    page.keyboard.press("Enter")
    expect(page.locator("#status")).to_contain_text("Aprovado")
    assert exported()["demo-200"]["categories"] == sorted(shown)
    assert accepted in shown and rejected not in shown


def test_an_admin_moves_merges_reclusters_publishes_and_undoes(window, trained):
    page = window(Role.ADMIN, viewport={"width": 1400, "height": 2000})
    page.goto("/categories/tree/")
    page.get_by_role("link", name="Comparar e publicar").click()
    page.get_by_role("button", name="Publicar").click()
    expect(page.get_by_role("status")).to_contain_text("Publicada")
    original = exported()
    cards = page.locator(".cards section")
    homes = [card.get_attribute("data-category") for card in cards.all()]
    dragged, typed = (cards.nth(place).locator(".concept").first.get_attribute("data-concept") for place in (0, 1))

    page.locator(f'[data-concept="{dragged}"]').drag_to(cards.nth(2).locator("h2"))
    expect(page.locator(f'[data-category="{homes[2]}"] [data-concept="{dragged}"]')).to_be_focused()
    page.locator(f'[data-concept="{typed}"]').press("Enter")
    page.get_by_label("Para a categoria").select_option(homes[2])
    page.get_by_label("Ou sob o conceito").press("Enter")
    page.locator(f'[data-category="{homes[2]}"] [data-concept="{typed}"]').wait_for()

    page.goto(f"/categories/tree/{homes[3]}/")
    page.get_by_label("Fundir com").select_option(homes[2])
    page.get_by_role("button", name="Fundir").click()
    expect(cards).to_have_count(len(homes) - 1)
    page.get_by_role("button", name="Desfazer").click()
    expect(cards).to_have_count(len(homes))

    page.get_by_role("link", name="Agrupamento").click()
    page.get_by_label("Número de categorias").fill("5")
    page.get_by_role("button", name="Agrupar").click()
    page.wait_for_url(re.compile("/jobs/"))
    execute(Job.objects.get(kind="hierarchy").pk)
    page.get_by_role("link", name="Ver o rascunho").click()
    expect(page.locator(f'[data-category="{homes[2]}"] .pinned')).to_have_count(2)
    page.get_by_role("link", name="Comparar e publicar").click()
    page.get_by_role("button", name="Publicar").click()
    expect(page.get_by_role("status")).to_contain_text("Publicada")
    assert exported() != original

    page.get_by_role("link", name="Versões").click()
    page.get_by_role("button", name="Restaurar").click()
    page.get_by_role("button", name="Publicar").click()
    expect(page.get_by_role("status")).to_contain_text("Publicada")
    assert exported() == original


def test_duplicates_are_merged_and_undone_with_one_key(window, load):
    load(row(1, "Danos morais"), row(2, "Dano moral"), row(3, "Dano moral"))
    page = window(Role.ADMIN)
    page.goto("/vocabulary/duplicates/")
    with page.expect_navigation():
        page.keyboard.press("m")
    assert exported()["1"]["verbetes"] == ["Dano moral"]
    with page.expect_navigation():
        page.keyboard.press("z")
    assert exported()["1"]["verbetes"] == ["Danos morais"]
