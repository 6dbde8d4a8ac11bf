"""Answers to the exercises of chapter 3."""

import numpy as np

from ... import steps
from ..kinds import Choice, Direction, Function, Key, Numbers
from ..samples import TABLES, eigenpairs_of

S = np.array([[5, 2], [2, 2]], dtype=float)
DIAGONAL = np.array([1, 1])


KEY: Key = {
    "3.1": Numbers(
        DIAGONAL @ S @ DIAGONAL / 2,
        {
            "Divide (1, 1) by its length first.": DIAGONAL @ S @ DIAGONAL,
            "The covariance counts too, and it appears twice.": np.trace(S) / 2,
        },
    ),
    "3.2": Direction(
        steps.eigenpairs(S)[1][:, 0],
        {
            "That is the direction of least variance.": steps.eigenpairs(S)[1][:, 1],
            "You have swapped the two entries.": [1, 2],
            "That is the best of the two axes, but a sloping line does better.": [1, 0],
        },
    ),
    "3.3": Choice(
        "b",
        {
            "a": "The gradient is 2Su, and the 2 cancels in any case.",
            "b": "The last eigenvector is a minimum.",
            "c": "The last eigenvector has the least variance of any direction.",
        },
    ),
    "3.4": Function(
        lambda X, W: steps.reconstruct(steps.center(X) @ W, W, X.mean(axis=0)),
        [(X, eigenpairs_of(steps.center(X))[1][:, :2]) for X in TABLES],
        {
            "Add the means back at the end.": lambda X, W: steps.center(X) @ W @ W.T,
            "Centre the table before you project it.": lambda X, W: X @ W @ W.T,
            "Those are the scores. Now go back with W.T.": lambda X, W: (
                steps.center(X) @ W
            ),
        },
    ),
}
