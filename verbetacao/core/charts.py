"""Charts as data, which `static/js/charts.js` draws with Chart.js."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypedDict


class Series(TypedDict):
    """One line, one set of bars or one cluster of bubbles, under the keys that Chart.js reads."""

    label: str
    data: list[Any]


@dataclass(frozen=True)
class Chart:
    title: str
    kind: Literal["bar", "line", "bubble"]
    labels: Sequence[Any]  # one for each value of a series
    series: Sequence[Series]
    horizontal: bool = False
    tall: bool = False

    @property
    def json(self) -> dict[str, Any]:
        return vars(self)

    @property
    def description(self) -> str:
        """For screen readers: the title, and the values of the first series."""
        values = self.series[0]["data"] if self.series else []
        readings = [f"{label}: {value}" for label, value in zip(self.labels, values, strict=False)]
        return f"{self.title}. {'; '.join(readings)}"


def bar_chart(title: str, values: Mapping[Any, float], horizontal: bool = False) -> Chart:
    """`values` are by the label of each bar."""
    series = Series(label="", data=list(values.values()))
    return Chart(title, "bar", labels=list(values), series=[series], horizontal=horizontal, tall=horizontal)


def line_chart(title: str, labels: Sequence[Any], series: Mapping[str, Sequence[float | None]]) -> Chart:
    """`series` has the values of each line, by its name."""
    named_lines = [Series(label=name, data=list(values)) for name, values in series.items()]
    return Chart(title, "line", labels=labels, series=named_lines)
