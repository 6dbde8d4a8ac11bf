"""The book's datasets. Sources and licences are in datasets/README.md."""

from dataclasses import dataclass
from importlib.resources import files

import numpy as np
import pandas as pd
from numpy.typing import NDArray
lazy from sklearn import datasets as sklearn_datasets

CELL_MEASUREMENTS = (
    "radius",
    "texture",
    "perimeter",
    "area",
    "smoothness",
    "compactness",
    "concavity",
    "concave points",
    "symmetry",
    "fractal dimension",
)
PLANT_RUNS = {
    "training": "d00",
    "normal": "d00_te",
    **{f"fault {number}": f"d{number:02}_te" for number in (1, 3, 4, 5, 11, 14)},
}
FAULT_START = 160


@dataclass(frozen=True, repr=False)
class Dataset:
    """Measurements, a row per case, and a label for each row that PCA never sees.

    Attributes
    ----------
    data : DataFrame
        The measurements, with no gaps.
    labels : Series
        Each row's group or name, on the same index.
    """

    data: pd.DataFrame
    labels: pd.Series

    def __repr__(self) -> str:
        n_rows, n_columns = self.data.shape
        return (
            f"{n_rows} cases of {n_columns} variables, labelled by {self.labels.name}"
        )


def path(name: str) -> str:
    """Where a data file is installed, given a name like "penguins/penguins.csv".

    Parameters
    ----------
    name : str
        The file's folder and name, as the datasets' README lists them.

    Returns
    -------
    str
        A path that pandas or `read_table` can open.

    Examples
    --------
    >>> import pandas as pd
    >>> from pca_helpers import datasets
    >>> pd.read_csv(datasets.path("counts/samples.csv")).shape
    (21, 5)
    """
    return str(files("pca_helpers.data") / name)


def load_iris() -> Dataset:
    """Four measurements, in centimetres, of 150 flowers (the UCI file).

    Returns
    -------
    Dataset
        The table, and each row's species.

    Examples
    --------
    >>> from pca_helpers import datasets
    >>> datasets.load_iris()
    150 cases of 4 variables, labelled by species
    """
    names = ["sepal length", "sepal width", "petal length", "petal width", "species"]
    table = pd.read_csv(path("iris/iris.data"), names=names)
    species = table.pop("species").str.removeprefix("Iris-")
    return Dataset(table, species)


def load_breast_cancer() -> Dataset:
    """Thirty features of cell nuclei from 569 breast masses.

    Ten measurements each appear as a mean, a standard error and a worst value.

    Returns
    -------
    Dataset
        The table, and each row's diagnosis.

    Examples
    --------
    >>> from pca_helpers import datasets
    >>> datasets.load_breast_cancer()
    569 cases of 30 variables, labelled by diagnosis
    """
    patterns = ("mean {}", "{} error", "worst {}")
    names = [form.format(name) for form in patterns for name in CELL_MEASUREMENTS]
    table = pd.read_csv(
        path("breast_cancer/wdbc.data"), names=["id", "diagnosis", *names], index_col=0
    )
    diagnosis = table.pop("diagnosis").map({"B": "benign", "M": "malignant"})
    return Dataset(table, diagnosis)


def load_penguins() -> Dataset:
    """Four measurements of the 342 Palmer penguins that were measured.

    Returns
    -------
    Dataset
        The table, and each row's species.

    Examples
    --------
    >>> from pca_helpers import datasets
    >>> datasets.load_penguins()
    342 cases of 4 variables, labelled by species
    """
    names = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]
    table = pd.read_csv(path("penguins/penguins.csv")).dropna(subset=names)
    return Dataset(table[names], table["species"])


def load_usarrests() -> Dataset:
    """Arrests per 100,000 residents in 1973, and percent urban, for 50 US states.

    Returns
    -------
    Dataset
        The table, and each row's state.

    Examples
    --------
    >>> from pca_helpers import datasets
    >>> datasets.load_usarrests()
    50 cases of 4 variables, labelled by state
    """
    table = pd.read_csv(path("usarrests/usarrests.csv"), index_col="state")
    return Dataset(table, table.index.to_series())


def load_wine() -> Dataset:
    """Thirteen chemical measurements of 178 Italian wines, from scikit-learn.

    Returns
    -------
    Dataset
        The table, and each row's cultivar.

    Examples
    --------
    >>> from pca_helpers import datasets
    >>> datasets.load_wine()
    178 cases of 13 variables, labelled by cultivar
    """
    table, cultivar = sklearn_datasets.load_wine(return_X_y=True, as_frame=True)
    table = table.rename(columns={"od280/od315_of_diluted_wines": "od280/od315"})
    table.columns = table.columns.str.replace("_", " ")
    return Dataset(
        table, cultivar.map(lambda i: f"cultivar {i + 1}").rename("cultivar")
    )


def load_nci60() -> Dataset:
    """Expression of 6,830 genes in 64 cancer cell lines.

    Returns
    -------
    Dataset
        The table, and each row's cancer type.

    Examples
    --------
    >>> from pca_helpers import datasets
    >>> datasets.load_nci60()
    64 cases of 6830 variables, labelled by cancer type
    """
    with np.load(path("nci60/nci60.npz")) as stored:
        table = pd.DataFrame(stored["X"]).add_prefix("gene ")
        return Dataset(table, pd.Series(stored["labels"], name="cancer type"))


def load_pbmc() -> Dataset:
    """Log-normalised expression of 765 genes in 700 blood cells.

    Returns
    -------
    Dataset
        The table, and each row's cell type.

    Examples
    --------
    >>> from pca_helpers import datasets
    >>> datasets.load_pbmc()
    700 cases of 765 variables, labelled by cell type
    """
    with np.load(path("pbmc/pbmc68k_reduced.npz")) as stored:
        table = pd.DataFrame(stored["X_lognorm"], columns=stored["genes"], dtype=float)
        return Dataset(table, pd.Series(stored["cell_type"], name="cell type"))


def load_mnist() -> Dataset:
    """5,000 handwritten digits, each a row of 28 x 28 pixels between 0 and 1.

    Returns
    -------
    Dataset
        The table, and each row's digit.

    Examples
    --------
    >>> from pca_helpers import datasets
    >>> datasets.load_mnist()
    5000 cases of 784 variables, labelled by digit
    """
    with np.load(path("mnist/mnist_5k.npz")) as stored:
        pixels = stored["images"].reshape(-1, 28 * 28) / 255
        digits = pd.Series(stored["labels"], name="digit", dtype=int)
        return Dataset(pd.DataFrame(pixels).add_prefix("pixel "), digits)


def load_tennessee_eastman(run: str = "training") -> Dataset:
    """One run of a simulated chemical plant: 41 sensors and 11 controls.

    Parameters
    ----------
    run : str, default "training"
        "training", "normal", or "fault 1", 3, 4, 5, 11 or 14.

    Returns
    -------
    Dataset
        The readings, and which rows a fault affects. It starts at row 160.

    Examples
    --------
    >>> from pca_helpers import datasets
    >>> datasets.load_tennessee_eastman("fault 4")
    960 cases of 52 variables, labelled by state
    """
    if run not in PLANT_RUNS:
        raise ValueError(f"There is no run {run!r}. Choose from {list(PLANT_RUNS)}.")
    names = [f"sensor {i}" for i in range(1, 42)]
    names += [f"control {i}" for i in range(1, 12)]
    with np.load(path("tennessee_eastman/tennessee_eastman.npz")) as stored:
        table = pd.DataFrame(stored[PLANT_RUNS[run]], columns=names)
    faulty = (table.index >= FAULT_START) & run.startswith("fault")
    return Dataset(table, pd.Series(np.where(faulty, "fault", "normal"), name="state"))


def load_photograph() -> NDArray[np.float64]:
    """A 427 x 640 photograph of a pavilion, in grey levels between 0 and 1.

    It is scikit-learn's china.jpg, by danielbuechele, CC BY 2.0, made grey.

    Returns
    -------
    array
        A row of grey levels for each row of pixels.

    Examples
    --------
    >>> from pca_helpers import datasets
    >>> datasets.load_photograph().shape
    (427, 640)
    """
    return sklearn_datasets.load_sample_image("china.jpg").mean(axis=2) / 255
