import pytest

from judge.problem.case_spec import CaseSpec
from judge.problem.catalogue import find_problem
from judge.problem.shrinking import shrink


def smallest(slug, start, fails, **options):
    tried = []

    def counted(spec):
        tried.append(spec)
        return fails(spec.shape)

    return shrink(find_problem(slug), start, counted, 600, **options), tried


def test_it_finds_the_boundary_and_drops_what_is_not_needed():
    start = CaseSpec((("rows", 900), ("cols", 70)), "wide", 5, ((0, 1, 2),))
    found, _ = smallest("matrix_transpose", start, lambda sizes: sizes["rows"] > 256)
    assert found == CaseSpec((("rows", 257), ("cols", 1)), "uniform", 5)


@pytest.mark.parametrize("first", [1, 6, 701, 1022, 65_537, 16_776_961])
def test_it_bisects_to_the_first_size_that_fails(first):
    start = CaseSpec.of({"N": 1023 if first < 1023 else 25_000_000}, "uniform", 0)
    found, tried = smallest("vector_add", start, lambda sizes: sizes["N"] >= first)
    assert found.shape == {"N": first}
    assert len(tried) < 60


def test_a_right_guess_spares_the_large_attempts():
    start = CaseSpec.of({"N": 25_000_000}, "uniform", 0)
    found, tried = smallest(
        "vector_add", start, lambda s: s["N"] > 16_776_960, guesses=[16_776_961]
    )
    assert found.shape == {"N": 16_776_961}
    assert sum(spec.shape["N"] > 10_000_000 for spec in tried) == 3


def test_a_fault_that_only_some_sizes_show_is_found_at_a_small_one():
    found, _ = smallest(
        "vector_add", CaseSpec.of({"N": 4099}, "uniform", 0), lambda s: s["N"] % 4 == 3
    )
    assert found.shape == {"N": 3}


def test_a_failure_that_never_repeats_is_kept():
    start = CaseSpec.of({"N": 900}, "wide", 5)
    assert smallest("softmax", start, lambda _: False)[0] == start
