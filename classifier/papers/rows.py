"""The rows in which both experiments give their results. They are stored, shown and exported by column name."""

from typing import Any, TypeAlias

Row: TypeAlias = dict[str, Any]

# In verBERT's rows, `system` is an encoder's name or one of these.
BASELINE = "baseline"
ENGINE = "engine"

# In the SVM study's rows, `table` says which of its two trials a row belongs to.
COMPARISON = "learners"
SWEEP = "sweep"
