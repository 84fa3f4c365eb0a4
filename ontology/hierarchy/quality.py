"""How good a clustering is. It stands apart so that a stored one can be read without loading NumPy."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Quality:
    cohesion: float  # the mean association of a root with the others in its category
    balance: float  # the entropy of the categories' sizes in roots, as a share of the most possible
    silhouette: float  # from -1 to 1: how much nearer a root is to its own category than to the next
    singles: int  # categories with one root
    largest: int  # roots in the largest
