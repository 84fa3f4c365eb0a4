#!/usr/bin/env python3
"""Train Annif on a corpus and print its scores and timings, for side-by-side runs.

    python annif_peer.py CORPUS_DIR WORK_DIR [PROJECT ...]     (default: bonsai mllm ensemble)

Run it in a virtual environment of its own with `annif[omikuji]==1.5.0`. The set-up follows Annif's
SemEval-2025 entry: Omikuji Bonsai on bigrams and MLLM, in a weighted ensemble. Its header
threshold is the best one on the test set itself, which flatters the peer.
"""

import json
import os
import sys
import time
from pathlib import Path
from typing import Any

from score import fold, records, score

PROJECTS = """
[DEFAULT]
language=pt
vocab=corpus
analyzer=snowball(portuguese)
limit=100
[bonsai]
name=bonsai
backend=omikuji
ngram=2
min_df=2
cluster_balanced=False
cluster_k=100
max_depth=3
[mllm]
name=mllm
backend=mllm
[ensemble]
name=ensemble
backend=ensemble
sources=bonsai:0.8,mllm:0.2
"""
MLLM_DOCUMENTS = 4000  # it learns a few feature weights, not labels
BATCH = 32
SUGGESTIONS = 30
THRESHOLDS = (0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4)

Hits = list[dict[str, Any]]  # one decision's suggestions, best first


def use_untrained_sentence_splitter() -> None:
    """Annif downloads NLTK's punkt data on first use; Punkt's default parameters need none."""
    import nltk
    from nltk.tokenize.punkt import PunktSentenceTokenizer

    splitter = PunktSentenceTokenizer()
    nltk.tokenize._get_punkt_tokenizer = lambda language="english": splitter
    nltk.data.find = lambda *args, **kwargs: "."


def set_up_projects(work: Path, labels: list[str]) -> dict[str, Any]:
    from annif.registry import AnnifRegistry
    from annif.vocab import VocabFileTSV

    work.mkdir(parents=True, exist_ok=True)
    (work / "projects.cfg").write_text(PROJECTS)
    lines = [f"<urn:v:{number}>\t{label}\n" for number, label in enumerate(labels)]
    (work / "vocab.tsv").write_text("".join(lines), "utf-8")
    projects = AnnifRegistry(str(work / "projects.cfg"), str(work / "data"), False).get_projects()
    projects["bonsai"].vocab.load_vocabulary(VocabFileTSV(str(work / "vocab.tsv"), "pt"), force=True)
    return projects


def suggest(project: Any, test: list[dict[str, Any]], labels: list[str]) -> list[Hits]:
    from annif.corpus import Document

    ranked = []
    for start in range(0, len(test), BATCH):
        batch = [Document(record["ementa"]) for record in test[start : start + BATCH]]
        for hits in project.suggest(batch).filter(SUGGESTIONS):
            ranked.append([{"label": labels[hit.subject_id], "score": float(hit.score)} for hit in hits])
    return ranked


def write_suggestions(path: Path, test: list[dict[str, Any]], ranked: list[Hits], threshold: float) -> None:
    with path.open("w") as out:
        for record, hits in zip(test, ranked, strict=True):
            marked = [hit | {"proposed": hit["score"] >= threshold} for hit in hits]
            print(json.dumps({"id": record["id"], "suggestions": marked}), file=out)


def main(corpus: Path, work: Path, names: list[str]) -> None:
    use_untrained_sentence_splitter()
    from annif.corpus import Document, DocumentList, SubjectSet

    train = list(records(corpus / "train.jsonl.gz"))
    test = list(records(corpus / "test.jsonl.gz"))
    spellings = {fold(label): label for record in train for label in record["verbetes"]}
    ids = {key: number for number, key in enumerate(spellings)}
    labels = list(spellings.values())
    projects = set_up_projects(work, labels)
    documents = [
        Document(record["ementa"], SubjectSet(ids[fold(label)] for label in record["verbetes"])) for record in train
    ]

    for name in names:
        project = projects[name]
        started = time.perf_counter()
        if name != "ensemble":
            training_documents = documents[:MLLM_DOCUMENTS] if name == "mllm" else documents
            project.train(DocumentList(training_documents), jobs=os.cpu_count())
        trained = time.perf_counter()
        ranked = suggest(project, test, labels)
        timings = {
            "train_s": round(trained - started, 1),
            "docs_per_s": round(len(test) / (time.perf_counter() - trained)),
        }
        results = []
        for threshold in THRESHOLDS:
            write_suggestions(work / f"{name}.jsonl", test, ranked, threshold)
            results.append(score(corpus / "test.jsonl.gz", work / f"{name}.jsonl"))
        best = max(results, key=lambda result: result["micro_f1"])
        print(json.dumps({"peer": name} | best | timings), flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:] or ["bonsai", "mllm", "ensemble"])
