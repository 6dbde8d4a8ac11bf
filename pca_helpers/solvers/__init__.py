"""What size and precision force on the textbook steps.

Z is the table centred and, if asked, scaled. A reading order:

1. `moments`: the mean and ZᵀZ, as in the textbook, in a form that merges.
2. `eigen_routes`: components from the eigenvectors of ZᵀZ or ZZᵀ. Most fits end here.
3. `choose`: which route a table takes, and what is tried if it fails its check.
4. `qr`, then `svd_routes`: the way round, for when squaring loses small components.
5. `centered` and `column_stats`: Z in blocks, safe from offsets and overflow.
6. `spectrum` and `projection`: what a route hands back, and scores from it.
7. `streaming`, then `dask`: rows that come in batches, or lie on many machines.

The analyses use only the names below. `dense` gives them Z.
"""

from ..numerics.rounding import RESOLUTION
from .dense import DenseCentered, centered_table
from .spectrum import orient
from .streaming import mean_and_factor
from .svd_routes import leading_components

__all__ = [
    "RESOLUTION",
    "DenseCentered",
    "centered_table",
    "leading_components",
    "mean_and_factor",
    "orient",
]
