from types import SimpleNamespace

from judge.jobs.shares import Shares


def jobs(slugs):
    return [SimpleNamespace(problem=SimpleNamespace(slug=slug)) for slug in slugs]


def taken(shares, session, count):
    return "".join(shares.take(session).problem.slug for _ in range(count))


def test_a_session_keeps_to_its_problems_and_then_helps_with_one_that_it_knows():
    shares = Shares(jobs("cbabcacbbbcb"), 3)  # aabb, bbbb, cccc
    assert taken(shares, 1, 1) == "b"
    assert taken(shares, 0, 11) == "aabb" + "bbb" + "cccc"
    assert [shares.take(session) for session in range(3)] == [None] * 3
