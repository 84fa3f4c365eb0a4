"""The manifest of a format 1 folder, translated into format 2. The files stay where they are.

Format 1 did not store the names of its features, so they are recorded here. Nothing in this file follows later changes
to the engine: a model that no longer fits it is refused by the same checks as any other.
"""

from dataclasses import dataclass
from typing import Any, TypeAlias

Description: TypeAlias = dict[str, Any]

CANDIDATE_FEATURES = """
    vote sharp_vote absolute_vote nearest_vote five_votes period_vote season_vote court_vote
    log_vote nearest density header_size has_court same_court
    linear linear_margin linear_bias word_linear weakest_word
    centroid centroid_margin cue
    phrases verbatim free alone rarest first_word last_word forms prefixes together early late
    words pairs has_words has_phrase word_trust phrase_trust trusted_words trusted_phrase
    literalness commonness label_length found_weight missing_weight
    has_year year_offset year_distance age
    merit rank uses used_once unused its_header_size text_length
""".split()
SECOND_PASS_FEATURES = """
    follows follows_surprise leads leads_surprise lift lift_surprise local local_surprise
    alike alike_surprise alike_but_apart alike_but_apart_surprise part_of part_of_surprise contains contains_surprise
    agreeing_vote first_pass log_first_pass best_first_pass total_first_pass place accepted rejected
""".split()
CATEGORY_FEATURES = "any_log_odds best_log_odds any best svm svm_root mean_svm mean_any".split()
BLEND_FEATURES = "engine known_engine known opinion opinion_probability usual".split()
# The columns of one array, which format 2 shares out among the parts that use them.
LABEL_STATISTICS = """
    uses with_words used_with_words with_phrase used_with_phrase dated years squared_years header_sizes
""".split()


@dataclass(frozen=True)
class Moved:
    """Stands in a description for a value whose files have another name, or which is one column of such a value."""

    name: str
    description: Any = None
    column: int | None = None


def as_format_2(old: Description) -> Description:
    """A folder holds a model, its categories' part, or a transformer."""
    if "gatherer" in old:
        return _model(old)
    if "direct" in old:
        return _category_model(old)
    return _transformer(old)


def _model(old: Description) -> Description:
    return old | {
        "tfidf": Moved("model.terms", old["terms"]),
        "gatherer": _gatherer(old["gatherer"]),
        "ranker": old["ranker"] | {"second_pass_features": SECOND_PASS_FEATURES},
        "rerankers": [],
    }


def _gatherer(old: Description) -> Description:
    def learned(key: str) -> Moved:
        return Moved(f"model.gatherer.sources.{key}", old["sources"][key])

    def statistics(*keys: str) -> Description:
        return {key: Moved("model.gatherer.sources.habits", column=LABEL_STATISTICS.index(key)) for key in keys}

    archive = {
        "decision_count": old["sources"]["decisions"],
        "headers": learned("headers"),
        "cooccurrences": learned("companions"),
        "origins": Moved("model.gatherer.origins", old["origins"]),
        "lexicon": Moved("model.gatherer.lexicon", old["lexicon"]),
        **statistics("uses", "header_sizes"),
    }
    svms = {"by_label": learned("linear"), "by_word": learned("word_linear"), "label_words": learned("label_words")}
    sources = [
        {"KIND": "votes"},
        {"KIND": "svms", **svms},
        {"KIND": "profiles", "centroids": learned("centroids"), "cues": learned("cues")},
        {"KIND": "literal", **statistics("with_words", "used_with_words", "with_phrase", "used_with_phrase")},
        {"KIND": "period", **statistics("dated", "years", "squared_years")},
    ]
    return {"archive": archive, "sources": sources, "eligible": None, "feature_names": CANDIDATE_FEATURES}


def _category_model(old: Description) -> Description:
    return {
        "svms": Moved("model.direct", old["direct"]),
        "networks": old["networks"],
        "held_out_ids": Moved("model.held_ids"),
        "held_out_probabilities": Moved("model.held_probabilities"),
        "feature_names": CATEGORY_FEATURES,
    }


def _transformer(old: Description) -> Description:
    categories = [_outputs(f"model.categories.{number}", blend) for number, blend in enumerate(old["categories"])]
    return {
        "KIND": "encoder",
        "network": Moved("."),  # its files lie beside the manifest
        "labels": _outputs("model.verbetes", old["verbetes"]),
        "categories": categories,
        "hierarchy_id": old["hierarchy"],
        "training_ids": Moved("model.taught"),
    }


def _outputs(name: str, old: Description) -> Description:
    return {
        "ids": Moved(f"{name}.ids"),
        "first_output": old["first_output"],
        "usual": Moved(f"{name}.usual"),
        "blend": {"weights": Moved(f"{name}.weights"), "feature_names": BLEND_FEATURES},
    }
