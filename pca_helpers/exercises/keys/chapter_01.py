"""Answers to the exercises of chapter 1."""

import numpy as np

from ... import steps
from ..kinds import Choice, Function, Key, Numbers
from ..samples import TABLES

x, y = [1, 2, 6], [2, 6, 7]


KEY: Key = {
    "1.1": Numbers(
        np.cov(x, y)[0, 1],
        {
            "You divided by n. Divide by n - 1.": np.cov(x, y, ddof=0)[0, 1],
            "That is the sum of the products. Now divide by n - 1.": 11,
            "That is the correlation. Leave out the standard deviations.": np.corrcoef(
                x, y
            )[0, 1],
            "Subtract the means first, and divide by n - 1 at the end.": np.dot(x, y),
            "Subtract the means before you multiply.": np.dot(x, y) / 2,
        },
    ),
    "1.2": Function(
        lambda X: np.cov(X.T),
        [(X,) for X in TABLES],
        {
            "You divided by n. Divide by n - 1.": lambda X: np.cov(X.T, ddof=0),
            "Those are the sums of the products. Now divide by n - 1.": lambda X: (
                steps.center(X).T @ steps.center(X)
            ),
            "Centre the columns first.": steps.covariance,
            "That is the mean of the whole table. Use axis=0.": lambda X: (
                steps.covariance(X - X.mean())
            ),
            "That compares rows. The transpose comes first.": lambda X: (
                steps.center(X) @ steps.center(X).T / (len(X) - 1)
            ),
        },
    ),
    "1.3": Choice(
        "c",
        {
            "a": "Adding a number moves the cloud, but does not stretch it.",
            "b": "Scores are computed from the centred table.",
            "c": "Centring removes the shift.",
        },
    ),
    "1.4": Numbers(
        100 * steps.variance_shares(np.array([6.0, 3.0, 1.0]))[:2].sum(),
        {
            "That is the fraction. Multiply it by 100.": 9 / 10,
            "The kept variance goes on top, and the total below.": 100 * 10 / 9,
            "Divide by the total variance, not by the kept variance.": 100,
            "That is the share that is lost.": 10,
            "That is PC1 alone. Two components are kept.": 60,
        },
    ),
}
