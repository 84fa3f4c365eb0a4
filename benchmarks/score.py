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
from typing import Any


def fold(label: str) -> str:
    letters = (c for c in unicodedata.normalize("NFKD", label.casefold()) if not unicodedata.combining(c))
    return " ".join(re.sub(r"[^a-z0-9]+", " ", "".join(letters)).split())


def records(path: str | Path) -> Iterator[dict[str, Any]]:
    opener = gzip.open if str(path).endswith(".gz") else open
    with opener(path, "rt", encoding="utf-8") as lines:
        yield from (json.loads(line) for line in lines if line.strip())


def score(gold_path: str | Path, suggestions_path: str | Path) -> dict[str, float]:
    answers = {str(r["id"]): r["suggestions"] for r in records(suggestions_path)}
    totals = dict.fromkeys(["p@1", "f1@5", "ndcg@10", "recall@10"], 0.0)
    bins = [[0.0, 0.0] for _ in range(10)]  # summed score and hits of the top 10, by score decile
    documents = shown = proposed = proposed_hits = relevant = 0
    for record in records(gold_path):
        gold = {fold(v) for v in record["verbetes"]}
        ranked: dict[str, dict[str, Any]] = {}
        for suggestion in answers.get(str(record["id"]), []):
            ranked.setdefault(fold(suggestion["label"]), suggestion)
        hits = [label in gold for label in ranked][:10]
        ideal = sum(1 / math.log2(i + 2) for i in range(min(len(gold), 10)))
        totals["p@1"] += sum(hits[:1])
        totals["f1@5"] += 2 * sum(hits[:5]) / (len(hits[:5]) + len(gold))
        totals["ndcg@10"] += sum(hit / math.log2(i + 2) for i, hit in enumerate(hits)) / ideal
        totals["recall@10"] += sum(hits) / len(gold)
        for suggestion, hit in zip(ranked.values(), hits, strict=False):
            decile = bins[min(int(suggestion["score"] * 10), 9)]
            decile[0] += suggestion["score"]
            decile[1] += hit
        header = {label for label, suggestion in ranked.items() if suggestion.get("proposed")}
        documents += 1
        shown += len(hits)
        proposed += len(header)
        proposed_hits += len(header & gold)
        relevant += len(gold)
    result = {name: total / documents for name, total in totals.items()}
    result["micro_f1"] = 2 * proposed_hits / (proposed + relevant)
    result["calibration_error"] = sum(abs(mass - right) for mass, right in bins) / max(shown, 1)
    return {name: round(value, 4) for name, value in result.items()}


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    print(json.dumps(score(sys.argv[1], sys.argv[2])))
