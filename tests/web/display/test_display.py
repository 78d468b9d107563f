import dataclasses
import html
import re

import pytest

from judge.learning.history import Attempt
from judge.problem.catalogue import find_problem, find_problems
from judge.report.statement import statement
from judge.result import Speed
from judge.web.display import arrays, charts, code
from judge.web.display.statement import statement_html


def test_every_formula_is_mathml_in_the_browser_and_plain_in_a_terminal():
    formulas = 0
    for problem in find_problems([]):
        page, given = statement_html(problem, "cuda", str), (problem.folder / "spec.md").read_text()
        assert page.count("<math") == given.count("$$") // 2, problem.slug
        assert "$$" not in statement(problem)
        formulas += page.count("<math")
    assert formulas
    softmax = find_problem("softmax")
    assert "exp(input[i])" in statement(softmax)
    assert "exp(input[i])" not in statement_html(softmax, "cuda", str)


def test_a_statement_cannot_add_markup(tmp_path):
    text = (
        r"<b>x</b> $\text{<b>}$ $\nonsense<b>$ [a](javascript:alert(1)) $5 or $6 ![p](./a%20b.png)"
    )
    (tmp_path / "spec.md").write_text(text)
    problem = dataclasses.replace(find_problem("relu"), folder=tmp_path)
    page = statement_html(problem, "cuda", lambda name: f"/images/{name}")
    assert "<b>" not in page and "href" not in page
    assert "$5 or $6" in page and 'src="/images/a b.png"' in page


def test_limits_are_typeset_and_code_is_not(tmp_path):
    (tmp_path / "spec.md").write_text("1 <= N, so write `i <= N`")
    page = statement_html(dataclasses.replace(find_problem("relu"), folder=tmp_path), "cuda", str)
    assert "1 ≤ N" in page and "<code>i &lt;= N</code>" in page


@pytest.mark.parametrize("language", ["cuda", "triton"])
def test_coloured_lines_keep_their_text_and_numbers(language):
    text = '\n\n/* a\n<b> */ #if 0\n"""x\n\ty""" \\\n\u2028 &amp;\n\nend'
    plain = [
        html.unescape(re.sub("</?span[^>]*>", "", line)) for line in code.lines(text, language)
    ]
    assert plain == text.split("\n")


def test_a_large_array_is_shown_around_its_first_wrong_element():
    table = arrays.table("C", (50, 40), range(2000), around=1999, wrong={1999}, blank={1999})
    assert (table.rows[-1][0], table.columns[-1], table.is_whole) == (49, 39, False)
    assert table.rows[-1][1][-2:] == [arrays.Cell("1998", False), arrays.Cell("unwritten", True)]
    assert arrays.table("empty", (0,), ()).rows == []


def test_a_tier_whose_technique_is_missing_is_not_reached():
    speed = Speed(0.2, "pass", True, 1, 5, {"pass": 2, "tiled": 0.5}, {}, 0, True)
    assert [(rung.name, rung.reached) for rung in charts.ladder(speed)] == [
        (None, True),
        ("tiled", False),
        ("pass", True),
    ]


def test_the_chart_does_not_mix_timed_and_modelled_ratios():
    def attempt(number, ratio, device):
        return Attempt(
            number, "softmax", "", "submit", "accepted", "pass", ratio, device, device == "sim"
        )

    attempts = [attempt(1, 1.0, "sim"), attempt(2, 0.7, "H100"), attempt(3, 0.5, "sim")]
    (_, slow, first), (_, fast, second) = charts.speed_chart(
        find_problem("softmax"), attempts
    ).points
    assert (first.id, second.id) == (1, 3)
    assert charts.TOP < fast < slow < charts.BOTTOM
