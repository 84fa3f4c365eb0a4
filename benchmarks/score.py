#!/usr/bin/env python3
"""Score ranked suggestions against a corpus's own verbetes, independently of the product.

    score.py GOLD.jsonl[.gz] SUGGESTIONS.jsonl

A suggestions line: {"id": ..., "suggestions": [{"label": ..., "score": ..., "proposed": bool}]},
best first. Labels match once case, accents and punctuation are folded. Every gold verbete counts,
those never seen in training too, and a decision with no line scores zero.
"""

import gzip
import json
import math
import re
import sys
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import Any

TOP = 10  # how many suggestions are scored
DECILES = 10


def fold(label: str) -> str:
    decomposed = unicodedata.normalize("NFKD", label.casefold())
    unaccented = "".join(character for character in decomposed if not unicodedata.combining(character))
    return " ".join(re.findall(r"[a-z0-9]+", unaccented))


def records(path: str | Path) -> Iterator[dict[str, Any]]:
    opener = gzip.open if str(path).endswith(".gz") else open
    with opener(path, "rt", encoding="utf-8") as lines:
        yield from (json.loads(line) for line in lines if line.strip())


def by_folded_label(suggestions: list[dict[str, Any]]) -> dict[str, dict[str, Any]]:
    """In their order. Of those that fold alike, the first counts."""
    ranked: dict[str, dict[str, Any]] = {}
    for suggestion in suggestions:
        ranked.setdefault(fold(suggestion["label"]), suggestion)
    return ranked


def discounted_gain(hits: list[bool]) -> float:
    return sum(hit / math.log2(rank + 1) for rank, hit in enumerate(hits, 1))


def ranking_scores(hits: list[bool], gold_count: int) -> dict[str, float]:
    """Of one decision. `hits` says which of its top suggestions are right."""
    ideal = [True] * min(gold_count, TOP)
    return {
        "p@1": sum(hits[:1]),
        "f1@5": 2 * sum(hits[:5]) / (len(hits[:5]) + gold_count),
        "ndcg@10": discounted_gain(hits) / discounted_gain(ideal),
        "recall@10": sum(hits) / gold_count,
    }


def calibration_error(shown: list[tuple[float, bool]]) -> float:
    """How far the scores are from the share that is right, by score decile. Each pair is a score and a hit."""
    excess_by_decile = [0.0] * DECILES
    for probability, hit in shown:
        decile = min(int(probability * DECILES), DECILES - 1)
        excess_by_decile[decile] += probability - hit
    return sum(map(abs, excess_by_decile)) / max(len(shown), 1)


def score(gold_path: str | Path, suggestions_path: str | Path) -> dict[str, float]:
    answers = {str(line["id"]): line["suggestions"] for line in records(suggestions_path)}
    by_decision = []
    shown: list[tuple[float, bool]] = []
    proposed_count = 0
    proposed_hits = 0
    gold_count = 0
    for record in records(gold_path):
        gold = {fold(label) for label in record["verbetes"]}
        ranked = by_folded_label(answers.get(str(record["id"]), []))
        top = list(ranked)[:TOP]
        by_decision.append(ranking_scores([label in gold for label in top], len(gold)))
        shown += [(ranked[label]["score"], label in gold) for label in top]
        header = {label for label, suggestion in ranked.items() if suggestion.get("proposed")}
        proposed_count += len(header)
        proposed_hits += len(header & gold)
        gold_count += len(gold)
    result = {name: fmean(scores[name] for scores in by_decision) for name in by_decision[0]}
    result["micro_f1"] = 2 * proposed_hits / (proposed_count + gold_count)
    result["calibration_error"] = calibration_error(shown)
    return {name: round(value, 4) for name, value in result.items()}


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    print(json.dumps(score(sys.argv[1], sys.argv[2])))
