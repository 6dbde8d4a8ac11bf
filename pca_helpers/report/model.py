"""All that scoring further rows takes, as plain data that holds no input row."""

import json
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from .. import steps
from ..analyses.imputation import FactorModel, fit_incomplete
from ..analyses.outliers.detector import OutlierDetector
from ..names import component_names
from ..steps import Matrix, Vector
from ..wording import count, listing
from .analysis import Analysis
from .columns import NewRows, Recipe, SplitTable
from .preparation import Preparation
from .rows import Placed

FORMAT, FORMAT_VERSION = "pca-report-model", 1
ROWS_FOR_GAP_MODEL = 5000
ARRAYS = ("mean", "scale", "weights", "variances", "shares", "rotated_weights")
PARTS: dict[str, Any] = {
    "recipe": Recipe,
    "preparation": Preparation,
    "gap_model": FactorModel,
    "detector": OutlierDetector,
}


@dataclass(frozen=True, eq=False)
class Model:
    """How to read, prepare, fill, score and check a row.

    `weights` and `rotated_weights` have a line for each prepared column.
    """

    recipe: Recipe
    preparation: Preparation
    gap_model: FactorModel
    detector: OutlierDetector | None
    columns: list[str]
    mean: Vector
    scale: Vector
    weights: Matrix
    variances: Vector
    shares: Vector
    rotated_weights: Matrix
    n_components: int
    n_rows: int
    scaled: bool

    @classmethod
    def of(cls, analysis: Analysis) -> Self:
        pca, rotation, data = analysis.pca, analysis.rotation, analysis.data
        some = data.iloc[:: len(data) // ROWS_FOR_GAP_MODEL + 1]
        filling = analysis.imputation or fit_incomplete(some, analysis.n_filling)
        return cls(
            recipe_of(analysis.source),
            analysis.preparation,
            filling.model,
            analysis.detector,
            data.columns.tolist(),
            pca.mean_,
            pca.scale_,
            pca.components_.T,
            pca.explained_variance_,
            pca.explained_variance_ratio_,
            rotation.score_weights.to_numpy() if rotation else np.empty((0, 0)),
            analysis.n_components,
            len(data),
            analysis.options.scaled,
        )

    @property
    def loadings(self) -> pd.DataFrame:
        return pd.DataFrame(
            self.weights * np.sqrt(self.variances),
            pd.Index(self.columns, name="variable"),
            component_names(len(self.variances)),
        )

    def place(self, cases: NewRows) -> Placed:
        """Treat further rows as the fitted ones were, without fitting again."""
        try:
            prepared = self.preparation.apply(cases)
        except ValueError as error:
            raise ValueError(f"In the new rows: {error}") from error
        table = prepared.table
        values, gaps = table.to_numpy(), table.isna().to_numpy()
        if len(unknown := table.index[gaps.all(axis=1)]):
            raise ValueError(
                f"In the new rows: row {unknown[0]} has no value that the model can "
                "use. Remove it."
            )
        notes = [str(cases.account), *cases.notes, *self._unseen(cases, table)]
        if gaps.any():
            values = self.gap_model.fill(values)
            notes.append(f"{count(gaps.sum(), 'gap')} filled from the model.")
        standard = (values - self.mean) / self.scale
        names = component_names(len(self.variances))
        scores = pd.DataFrame(steps.project(standard, self.weights), table.index, names)
        for number, weights in enumerate(self.rotated_weights.T, 1):
            scores[f"RC{number}"] = standard @ weights
        return Placed(
            table,
            cases.labels.iloc[prepared.rows],
            cases.label_gaps,
            scores,
            self.detector,
            self.detector.check(table, training=False) if self.detector else None,
            self.preparation.indicators,
            tuple(notes),
        )

    def _unseen(self, cases: NewRows, coded: pd.DataFrame) -> list[str]:
        """A note on each column with a category that the fitted rows did not have."""
        notes = []
        for name, column in cases.categories.items():
            assert self.preparation.encoding is not None
            first = list(self.preparation.encoding.variables).index(name)
            if len(unseen := column[coded.iloc[:, first].isna()].dropna().unique()):
                notes.append(
                    f"The model has never seen {listing(map(repr, unseen))} in "
                    f"{name}, and treats each as a gap."
                )
        return notes

    def to_json(self) -> str:
        """What model.json holds."""
        data = vars(self) | {name: getattr(self, name).tolist() for name in ARRAYS}
        data |= {name: data[name] and data[name].to_dict() for name in PARTS}
        body = _canonical(data)
        head = {"format": FORMAT, "format_version": FORMAT_VERSION}
        head["sha256"] = sha256(body.encode()).hexdigest()
        return f'{json.dumps(head).removesuffix("}")}, "model": {body}}}'

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read model.json. Its checksum catches a change that would still parse."""
        try:
            stored = json.loads(path.read_bytes())
            if stored["format"] != FORMAT:
                raise ValueError("it is another kind of file")
            if (version := stored["format_version"]) <= FORMAT_VERSION:
                return cls._from_stored(stored)
        except FileNotFoundError:
            raise ValueError(
                f"There is no {path}. Make a report of the first table, and give its "
                "folder."
            ) from None
        except (ValueError, LookupError, TypeError, RecursionError) as error:
            raise ValueError(
                f"{path} is damaged, or is not a report's model. Make the first "
                "report again."
            ) from error
        raise ValueError(
            f"{path} is from a later version of pca-helpers (model format {version}; "
            f"this one reads {FORMAT_VERSION}). Upgrade, or make the report again."
        )

    @classmethod
    def _from_stored(cls, stored: dict[str, Any]) -> Self:
        data = stored["model"]
        if sha256(_canonical(data).encode()).hexdigest() != stored["sha256"]:
            raise ValueError("its checksum is wrong")
        data |= {name: np.array(data[name], dtype=float) for name in ARRAYS}
        data |= {n: data[n] and part.from_dict(data[n]) for n, part in PARTS.items()}
        return cls(**data)


def recipe_of(source: SplitTable) -> Recipe:
    """How to read further rows, with each column's range rounded outwards.

    The exact ranges would be a copy of any row that is largest in every column.
    """
    recipe = source.recipe
    low, high = np.array(recipe.low), np.array(recipe.high)
    step = _leading_power(high / 2 - low / 2)
    # A positive column stays positive, and a detection limit stays as it was used.
    fine = np.where(low > 0, np.minimum(step, _leading_power(low)), step)
    exact = (low == high) | pd.Index(recipe.numbers).isin(source.below_limit)
    return replace(
        recipe,
        low=np.where(exact, low, np.minimum(np.floor(low / fine) * fine, low)).tolist(),
        high=np.where(low == high, high, np.ceil(high / step) * step).tolist(),
    )


def _leading_power(sizes: Vector) -> Vector:
    """The power of ten of each number's first digit, or 1 for zero."""
    return 10.0 ** np.floor(np.log10(np.where(sizes > 0, sizes, 1)))


def _canonical(data: dict[str, Any]) -> str:
    return json.dumps(data, sort_keys=True, separators=(",", ":"), allow_nan=False)
