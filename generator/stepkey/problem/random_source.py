"""Random draws that are the same on every machine and Python version."""

from collections.abc import Sequence
from random import Random, SystemRandom

MIN_SEED = 10**18
MAX_SEED = 2**63 - 1  # The largest integer that every TOML parser accepts.


def generate_seed() -> int:
    """Return a random 19-digit seed, which is too long to guess."""
    return SystemRandom().randint(MIN_SEED, MAX_SEED)


class SampleRejected(Exception):
    """Raised to discard the current draw, so that the caller draws again."""


class RandomSource:
    """A seeded random number generator.

    It uses only `Random(str).random()`, the one sequence that Python keeps stable across versions.
    """

    def __init__(self, seed: str, shared_seed: str = "") -> None:
        self._next_float = Random(seed).random
        self._shared_seed = shared_seed

    def shared(self, topic: str = "") -> RandomSource:
        """Return a source with the same values on every paper, for a question's task and size."""
        return RandomSource(f"{self._shared_seed}/shared/{topic}")

    def between(self, low: int, high: int, step: int = 1) -> int:
        """Return an integer from `low` to `high` inclusive, in increments of `step`."""
        return low + step * int(self._next_float() * ((high - low) // step + 1))

    def chance(self, probability: float) -> bool:
        """Return True with the given `probability`."""
        return self._next_float() < probability

    def pick[T](self, options: Sequence[T]) -> T:
        """Return one of `options`, chosen uniformly."""
        return options[int(self._next_float() * len(options))]

    def sample[T](self, options: Sequence[T], count: int) -> list[T]:
        """Return `count` of `options`, chosen without replacement."""
        remaining = list(options)
        return [remaining.pop(int(self._next_float() * len(remaining))) for _ in range(count)]

    def shuffled[T](self, options: Sequence[T]) -> list[T]:
        """Return a new list of `options` in random order."""
        return self.sample(options, len(options))

    @staticmethod
    def require(condition: object) -> None:
        """Raise SampleRejected if `condition` is false."""
        if not condition:
            raise SampleRejected
