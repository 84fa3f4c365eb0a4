"""The jobs that keep a stored suggestion for each decision that awaits review.

The CPU part of a model suggests first. If the model has a transformer, a job on the GPU queue then redoes them.
"""

from django.db.models import F
from django.utils.translation import gettext_noop

from verbetacao.corpus.models import PENDING, PUBLISHED, Acordao
from verbetacao.corpus.verbetes.vocabulary import current_vocabulary
from verbetacao.jobs.running import Run
from verbetacao.learning.jobs import RERANK, SUGGEST, TRAIN, SuggestingArguments, SuggestingResult, TrainingArguments
from verbetacao.learning.models import ModelVersion, Suggestion

BATCH = 1000
PART = 5000  # more than this is shared out among the workers
# An archive has outgrown its model once it is this many times what the model learned from, and this many more.
OUTGROWN_TIMES = 1.25
OUTGROWN_PLUS = 20


def suggest(run: Run, asked: SuggestingArguments) -> SuggestingResult:
    return _refresh(run, asked, with_transformer=False)


def rerank(run: Run, asked: SuggestingArguments) -> SuggestingResult:
    return _refresh(run, asked, with_transformer=True)


def _refresh(run: Run, asked: SuggestingArguments, with_transformer: bool) -> SuggestingResult:
    version = ModelVersion.objects.filter(current=True).only("transformer_folder").first()
    # After a command, training is the next command's job.
    if run.in_worker and _needs_training():
        run.then(TRAIN, TrainingArguments())
    if version is None:
        return SuggestingResult(suggested=0)

    acordao_ids = _ids_to_suggest_for(asked, version, with_transformer)
    if run.in_worker and len(acordao_ids) > PART:
        kind = RERANK if with_transformer else SUGGEST
        parts = [acordao_ids[start : start + PART] for start in range(0, len(acordao_ids), PART)]
        for part in parts:
            run.then(kind, SuggestingArguments(part[0], part[-1], asked.everything))
        return SuggestingResult(parts=len(parts))

    for start in range(0, len(acordao_ids), BATCH):
        run.progress(gettext_noop("Suggesting"), start / len(acordao_ids))
        if not _store_suggestions(acordao_ids[start : start + BATCH], with_transformer):
            return SuggestingResult(suggested=start)
    if acordao_ids and version.transformer_folder and not with_transformer:
        run.hand_over(RERANK, SuggestingArguments(asked.first, asked.last))
    return SuggestingResult(suggested=len(acordao_ids))


def _needs_training() -> bool:
    """The first model trains by itself, and so does one that the archive has outgrown."""
    learned_from = ModelVersion.objects.values_list("decisions", flat=True).first()
    if learned_from is None:
        return bool(current_vocabulary().offered)
    return Acordao.objects.filter(PUBLISHED).count() > OUTGROWN_TIMES * learned_from + OUTGROWN_PLUS


def _ids_to_suggest_for(asked: SuggestingArguments, version: ModelVersion, with_transformer: bool) -> list[int]:
    pending = Acordao.objects.filter(PENDING, pk__gte=asked.first)
    if asked.last:
        pending = pending.filter(pk__lte=asked.last)
    if not asked.everything:
        up_to_date = Suggestion.objects.filter(model=version, acordao_version=F("acordao__version"))
        if with_transformer:
            up_to_date = up_to_date.filter(reranked=True)
        pending = pending.exclude(pk__in=up_to_date.values("pk"))
    return list(pending.order_by("pk").values_list("pk", flat=True))


def _store_suggestions(acordao_ids: list[int], with_transformer: bool) -> bool:
    """False if the model is being trained anew, after which this job runs again."""
    # Imported here so that an import with nothing to suggest does not wait for the engine to load.
    from verbetacao.learning.encoder import reranking
    from verbetacao.learning.suggesting import serving, stored
    from verbetacao.learning.training.examples import document_of

    acordaos = list(Acordao.objects.filter(pk__any=acordao_ids).order_by("pk"))
    try:
        engine = serving.engine()
    except serving.RetrainingError:
        return False
    documents = [document_of(acordao) for acordao in acordaos]
    proposals = reranking.propose(engine, documents) if with_transformer else engine.propose(documents)
    stored.save(engine, acordaos, proposals, with_transformer)
    return True
