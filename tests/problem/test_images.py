import pytest

from judge.errors import UsageError
from judge.problem.images import statement_images


@pytest.mark.parametrize(
    ("statement", "name"),
    [
        ("![rows](rows.png)", "rows.png"),
        ('![rows](./figures/rows.svg?raw=true "Rows")', "figures/rows.svg"),
        ("![rows](<two rows.PNG>)", "two rows.PNG"),
        ("![rows](two%20rows.png)", "two rows.png"),
        ("![rows][1]\n\n[1]: 行.png", "行.png"),
        ("<p align=center><IMG width=300 SRC='a&amp;b.jpg'></p>", "a&b.jpg"),
        ("| ![rows](rows.png) |\n|-|", "rows.png"),
    ],
)
def test_every_way_to_show_an_image_is_found(tmp_path, statement, name):
    (tmp_path / "figures").mkdir()
    (tmp_path / name).touch()
    (tmp_path / "spec.md").write_text(statement)
    assert statement_images(tmp_path) == [name]


def test_code_comments_links_and_images_on_the_web_name_no_file(tmp_path):
    (tmp_path / "spec.md").write_text(
        "`![a](a.png)` [b](b.png) ![c](https://example.org/c.png)\n\n<!-- <img src=d.png> -->"
    )
    assert statement_images(tmp_path) == []


@pytest.mark.parametrize(
    ("name", "complaint"),
    [("../rows.png", "outside"), ("rows.png", "no such file"), ("answer.cu", "not an image")],
)
def test_an_image_that_cannot_be_copied_is_an_error(tmp_path, name, complaint):
    (tmp_path / "answer.cu").touch()
    (tmp_path / "spec.md").write_text(f"![rows]({name})")
    with pytest.raises(UsageError, match=complaint):
        statement_images(tmp_path)
