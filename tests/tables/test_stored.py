"""Pickles of the first release still load, and today's hold only plain data."""

import io
import pickle
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest

from pca_helpers import PCA
from pca_helpers.tables.stored import FORMAT
from tests.tables.released.models import ARCHIVE, X, fitted, results

with zipfile.ZipFile(ARCHIVE) as archive:
    FILES = {name: archive.read(name) for name in archive.namelist()}
EXPECTED = np.load(io.BytesIO(FILES["results.npz"]))
# scikit-learn warns of its own Pipeline when its version differs from the file's.
THEIRS = "ignore:Trying to unpickle estimator Pipeline"


@pytest.mark.filterwarnings(THEIRS)
@pytest.mark.parametrize("protocol", [0, 2, 5])
@pytest.mark.parametrize("name", EXPECTED)
def test_a_released_pickle_gives_the_released_results(name, protocol):
    model = pickle.loads(FILES[f"{protocol}.pickle"])[name]
    for copy in (pickle.loads(pickle.dumps(model)), model):
        np.testing.assert_allclose(results(name, copy), EXPECTED[name], 1e-7, 1e-9)


def test_a_fresh_process_needs_only_pickle_load():
    program = "import pickle, sys; print(len(pickle.load(sys.stdin.buffer)))"
    command = [sys.executable, "-W", "error::UserWarning", "-W", THEIRS, "-c", program]
    assert int(subprocess.check_output(command, input=FILES["5.pickle"])) == len(
        EXPECTED
    )


def test_a_pickle_names_no_class_but_the_estimators():
    named = set()

    class Listing(pickle.Unpickler):
        def find_class(self, module, name):
            if not module.startswith(("numpy", "builtins")):
                named.add(name)
            return super().find_class(module, name)

    Listing(io.BytesIO(pickle.dumps(fitted()))).load()
    assert named == {"PCA", "KernelPCA", "OutlierDetector", "Pipeline"}


@pytest.mark.parametrize(
    "columns",
    [
        pd.RangeIndex(4),
        pd.Index([3, "a", 2.5, None], name="kind"),
        pd.date_range("2020", periods=4),
        pd.MultiIndex.from_product([["a", "b"], [1, 2]], names=["site", "depth"]),
    ],
)
def test_column_labels_survive(columns):
    pca = PCA(2).fit(table := X.set_axis(columns, axis=1))
    copy = pickle.loads(pickle.dumps(pca))
    assert copy.weights().equals(pca.weights())
    np.testing.assert_array_equal(copy.transform(table), pca.transform(table))


def test_a_later_format_is_refused_with_the_way_out():
    state = PCA().fit(X).__getstate__() | {"_format": FORMAT + 1}
    with pytest.raises(ValueError, match=r"saved by a later pca_helpers.*upgrade"):
        PCA().__setstate__(state)
