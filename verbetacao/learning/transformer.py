"""The job that adds a fine-tuned encoder to the model in service, if that makes it better."""

import time
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from scipy.sparse import hstack

from classifier import files
from classifier.blending import Blend, Blends
from classifier.categories import CategoryModel, chosen
from classifier.evaluation import HeldOut
from classifier.matrices import Array, indicator
from classifier.metrics import measures
from classifier.records import Example
from classifier.transformer.recipe import Recipe
from ontology.occurrences import incidence
from verbetacao.errors import UserError
from verbetacao.jobs.running import Run
from verbetacao.learning import categories, promotion, serving, storage, tuning
from verbetacao.learning.examples import training_set

MIN_USES, MOST_VERBETES = 5, 2000
MIN_HELD_OUT = 30
MIN_GAIN = 0.002  # in F1@5


def add(run: Run, **options: Any) -> dict[str, Any]:
    """The encoder learns without the first fold that the engine held out, and both are then judged on that fold."""
    started, engine, data = time.monotonic(), serving.engine(), training_set()
    model, recipe = engine.model, Recipe(**options, thresholds=())
    examples, held = {example.id: example for example in data.examples}, model.held_out
    first_fold = held.folds == held.folds.min(initial=99)
    kept = first_fold & np.isin(held.ids, list(examples))
    if min(kept.sum(), 6 * (kept & held.scored).sum(), 2 * (kept & ~held.scored).sum()) < MIN_HELD_OUT:
        raise UserError(_("Too few decisions are approved to tell whether a transformer helps."))
    held, aside = held.select(kept), set(held.ids[first_fold].tolist())
    # Only those that the engine learned from: a newer one could be a twin of a held-out text.
    taught = [examples[pk] for pk in model.example_ids.tolist() if pk in examples and pk not in aside]
    tested = [examples[pk] for pk in held.ids.tolist()]

    uses = Counter(label for example in taught for label in set(example.labels))
    verbetes = np.array(
        sorted(label for label, count in uses.most_common(MOST_VERBETES) if count >= MIN_USES), np.int64
    )
    if not len(verbetes):
        raise UserError(_("Too few decisions are approved to tell whether a transformer helps."))
    hierarchy = engine.categoriser.hierarchy if engine.categoriser else None
    in_categories = categories.truth(hierarchy) if hierarchy else {}
    width = len(hierarchy.tree.categories) if hierarchy else 0

    def targets(some: list[Example]) -> Array:
        by_category = indicator([in_categories.get(each.id, ()) for each in some], width)
        return (
            hstack([incidence([each.labels for each in some], verbetes.tolist()), by_category]).astype(bool).toarray()
        )

    with tuning.fine_tuning(run) as checkpoint:
        from classifier.transformer.fitting import FineTuning

        fitting = FineTuning(recipe, [each.document.text for each in taught], targets(taught), checkpoint)
        validation = [each for each, scored in zip(tested, held.scored, strict=True) if not scored][:1000]
        fitting.run(
            [each.document.text for each in validation], targets(validation), lambda history: tuning.show(run, history)
        )
        run.progress(gettext_noop("Comparing with the model in service"), 0.99)
        network = fitting.best_network()
        outputs = network.log_odds(network.tokenise([each.document.text for each in tested]))

        headers, learn = {each.id: set(each.labels) for each in tested}, ~held.scored
        hits = np.array([np.isin(labels, each.labels) for labels, each in zip(held.labels, tested, strict=True)])
        blend = Blend.fit(verbetes, 0, held.labels[learn], held.probabilities[learn], outputs[learn], hits[learn])
        labels, chances = blend.rerank(held.labels, held.probabilities, outputs)
        before = held.judge(headers).scores()
        after = (
            replace(held, labels=labels, probabilities=chances, proposed=model.style.proposed(chances))
            .judge(headers)
            .scores()
        )
        result = run.job.result | {"before": before, "after": after}
        if after["f1@5"] < before["f1@5"] + MIN_GAIN:
            return result

        fitted = engine.categoriser and engine.categoriser.model
        of_categories = _category_blend(fitted, held, outputs, targets(tested)[:, len(verbetes) :]) if fitted else ()

        def write(folder: Path) -> None:
            network.save(folder)
            files.save(Blends(blend, of_categories, hierarchy.id if hierarchy else 0), folder)

        folder = storage.store_files(write, f"{engine.version.folder}/transformer")
    version = promotion.add_transformer(
        engine.version.pk, recipe.encoder, folder, before, after, time.monotonic() - started
    )
    if version.current:
        run.then("suggest")
    return result | {"model": version.pk}


def _category_blend(fitted: CategoryModel, held: HeldOut, outputs: Array, truth: Array) -> tuple[Blend, ...]:
    """One, if it improves the categories' micro-F1."""
    _ids, ours, theirs = np.intersect1d(held.ids, fitted.held_ids, return_indices=True)
    outputs, truth, learn, chances = outputs[ours], truth[ours], ~held.scored[ours], fitted.held_probabilities[theirs]
    if len(np.unique(truth[learn])) < 2:
        return ()
    columns = np.arange(truth.shape[1])
    slots = np.broadcast_to(columns, truth.shape)
    blend = Blend.fit(
        columns, outputs.shape[1] - len(columns), slots[learn], chances[learn], outputs[learn], truth[learn]
    )
    before, after = (
        measures(truth[~learn], chosen(each[~learn]))["f1_micro"]
        for each in (chances, blend.probabilities(slots, chances, outputs))
    )
    return (blend,) if after > before else ()
