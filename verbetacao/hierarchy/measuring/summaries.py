"""How the archive falls into a hierarchy's categories."""

from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from ontology.hierarchy.clustering import cohesions
from ontology.hierarchy.occurrences import association, incidence
from ontology.hierarchy.tree import Tree
from verbetacao.corpus.verbetes.vocabulary import Vocabulary, current_vocabulary
from verbetacao.hierarchy import header_matrix
from verbetacao.hierarchy.models import CategorySummary, Summary
from verbetacao.hierarchy.placement import Placement, verbete_concepts

EXAMPLES = 5
# A category's cohesion is measured on a part of it and a part of the archive, so that an edit stays quick.
COHESION_ROOTS = 150
COHESION_DECISIONS = 25_000


def summarise(tree: Tree) -> Summary:
    """As of now, by verbetes alone: editors' verdicts are not counted."""
    published = header_matrix.current()
    vocabulary = current_vocabulary()
    category_ids = list(tree.categories)
    by_verbete = Placement.unsaved(tree).categories(vocabulary).matrix(category_ids)
    headers = published.matrix(width=by_verbete.shape[0])
    by_decision = headers @ by_verbete
    decisions_in = np.bincount(by_decision.indices, minlength=len(category_ids)).tolist()
    verbetes_in = _offered_verbetes_by_use(by_verbete, headers, vocabulary)
    cohesion_of = _cohesions(tree, headers, vocabulary)

    summaries = {}
    for column, category_id in enumerate(category_ids):
        verbete_ids = verbetes_in[column]
        summaries[category_id] = CategorySummary(
            decisions=decisions_in[column],
            verbetes=len(verbete_ids),
            examples=[vocabulary.label(verbete_id) for verbete_id in verbete_ids[:EXAMPLES]],
            cohesion=cohesion_of.get(category_id),
        )
    categories_a_decision = np.diff(by_decision.indptr)
    uncategorised = int((categories_a_decision == 0).sum())
    return Summary(decisions=headers.shape[0], uncategorised=uncategorised, categories=summaries)


def _offered_verbetes_by_use(by_verbete: csr_array, headers: csr_array, vocabulary: Vocabulary) -> list[list[int]]:
    """For each category's column, the ids of its verbetes that may be suggested, most used first."""
    offered = np.fromiter(vocabulary.offered, np.int64)
    uses = np.bincount(headers.indices, minlength=headers.shape[1])
    most_used_first = offered[np.argsort(-uses[offered], kind="stable")]
    by_category = by_verbete[most_used_first].T.tocsr()
    return [most_used_first[by_category.indices[start:end]].tolist() for start, end in pairwise(by_category.indptr)]


def _cohesions(tree: Tree, headers: csr_array, vocabulary: Vocabulary) -> dict[int, float]:
    """By category id, for those that have more than one root."""
    category_of_root = {
        key: category_id for category_id in tree.categories for key in tree.roots(category_id)[:COHESION_ROOTS]
    }
    concepts = verbete_concepts(vocabulary, tree.lists)
    verbete_roots = concepts.matrix @ incidence([[key] for key in concepts.keys], category_of_root)
    stride = headers.shape[0] // COHESION_DECISIONS + 1
    decision_roots = (headers[::stride] @ verbete_roots).sign()
    groups = np.array(list(category_of_root.values()))
    of_roots = cohesions(association(decision_roots), groups)

    found = {}
    for category_id in tree.categories:
        its_own = of_roots[groups == category_id]
        if len(its_own) > 1:
            found[category_id] = float(its_own.mean())
    return found
