from ontology.text.folding import label_key


def test_labels_that_differ_in_case_accents_spacing_or_punctuation_share_a_key():
    assert len({label_key(each) for each in ("Boa-fé", "BOA FE", "boafé", " boa–fé. ")}) == 1
    assert label_key("Lei n.º 6.015") == label_key("lei n 6015")


def test_numbers_stay_apart():
    assert label_key("Art. 12, § 3") != label_key("Art. 123")
