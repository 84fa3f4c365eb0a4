"""What a fine-tuning is asked to do. The defaults are those of Serras and Finger (2021)."""

from dataclasses import dataclass

PRESETS = {
    "bertimbau-base": "neuralmind/bert-base-portuguese-cased",
    "bertimbau-large": "neuralmind/bert-large-portuguese-cased",
    "multilingual": "google-bert/bert-base-multilingual-cased",
}
DEFAULT_ENCODER = "bertimbau-base"
PAPER_BATCH = 320
PAPER_STEPS_AN_EPOCH = 54
PAPER_WARM_UP = 50  # batches of 32, accumulated 10 times
SMALLEST_BATCH = 8


class EncoderError(Exception):
    """The encoder cannot be loaded or used. The message says what to do."""


@dataclass(frozen=True)
class Recipe:
    encoder: str = DEFAULT_ENCODER  # a preset, a name on huggingface.co or a folder
    learning_rate: float = 1e-4
    length: int = 131
    epochs: int = 10
    weight_decay: float = 0.01
    thresholds: tuple[float, ...] = (0.25, 0.5, 0.75)
    seed: int = 0

    @property
    def source(self) -> str:
        return PRESETS.get(self.encoder, self.encoder)

    def batch(self, examples: int) -> int:
        """Decisions a step. A smaller corpus gets smaller batches, and so about as many steps as the paper took."""
        return max(SMALLEST_BATCH, min(PAPER_BATCH, examples // PAPER_STEPS_AN_EPOCH))

    def warm_up(self, steps: int) -> int:
        return max(1, min(PAPER_WARM_UP, steps // 10))
