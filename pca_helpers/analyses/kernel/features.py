"""Features that stand in for a kernel, and the scores of rows on them."""

from dataclasses import dataclass

import numpy as np

from ...numerics.threads import row_blocks, threaded_map
from ...steps import Matrix, Vector
from .functions import Block, Kernel


@dataclass(frozen=True)
class KernelColumns:
    """A row's kernel with each of some fixed rows: all the rows, or the landmarks."""

    kernel: Kernel
    anchors: Matrix

    def evaluator(self) -> Block:
        return self.kernel.against(self.anchors)


@dataclass(frozen=True)
class FourierFeatures:
    """Random Fourier features (Rahimi and Recht, 2007)."""

    frequencies: Matrix
    phases: Vector

    @classmethod
    def draw(cls, p: int, count: int, rng: np.random.Generator) -> FourierFeatures:
        # A cosine and a sine of each frequency err less than two unrelated waves.
        pair, quarter_turns = np.divmod(np.arange(count), 2)
        frequencies = rng.normal(scale=np.sqrt(2), size=(pair[-1] + 1, p))
        phases = rng.uniform(0, 2 * np.pi, len(frequencies))
        return cls(frequencies[pair].T, phases[pair] + quarter_turns * np.pi / 2)

    def evaluator(self) -> Block:
        turns = np.vstack([self.frequencies, self.phases]) / (2 * np.pi)
        height = np.sqrt(2 / len(self.phases))

        def block(Z: Matrix) -> Matrix:
            cycles = np.column_stack([Z, np.ones(len(Z))]) @ turns
            cycles -= np.rint(cycles)
            # Far quicker in float32, whose rounding is nothing beside the sampling.
            angles = cycles.astype(np.float32)
            angles *= np.float32(2 * np.pi)
            return np.multiply(np.cos(angles, out=angles), height, out=cycles)

        return block


@dataclass(frozen=True)
class FeatureProjection:
    """Scores are `(features - mean) @ directions`."""

    features: KernelColumns | FourierFeatures
    mean: Vector
    directions: Matrix

    def scores(self, Z: Matrix) -> Matrix:
        block = self.features.evaluator()
        # With many columns, a thin block spends its time reading the anchors.
        blocks = row_blocks(len(Z), len(self.mean), min(32 + Z.shape[1], 256))
        parts = threaded_map(lambda rows: block(Z[rows]) @ self.directions, blocks)
        return np.vstack(parts) - self.mean @ self.directions
