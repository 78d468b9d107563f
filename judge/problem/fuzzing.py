"""Hypothesis draws the specs of the fuzzed cases."""

import contextlib
import dataclasses
import threading
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any
from unittest import mock

import hypothesis
from hypothesis import strategies as st
from hypothesis.internal.conjecture import providers

from judge.problem.case import PLANTED_VALUES
from judge.problem.case_spec import CaseSpec
from judge.problem.model import Problem
from judge.problem.shapes import fit

_ONE_AT_A_TIME = threading.Lock()  # a search patches Hypothesis

# Hypothesis blames a strategy when any thread uses `random` during a draw, as importing rich does.
warnings.filterwarnings("ignore", "Do not use the `random` module inside strategies")


class _EnoughError(BaseException):
    """Ends a search. Hypothesis lets anything that is not an Exception through."""


def fuzzed_specs(problem: Problem, seed: int, count: int) -> list[CaseSpec]:
    """`count` distinct specs. They are drawn before any runs, while the compiler works."""
    found: dict[CaseSpec, None] = {}

    shapes: Counter[object] = Counter()

    def collect(spec: CaseSpec | None) -> None:
        # Hypothesis varies one draw at a time, so it repeats a shape often. Take few of each,
        # unless the problem proves to have few shapes.
        shapes[spec and spec.sizes] += 1
        if spec is not None and (shapes[spec.sizes] <= 3 or shapes.total() > 3 * count):
            # Hypothesis favours small seeds, which would give every run the same values.
            found[dataclasses.replace(spec, seed=spec.seed + (seed << 32))] = None
        if len(found) >= count:
            raise _EnoughError

    _search(_specs(problem), collect, seed, examples=count * 20)
    return list(found)


def _specs(problem: Problem) -> st.SearchStrategy[CaseSpec | None]:
    count = len(problem.sizes)
    room = problem.simulated_work // (200 if count == 1 else 100)
    top = room if count == 1 else 300
    around_a_multiple = st.builds(
        lambda unit, times, miss: unit * times + miss,
        st.sampled_from([4, 16, 32, 64, 128, 256]),
        st.integers(1, 8 if count == 1 else 3),
        st.integers(-1, 1),
    )
    wish = st.one_of(st.integers(0, 40), around_a_multiple, st.integers(0, top))
    plant = st.tuples(st.integers(0, 7), st.integers(-64, 4096), st.integers(0, PLANTED_VALUES - 1))
    least = problem.work(problem.example.sizes)

    def assemble(
        wishes: tuple[int, ...], pattern: str, seed: int, plants: list[tuple[int, int, int]]
    ) -> CaseSpec | None:
        sizes = fit(problem, wishes, max(room, least))
        return (
            None if sizes is None else CaseSpec(tuple(sizes.items()), pattern, seed, tuple(plants))
        )

    return st.builds(
        assemble,
        st.tuples(*[wish] * count),
        st.sampled_from(problem.patterns),
        st.integers(0, 2**32 - 1),
        st.lists(plant, max_size=3),
    )


def _search(
    strategy: st.SearchStrategy[Any], test: Callable[[Any], None], seed: int, examples: int
) -> None:
    # Every setting that bears on the draws is stated, so no profile or CI variable moves them.
    settings = hypothesis.settings(
        max_examples=examples,
        backend="hypothesis",
        database=None,
        deadline=None,
        derandomize=False,
        phases=[hypothesis.Phase.generate],
        print_blob=False,
        report_multiple_bugs=False,
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    failure: list[BaseException] = []

    def shielded(drawn: Any) -> None:
        try:
            test(drawn)
        except Exception as error:  # so that Hypothesis does not retry or wrap it
            failure.append(error)
            raise _EnoughError from None

    with _ONE_AT_A_TIME, _no_harvested_constants(), contextlib.suppress(_EnoughError):
        hypothesis.seed(seed)(settings(hypothesis.given(strategy)(shielded)))()
    if failure:
        raise failure[0]


@contextlib.contextmanager
def _no_harvested_constants() -> Iterator[None]:
    """Hypothesis mixes in literals from the program's own modules, and has no setting against it.

    Its draws would then differ between a checkout, a wheel and a program that imports the judge.
    """
    nothing = type(providers._local_constants)()
    with mock.patch.object(providers, "_get_local_constants", lambda: nothing):
        providers.CONSTANTS_CACHE.cache.clear()
        try:
            yield
        finally:
            providers.CONSTANTS_CACHE.cache.clear()
