"""The estimators in models.zip, and what each must give. To make the archive again,
run this file with the package as it was at commit 05cb211."""

import io
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd

ARCHIVE = Path(__file__).with_name("models.zip")
# Stored, since a detector knows its rows by their bits, which a sine need not repeat.
VALUES = np.loadtxt(ARCHIVE.with_name("table.csv"), delimiter=",")
X = pd.DataFrame(VALUES, columns=pd.Index(list("abcd"), object))
SINGULAR = X.assign(d=X.a + X.b)
NEW = X[:6] * [1, 1.2, 0.9, 1]


def fitted():
    from sklearn.pipeline import make_pipeline

    from pca_helpers import PCA, KernelPCA, OutlierDetector

    def stream(table, read):
        pca = PCA(2, scale=True).partial_fit(table[:11])
        if read:
            pca.summary()
        return pca.partial_fit(table[11:])

    read = stream(SINGULAR, True)
    read.summary()
    return {
        "whitened": PCA(2, scale=True, whiten=True).fit(X),
        "singular": PCA().fit(SINGULAR),
        "wide": PCA(2).fit(X[:3]),
        "unread stream": stream(X, False),
        "half-read stream": stream(X, True),
        "read stream": read,
        "unfitted": PCA(3),
        "pipeline": make_pipeline(PCA(3), KernelPCA()).fit(X),
        "rbf": KernelPCA().fit(X),
        "poly": KernelPCA(kernel="poly", degree=2).fit(X),
        "linear": KernelPCA(kernel="linear").fit(X),
        "nystrom": KernelPCA(approximation="nystrom", n_features=8).fit(X),
        "fourier": KernelPCA(approximation="fourier", n_features=8).fit(X),
        "detector": OutlierDetector(scale=True).fit(X),
        "calibrated": OutlierDetector(confidence=0.5).fit(X).calibrate(NEW),
    }


def results(name, model):
    """Every kind of answer that the model gives, as one vector."""
    if name == "unfitted":
        model.fit(X)
    if hasattr(model, "predict"):
        limits = model.limits(0.9)
        rows = pd.concat([X, NEW])
        parts = [
            model.score_samples(rows),
            model.contributions(NEW),
            limits.t2,
            limits.q,
        ]
    else:
        parts = [scores := model.transform(NEW), model.inverse_transform(scores)]
    if hasattr(model, "partial_fit") and name != "wide":
        parts.append(model.partial_fit(NEW).summary())
    return np.concatenate([np.ravel(part) for part in parts])


if __name__ == "__main__":
    with zipfile.ZipFile(ARCHIVE, "w", zipfile.ZIP_DEFLATED) as archive:
        for protocol in (0, 2, 5):
            archive.writestr(f"{protocol}.pickle", pickle.dumps(fitted(), protocol))
        expected = {name: results(name, model) for name, model in fitted().items()}
        np.savez(buffer := io.BytesIO(), **expected)
        archive.writestr("results.npz", buffer.getvalue())
