"""Everything that leaves the site or that a reader sees. A new outlet belongs here."""

from verbetacao.corpus.models import Acordao
from verbetacao.learning.training.examples import training_set

API = ("acordaos/", "changes/", "export.csv", "export.jsonl", "verbetes/", "hierarchy/", "hierarchy.ttl")
READERS_PAGES = (
    "/",
    "/acordaos/",
    "/acordaos/?draft=on&status=secret",
    "/acordaos/?status=held",
    "/acordaos/export.csv?status=pending",
    "/vocabulary/verbetes.ttl",
)


def text_of(response):
    assert response.status_code == 200
    return b"".join(response.streaming_content).decode() if response.streaming else response.text


def outlets(api, reader, editor, typed=()):
    """Each one's text, by its name. `typed` is what an editor might look for in the add box."""
    found = {path: text_of(api.get(f"/api/v1/{path}")) for path in API}
    found |= {path: text_of(reader.get(path)) for path in READERS_PAGES}
    for word in typed:
        found[f"autocomplete {word}"] = str(editor.get("/review/calls/complete/", {"q": word}).json()["matches"])
    data = training_set()
    found["training"] = str([data.labels, *(example.document.text for example in data.examples)])
    return found


def leaks(word, api, reader, editor):
    """The outlets that hold a word."""
    found = outlets(api, reader, editor, [word])
    for acordao in Acordao.everything.filter(ementa__icontains=word):
        for client, path in ((reader, acordao.get_absolute_url()), (api, f"/api/v1/acordaos/{acordao.uuid}/")):
            found[path] = client.get(path).text
    return [name for name, text in found.items() if word.lower() in text.lower()]
