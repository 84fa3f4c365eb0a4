"""The job that keeps a stored suggestion for each decision that awaits review."""

from typing import Any

from django.db.models import F
from django.utils.translation import gettext_noop

from verbetacao.core.db.bulk import upsert
from verbetacao.corpus.models import PENDING, PUBLISHED, Acordao
from verbetacao.corpus.vocabulary import current_vocabulary
from verbetacao.jobs.running import Run
from verbetacao.learning.jobs import RERANK, SUGGEST, TRAIN, SuggestingArguments, TrainingArguments
from verbetacao.learning.models import ModelVersion, Suggestion

BATCH = 1000
OUTGROWN = 1.25
PART = 5000  # more than this is shared out among the workers


def refresh(run: Run, asked: SuggestingArguments, deep: bool = False) -> dict[str, Any]:
    """`everything` redoes even those that the current model made, after an edit to the vocabulary or hierarchy.

    The CPU part suggests first. If the model has a transformer, a `deep` job on the GPU queue then goes over them again.
    """
    first = asked.first
    last = asked.last
    everything = asked.everything
    current = ModelVersion.objects.filter(current=True).only("transformer_folder").first()
    # After an upload, the first model trains by itself, and so does one that the archive has far outgrown.
    # After a command, that is the next command's job.
    learned = ModelVersion.objects.values_list("decisions", flat=True).first()
    if run.job.queue and (
        current_vocabulary().offered
        if learned is None
        else Acordao.objects.filter(PUBLISHED).count() > OUTGROWN * learned + 20
    ):
        run.then(TRAIN, TrainingArguments())
    if current is None:
        return {"suggested": 0}
    wanted = Acordao.objects.filter(PENDING, pk__gte=first, **({"pk__lte": last} if last else {}))
    if not everything:
        fresh = Suggestion.objects.filter(model=current, acordao_version=F("acordao__version"), deep__gte=deep)
        wanted = wanted.exclude(pk__in=fresh.values("pk"))
    ids = list(wanted.order_by("pk").values_list("pk", flat=True))
    if run.job.queue and len(ids) > PART:
        parts = [ids[start : start + PART] for start in range(0, len(ids), PART)]
        for part in parts:
            run.then(RERANK if deep else SUGGEST, SuggestingArguments(part[0], part[-1], everything))
        return {"parts": len(parts)}
    for start in range(0, len(ids), BATCH):
        run.progress(gettext_noop("Suggesting"), start / len(ids))
        if not _suggest(list(Acordao.objects.filter(pk__any=ids[start : start + BATCH]).order_by("pk")), deep):
            return {"suggested": start}
    if ids and current.transformer_folder and not deep:
        run.hand_over(RERANK, SuggestingArguments(first, last))
    return {"suggested": len(ids)}


def refresh_deeply(run: Run, asked: SuggestingArguments) -> dict[str, Any]:
    return refresh(run, asked, deep=True)


def _suggest(acordaos: list[Acordao], deep: bool) -> bool:
    """False if the model is being trained anew, after which this job runs again."""
    # Imported here so that an import with nothing to suggest does not wait for the engine to load.
    from verbetacao.learning.encoder import reranking as with_transformer
    from verbetacao.learning.suggesting import serving
    from verbetacao.learning.training.examples import document_of

    try:
        engine = serving.engine()
    except serving.RetrainingError:
        return False
    documents = [document_of(each) for each in acordaos]
    proposals = with_transformer.propose(engine, documents) if deep else engine.propose(documents)
    rows = [
        Suggestion(
            acordao=acordao,
            acordao_version=acordao.version,
            model=engine.version,
            ranked=[(verbete, round(probability, 4)) for verbete, probability in proposal.ranked],
            header=proposal.header,
            category_ids=proposal.proposed_categories,
            categories=[(category, round(probability, 4)) for category, probability in proposal.categories],
            deep=deep,
            certainty=proposal.certainty,
        )
        for acordao, proposal in zip(acordaos, proposals, strict=True)
    ]
    upsert(rows)
    return True
