"""Charts as data, which `static/js/charts.js` draws with Chart.js."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Chart:
    title: str
    kind: str
    labels: Sequence[Any]
    series: Sequence[dict[str, Any]]
    across: bool = False
    tall: bool = False

    @property
    def json(self) -> dict[str, Any]:
        return vars(self)

    @property
    def description(self) -> str:
        """For screen readers."""
        values = "; ".join(
            f"{label}: {value}"
            for label, value in zip(self.labels, self.series[0]["data"] if self.series else (), strict=False)
        )
        return f"{self.title}. {values}"


def bars(title: str, values: Mapping[Any, float], across: bool = False) -> Chart:
    return Chart(title, "bar", list(values), [{"label": "", "data": list(values.values())}], across, tall=across)


def lines(title: str, labels: Sequence[Any], series: Mapping[str, Sequence[float | None]]) -> Chart:
    return Chart(title, "line", labels, [{"label": name, "data": list(values)} for name, values in series.items()])
