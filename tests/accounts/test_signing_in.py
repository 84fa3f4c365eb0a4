import pytest

from tests.support import PASSWORD
from verbetacao.accounts import links
from verbetacao.accounts.models import Role, User

pytestmark = pytest.mark.django_db


def test_the_setup_link_makes_one_administrator(client):
    path = links.setup_path()
    form = {"username": "chefe", "password1": PASSWORD, "password2": PASSWORD}
    assert client.post("/setup/forged/", form).status_code == 404
    assert client.post(path, form).status_code == 302
    assert client.post(path, form | {"username": "outro"}).status_code == 404
    assert User.objects.values_list("username", "role").get() == ("chefe", Role.ADMIN)


def test_guessing_passwords_is_throttled_whatever_the_case(client, person):
    person(Role.EDITOR)
    for attempt in range(8):
        client.post("/sign-in/", {"username": "EDITOR" if attempt % 2 else "editor", "password": "errada"})
    assert client.post("/sign-in/", {"username": "Editor", "password": PASSWORD}).status_code == 429


def test_a_new_person_chooses_a_password_by_a_link_that_works_once(admin, client):
    link = admin.post("/admin/users/", {"username": "nova", "role": Role.EDITOR, "is_active": "on"}).context["link"]
    link = link.removeprefix("http://localhost")
    client.post(client.get(link).url, {"new_password1": PASSWORD, "new_password2": PASSWORD})
    assert client.get("/review/").status_code == 200
    assert not client.get(link).context["validlink"]


def test_deactivating_signs_a_person_out_and_the_last_admin_stays(admin, editor):
    admin.post(f"/admin/users/{editor.user.pk}/", {"username": "editor", "role": Role.EDITOR})
    assert editor.get("/review/").status_code == 302
    admin.post(f"/admin/users/{admin.user.pk}/", {"username": "admin", "role": Role.READER, "is_active": "on"})
    assert User.objects.get(username="admin").is_admin


def test_pages_are_in_portuguese_until_english_is_chosen(client):
    assert "Entrar" in client.get("/sign-in/", headers={"accept-language": "en"}).text
    client.post("/language/", {"language": "en"})
    assert "Sign in" in client.get("/sign-in/").text
