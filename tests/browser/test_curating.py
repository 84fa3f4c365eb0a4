"""Judging categories, and curating the hierarchy and the vocabulary."""

import re

from playwright.sync_api import expect

from tests.support import decision, exported, row
from verbetacao.accounts.models import Role
from verbetacao.hierarchy import placement, versions
from verbetacao.jobs.models import Job
from verbetacao.jobs.running import execute


def first_concept(category_card):
    return category_card.locator(".concept").first.get_attribute("data-concept")


def publish(page):
    page.get_by_role("button", name="Publicar").click()
    expect(page.get_by_role("status")).to_contain_text("Publicada")


def test_an_editor_accepts_and_rejects_categories_and_the_export_shows_it(new_window, trained):
    versions.publish(placement.serving().id)
    page = new_window()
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
    assert accepted in shown
    assert rejected not in shown


def test_an_admin_moves_merges_reclusters_publishes_and_undoes(new_window, trained):
    page = new_window(Role.ADMIN, viewport={"width": 1400, "height": 2000})
    page.goto("/categories/tree/")
    page.get_by_role("link", name="Comparar e publicar").click()
    publish(page)
    first_export = exported()
    cards = page.locator(".cards section")
    category_ids = [card.get_attribute("data-category") for card in cards.all()]
    dragged = first_concept(cards.nth(0))
    moved_by_dialog = first_concept(cards.nth(1))

    page.locator(f'[data-concept="{dragged}"]').drag_to(cards.nth(2).locator("h2"))
    expect(page.locator(f'[data-category="{category_ids[2]}"] [data-concept="{dragged}"]')).to_be_focused()
    page.locator(f'[data-concept="{moved_by_dialog}"]').press("Enter")
    page.get_by_label("Para a categoria").select_option(category_ids[2])
    page.get_by_label("Ou sob o conceito").press("Enter")
    page.locator(f'[data-category="{category_ids[2]}"] [data-concept="{moved_by_dialog}"]').wait_for()

    page.goto(f"/categories/tree/{category_ids[3]}/")
    page.get_by_label("Fundir com").select_option(category_ids[2])
    page.get_by_role("button", name="Fundir").click()
    expect(cards).to_have_count(len(category_ids) - 1)
    page.get_by_role("button", name="Desfazer").click()
    expect(cards).to_have_count(len(category_ids))

    page.get_by_role("link", name="Agrupamento").click()
    page.get_by_label("Número de categorias").fill("5")
    page.get_by_role("button", name="Agrupar").click()
    page.wait_for_url(re.compile("/jobs/"))
    execute(Job.objects.get(kind="hierarchy").pk)
    page.get_by_role("link", name="Ver o rascunho").click()
    expect(page.locator(f'[data-category="{category_ids[2]}"] .pinned')).to_have_count(2)
    page.get_by_role("link", name="Comparar e publicar").click()
    publish(page)
    assert exported() != first_export

    page.get_by_role("link", name="Versões").click()
    page.get_by_role("button", name="Restaurar").click()
    publish(page)
    assert exported() == first_export


def test_duplicates_are_merged_and_undone_with_one_key(new_window, load):
    load(row(1, "Danos morais"), row(2, "Dano moral"), row(3, "Dano moral"))
    page = new_window(Role.ADMIN)
    page.goto("/vocabulary/duplicates/")
    with page.expect_navigation():
        page.keyboard.press("m")
    assert exported()["1"]["verbetes"] == ["Dano moral"]
    with page.expect_navigation():
        page.keyboard.press("z")
    assert exported()["1"]["verbetes"] == ["Danos morais"]
