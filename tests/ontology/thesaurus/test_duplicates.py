import pytest

from ontology.thesaurus import duplicates


def proposed(*labels):
    filler = [
        f"{word} {number}"
        for word in ("impossibilidade", "desprovido", "legalidade", "prescrição")
        for number in range(9)
    ]
    labels = dict(enumerate([*labels, *filler]))
    return [pair.reason for pair in duplicates.find(labels, dict.fromkeys(labels, 1))]


@pytest.mark.parametrize(
    ("one", "other", "reason"),
    [
        ("Danos morais", "Dano moral", "plural"),
        ("Acção", "Ação", "spelling"),
        ("Impossiblidade", "Impossibilidade", "spelling"),
        ("Art. 5 da CF", "Artigo 5º da Constituição Federal", "abbreviation"),
        ("Perda do objeto", "Perda de objeto", "links"),
        ("Ordem denegada", "Denegada a ordem", "order"),
    ],
)
def test_probable_duplicates_are_proposed(one, other, reason):
    assert proposed(one, other) == [reason]


@pytest.mark.parametrize(
    "pair",
    [
        ("RECURSO PROVIDO", "RECURSO DESPROVIDO"),
        ("Recurso provido", "Recurso não provido"),
        ("Legalidade", "Ilegalidade"),
        ("Art. 121", "Art. 122"),
        ("Art. 5 da Lei 7", "Art. 7 da Lei 5"),
        ("Art. 5, a", "Art. 5, e"),
        ("Inciso I", "Inciso II"),
        ("Com justa causa", "Sem justa causa"),
        ("Prescrição", "Proscrição"),
        ("pais", "país"),
    ],
)
def test_opposites_and_different_numbers_are_never_proposed(pair):
    assert proposed(*pair) == []
