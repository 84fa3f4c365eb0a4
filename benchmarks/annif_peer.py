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


def use_untrained_sentence_splitter() -> None:
    """Annif downloads NLTK's punkt data on first use; Punkt's default parameters need none."""
    import nltk
    from nltk.tokenize.punkt import PunktSentenceTokenizer

    splitter = PunktSentenceTokenizer()
    nltk.tokenize._get_punkt_tokenizer = lambda language="english": splitter
    nltk.data.find = lambda *args, **kwargs: "."


def main(corpus: Path, work: Path, names: list[str]) -> None:
    use_untrained_sentence_splitter()
    from annif.corpus import Document, DocumentList, SubjectSet
    from annif.registry import AnnifRegistry
    from annif.vocab import VocabFileTSV

    train, test = (list(records(corpus / f"{part}.jsonl.gz")) for part in ("train", "test"))
    labels = {fold(v): v for r in train for v in r["verbetes"]}
    ids = {key: i for i, key in enumerate(labels)}
    spelled = list(labels.values())
    work.mkdir(parents=True, exist_ok=True)
    (work / "projects.cfg").write_text(PROJECTS)
    (work / "vocab.tsv").write_text("".join(f"<urn:v:{i}>\t{v}\n" for i, v in enumerate(spelled)), "utf-8")
    registry = AnnifRegistry(str(work / "projects.cfg"), str(work / "data"), False)
    projects = registry.get_projects()
    projects["bonsai"].vocab.load_vocabulary(VocabFileTSV(str(work / "vocab.tsv"), "pt"), force=True)
    documents = [Document(r["ementa"], SubjectSet(ids[fold(v)] for v in r["verbetes"])) for r in train]

    for name in names:
        project = projects[name]
        started = time.perf_counter()
        if name != "ensemble":
            project.train(DocumentList(documents[: MLLM_DOCUMENTS if name == "mllm" else None]), jobs=os.cpu_count())
        trained = time.perf_counter()
        ranked = [
            [{"label": spelled[hit.subject_id], "score": float(hit.score)} for hit in hits]
            for start in range(0, len(test), BATCH)
            for hits in project.suggest([Document(r["ementa"]) for r in test[start : start + BATCH]]).filter(30)
        ]
        timings = {
            "train_s": round(trained - started, 1),
            "docs_per_s": round(len(test) / (time.perf_counter() - trained)),
        }
        results = []
        for threshold in (0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4):
            with (work / f"{name}.jsonl").open("w") as out:
                for record, hits in zip(test, ranked, strict=True):
                    marked = [hit | {"proposed": hit["score"] >= threshold} for hit in hits]
                    print(json.dumps({"id": record["id"], "suggestions": marked}), file=out)
            results.append(score(corpus / "test.jsonl.gz", work / f"{name}.jsonl"))
        print(json.dumps({"peer": name} | max(results, key=lambda r: r["micro_f1"]) | timings), flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:] or ["bonsai", "mllm", "ensemble"])
