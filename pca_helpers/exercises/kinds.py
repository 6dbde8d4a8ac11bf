"""The kinds of answer, and how each is compared with the right one.

`mistakes` maps a piece of advice to the wrong answer that earns it. The site
repeats the comparisons of numbers in JavaScript (tools/book/exercises), and a
browser test holds the two equal.
"""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike

from .. import steps
from ..steps import Vector
from .verdict import UNTOUCHED, Verdict, right, wrong

TRY_THE_HINT = "Open the hint, and try again."
CLOSE = "Close. Round only at the end, and keep more digits."
ZERO_VECTOR = "The zero vector has no direction."
NAME_MISSING = "Now add the name that the question asks for."
NUMBER_MISSING = "The name is right. Now give the number as well."
# Rounding each step to two or three figures moves a result by about this fraction.
ROUNDING_DRIFT = 0.01


class Kind(Protocol):
    def judge(self, answer: object) -> Verdict: ...


Key = Mapping[str, Kind | Callable[[], Kind]]


@dataclass(frozen=True)
class Choice:
    """One letter or word. Every option has its own reply."""

    correct: str
    replies: Mapping[str, str]

    def judge(self, answer: object) -> Verdict:
        option = str(answer).strip(" ().").lower()
        if option not in self.replies:
            return wrong(f"Give one of these, in quotes: {', '.join(self.replies)}.")
        return (right if option == self.correct else wrong)(self.replies[option])


@dataclass(frozen=True)
class Numbers:
    """A number or an array, which may have been rounded to `decimals` places."""

    expected: Any
    mistakes: Mapping[str, Any] = field(default_factory=dict)
    decimals: int = 2
    any_order: bool = False

    def judge(self, answer: object) -> Verdict:
        values = _as_numbers(answer)
        if values is None:
            return wrong("Give a number, or a list of numbers, with none missing.")
        values = values.squeeze()
        verdict = _compare(values, self.expected, self.mistakes, self.same)
        if verdict.reason == TRY_THE_HINT and self.close(values):
            return wrong(CLOSE)
        return verdict

    @property
    def tolerance(self) -> float:
        return 0.51 * 10.0**-self.decimals

    def same(self, given: ArrayLike, wanted: ArrayLike) -> bool:
        gaps = np.abs(self._ordered(given) - self._ordered(wanted))
        return bool(np.all(gaps <= self.tolerance))

    def close(self, given: ArrayLike) -> bool:
        """Whether early rounding could explain the miss."""
        gaps = np.abs(self._ordered(given) - self._ordered(self.expected))
        return bool(np.all(gaps <= self.near_misses()))

    def near_misses(self) -> Vector:
        """How far rounding could move each entry. It does not move a whole number."""
        wanted = self._ordered(self.expected)
        one_digit_short = np.abs(wanted - wanted.round(max(self.decimals - 1, 0)))
        drift = np.maximum(ROUNDING_DRIFT * np.abs(wanted), one_digit_short)
        is_whole = np.isclose(wanted, wanted.round(), rtol=0)
        return self.tolerance + np.where(is_whole, 0, drift)

    def _ordered(self, values: ArrayLike) -> Vector:
        flat = np.ravel(values).astype(float)
        return np.sort(flat) if self.any_order else flat


class Direction(Numbers):
    """A vector along the right line: either sign and any length but zero will do."""

    def judge(self, answer: object) -> Verdict:
        values = _as_numbers(answer)
        if values is not None and not values.any():
            return wrong(ZERO_VECTOR)
        return super().judge(answer)

    @property
    def tolerance(self) -> float:
        return 10.0**-self.decimals

    def same(self, given: ArrayLike, wanted: ArrayLike) -> bool:
        return _sine(given, wanted) < self.tolerance

    def close(self, given: ArrayLike) -> bool:
        return _sine(given, self.expected) < self.tolerance + ROUNDING_DRIFT


@dataclass(frozen=True)
class NumberAndName:
    """A number, which is enough alone, and a name that follows from it."""

    number: Numbers
    name: Choice

    def judge(self, answer: object) -> Verdict:
        parts = answer if isinstance(answer, tuple | list) else [answer]
        parts = [part for part in parts if part is not ...]
        names = [str(part) for part in parts if _is_word(part)]
        numbers = [part for part in parts if not _is_word(part)]
        if not parts and answer:
            return UNTOUCHED
        if numbers or not names:
            if not (verdict := self.number.judge(numbers)):
                return verdict
            if not names:
                return right(NAME_MISSING)
        verdict = self.name.judge(" ".join(names))
        return wrong(NUMBER_MISSING) if verdict and not numbers else verdict


@dataclass(frozen=True)
class Function:
    """A learner's function, tried on each tuple of arguments in `cases`."""

    expected: Callable[..., Any]
    cases: Sequence[tuple[Any, ...]]
    mistakes: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    any_signs: bool = False

    def judge(self, answer: object) -> Verdict:
        if not callable(answer):
            return wrong("Pass the function itself, with no brackets after its name.")
        for arguments in self.cases:
            if not (verdict := self._try(answer, arguments)):
                return verdict
        return right()

    def same(self, given: Any, wanted: Any) -> bool:
        if self.any_signs and np.ndim(given):
            given, wanted = (
                steps.fix_signs(np.reshape(each, (len(each), -1)))
                for each in (given, wanted)
            )
        return np.allclose(given, wanted, rtol=1e-6, atol=1e-9)

    def _try(self, answer: Callable[..., Any], arguments: tuple[Any, ...]) -> Verdict:
        try:
            # A copy, since the learner's code may write into its input.
            result = answer(*deepcopy(arguments))
        except Exception as error:
            return wrong(f"Your function raised {type(error).__name__}: {error}")
        if result is ...:
            return UNTOUCHED
        values = _as_numbers(result)
        if values is None:
            return wrong("Your function must return one number or array, without NaN.")
        mistakes = {advice: slip(*arguments) for advice, slip in self.mistakes.items()}
        return _compare(values, self.expected(*arguments), mistakes, self.same)


def _is_word(answer: object) -> bool:
    return isinstance(answer, str) and _as_numbers(answer) is None


def _sine(given: ArrayLike, wanted: ArrayLike) -> float:
    """The sine of the angle between two vectors."""
    u, v = (np.divide(each, np.linalg.norm(each)) for each in (given, wanted))
    return float(np.linalg.norm(u - (u @ v) * v))


def _as_numbers(answer: object) -> Any:
    try:
        values = np.real_if_close(np.asarray(answer, dtype=complex))
    except TypeError, ValueError:
        return None
    return values if np.isrealobj(values) and np.isfinite(values).all() else None


def _compare(
    given: Any,
    expected: Any,
    mistakes: Mapping[str, Any],
    same: Callable[[Any, Any], bool],
) -> Verdict:
    def matches(wanted: Any) -> bool:
        return np.shape(given) == np.shape(wanted) and same(given, wanted)

    if matches(expected):
        return right()
    for advice, mistake in mistakes.items():
        if matches(mistake):
            return wrong(advice)
    if np.shape(given) != np.shape(expected):
        return wrong(f"Expected {_describe(expected)}, but got {_describe(given)}.")
    return wrong(TRY_THE_HINT)


def _describe(values: Any) -> str:
    shape = np.shape(values)
    return f"{' x '.join(map(str, shape))} numbers" if shape else "one number"
