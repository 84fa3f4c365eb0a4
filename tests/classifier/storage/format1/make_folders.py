"""How folders.tar.xz was made. It runs under commit 04d45a7 alone, from that commit's root:

PYTHONPATH=. python make_folders.py OUT && tar -C OUT -cJf folders.tar.xz .
"""

import json
import sys
from datetime import date
from pathlib import Path
from tempfile import mkdtemp

import numpy as np
import torch
from classifier.blending import Blend, Blends
from classifier.transformer.network import Network
from ontology.header import flattened, parse
from scipy.sparse import csr_array

from classifier.categories import CategoryModel, Support
from classifier.records import Document, Example
from classifier.storage import files
from classifier.training import train
from tests.encoders import random_encoder

CATEGORIES = 3
out = Path(sys.argv[1])
torch.cpu._is_avx512_bf16_supported = lambda: False  # full precision, which every machine agrees on

ids = {}
examples = []
rows = [json.loads(line) for line in Path("verbetacao/local/demo/acordaos.jsonl").read_text().splitlines()]
for row in [row for row in rows if row["verbetacao"]][:93]:
    entries = flattened(parse(row["verbetacao"]))
    labels = [ids.setdefault(label, 100 + len(ids)) for label, _ in entries]
    document = Document(row["ementa"], row["tribunal"], date.fromisoformat(row["data"]))
    examples.append(Example(len(examples), document, labels, [joined for _, joined in entries]))
documents = [example.document for example in examples[90:]]
examples = examples[:90]

model = train(examples, {label_id: label for label, label_id in ids.items()})
files.save(model, out / "model")
predictions = model.predict(documents)

leads = {label_id: [label_id % CATEGORIES] for label_id in ids.values()}
truth = np.eye(CATEGORIES, dtype=np.float32)[[example.labels[0] % CATEGORIES for example in examples]]
categories = CategoryModel.fit(model, leads, csr_array(truth), [True] * len(examples))
files.save(categories, out / "categories")
support = Support.of([[(leads[label], chance) for label, chance in each.ranked] for each in predictions], CATEGORIES)
chances = categories.probabilities(model.read(documents).vectors, support)

texts = [document.text for document in documents]
sizes = {"hidden_size": 4, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 4}
known = np.array(sorted(ids.values())[::2])
network = Network(random_encoder(mkdtemp(), texts, **sizes), len(known) + CATEGORIES, 16)
random = np.random.default_rng(0)
columns = np.arange(CATEGORIES)
of_labels = Blend(known, 0, random.normal(size=len(known)), random.random(7))
of_categories = Blend(columns, len(known), random.normal(size=CATEGORIES), random.random(7))
network.save(out / "transformer")
files.save(Blends(of_labels, (of_categories,), 5, np.array([1, 2, 3])), out / "transformer")
outputs = network.log_odds(network.tokenise(texts))
reranked = model.revise(predictions, lambda labels, probabilities: of_labels.rerank(labels, probabilities, outputs))

expected = {
    "documents": [[document.text, document.court, document.day.isoformat()] for document in documents],
    "predictions": [[each.ranked, each.header] for each in predictions],
    "categories": chances.tolist(),
    "reranked": [[each.ranked, each.header] for each in reranked],
    "reranked_categories": of_categories.probabilities(np.tile(columns, (3, 1)), chances, outputs).tolist(),
}
(out / "expected.json").write_text(json.dumps(expected))
