"""What a report's files are written from."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from .analysis import Analysis
from .model import Model
from .options import Origin
from .rows import OTHERS, Placed


@dataclass(frozen=True, eq=False, repr=False)
class Contents:
    """An analysis, its rows, any new ones, and the label that colours them."""

    analysis: Analysis
    fitted: Placed
    new: Placed | None
    color: pd.Series | None
    origin: Origin

    @cached_property
    def merges_colors(self) -> bool:
        """Whether the rarer groups share one colour."""
        return self.color is not None and bool(self.color.isin([OTHERS]).any())

    @cached_property
    def model(self) -> Model:
        """What model.json holds."""
        return Model.of(self.analysis)


@dataclass(frozen=True, eq=False, repr=False)
class ScoredContents:
    """Rows placed in a saved model, and the label that colours them."""

    model: Model
    new: Placed
    lines: dict[str, int]
    color: pd.Series | None
    origin: Origin
