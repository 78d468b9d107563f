"""Ways to lose an edit. None may work."""

import pytest

from tests.web.served import editor_text, write

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect

SAVES = "**/code/cuda/"


def backups(server, slug):
    return [path.read_text() for path in sorted(server.folder.glob(f".judge/backups/{slug}/*"))]


def saved(page):
    expect(page.locator("#saved")).to_have_text("✓ Saved")


def opened(page, server, slug, text):
    server.file(slug).write_text(text)
    page.goto(server.url(slug))
    page.on("dialog", lambda dialog: dialog.accept())
    return server.file(slug)


def test_looking_at_a_problem_creates_no_file(page, server):
    page.goto(server.url("saxpy"))
    with page.expect_response(SAVES):
        expect(page.locator("#saved")).to_have_text("Starter")
    assert not server.file("saxpy").exists()


def test_a_reload_right_after_typing(page, server):
    file = opened(page, server, "relu", "old")
    write(page, "new 中文 😀")
    page.reload()
    saved(page)
    assert editor_text(page) == file.read_text() == "new 中文 😀"


def test_a_closed_tab_whose_saves_never_arrived(page, server, context):
    file = opened(page, server, "leaky_relu", "old")
    context.set_offline(True)
    write(page, "new")
    expect(page.locator("#saved")).to_have_text("Not saved")
    page.close()
    context.set_offline(False)
    page = context.new_page()
    page.goto(server.url("leaky_relu"))
    saved(page)
    assert editor_text(page) == file.read_text() == "new"
    assert not page.evaluate("Object.keys(localStorage).filter(key => key.startsWith('draft'))")


def test_an_unsaved_draft_does_not_overwrite_a_newer_file(page, server, context):
    file = opened(page, server, "sigmoid", "old")
    context.set_offline(True)
    write(page, "mine")
    file.write_text("theirs")
    page.close()
    context.set_offline(False)
    page = context.new_page()
    page.goto(server.url("sigmoid"))
    for _ in range(2):  # the conflict outlasts a reload too
        expect(page.locator("#conflict")).to_be_visible()
        assert (editor_text(page), file.read_text()) == ("mine", "theirs")
        page.reload()
    page.get_by_role("button", name="Use the file's code").click()
    saved(page)
    assert editor_text(page) == file.read_text() == "theirs"
    assert backups(server, "sigmoid") == ["mine"]


def test_a_save_whose_answer_was_lost_is_no_conflict(page, server):
    file = opened(page, server, "silu", "old")
    page.route(SAVES, lambda route: (route.fetch(), route.abort()))
    write(page, "first")
    expect(page.locator("#saved")).to_have_text("Not saved")
    page.keyboard.type(" second")
    page.unroute_all(behavior="wait")
    saved(page)
    assert file.read_text() == "first second"


def test_typing_while_the_server_is_killed_and_restarted(page, server, context):
    file = opened(page, server, "swiglu", "old")
    server.stop(kill=True)
    try:
        write(page, "typed in the dark")
        expect(page.locator("#trouble")).to_contain_text("kept in this browser")
    finally:
        server.start()
    expect(page.locator("#trouble")).to_contain_text("Open the link")
    context.new_page().goto(server.link)
    saved(page)
    assert file.read_text() == "typed in the dark"


def test_two_tabs(page, server, context):
    file = opened(page, server, "geglu", "old")
    second = context.new_page()
    second.goto(server.url("geglu"))
    second.route(SAVES, lambda route: route.abort())
    write(second, "second")
    write(page, "first")
    saved(page)
    second.unroute_all()
    expect(second.locator("#theirs")).to_contain_text("first")
    second.get_by_role("button", name="Run").click()
    expect(second.locator("#output")).to_contain_text("Settle the conflict")
    assert file.read_text() == "first"
    second.get_by_role("button", name="Keep this tab's code").click()
    expect(page.locator(".cm-content")).to_have_text("second")
    assert (file.read_text(), backups(server, "geglu")) == ("second", ["first"])


def test_an_outside_editor_overwrites_saved_work(page, server):
    file = opened(page, server, "interleave", "old")
    write(page, "mine")
    saved(page)
    page.reload()
    page.locator(".cm-content").focus()
    file.write_bytes("theirs é\r\n".encode("utf-16"))
    expect(page.locator("#note")).to_contain_text("changed outside this tab")
    assert (editor_text(page), backups(server, "interleave")) == ("theirs é\n", ["mine"])
    page.keyboard.press("Control+z")
    saved(page)
    assert file.read_text() == "mine"


def test_a_deleted_file(page, server):
    file = opened(page, server, "matrix_copy", "precious")
    file.unlink()
    expect(page.locator("#conflict")).to_contain_text("deleted")
    page.get_by_role("button", name="Keep this tab's code").click()
    saved(page)
    assert file.read_text() == "precious"


def test_a_file_that_cannot_be_written(page, server):
    file = opened(page, server, "gemv", "old")
    file.chmod(0o444)
    write(page, "new")
    expect(page.locator("#trouble")).to_contain_text("read-only")
    page.reload()
    assert (editor_text(page), file.read_text()) == ("new", "old")
    file.chmod(0o644)
    saved(page)
    assert file.read_text() == "new"


def test_each_language_has_its_file_and_a_reset_keeps_the_code(page, server):
    file = opened(page, server, "matrix_add", "old")
    write(page, "cuda work")
    for language, mark in [("musa", "musa_runtime"), ("triton", "@triton.jit")]:
        page.get_by_label("Language").select_option(language)
        expect(page.locator(".cm-content")).to_contain_text(mark)
        write(page, f"import {language}")
    page.get_by_label("Language").select_option("pycuda")
    expect(page.locator("#note")).to_contain_text("share solution.py")
    page.get_by_role("button", name="Reset").click()
    expect(page.locator(".cm-content")).to_contain_text("SourceModule")
    saved(page)
    assert (file.read_text(), file.with_suffix(".mu").read_text()) == ("cuda work", "import musa")
    assert backups(server, "matrix_add") == ["import triton"]
    page.goto(server.url("matrix_add"))
    expect(page.get_by_label("Language")).to_have_value("pycuda")


def test_vim_keys(page, server):
    file = opened(page, server, "rope", "one\ntwo")
    page.get_by_label("Vim keys").check()
    page.reload()
    page.locator(".cm-content").focus()
    page.keyboard.type("ggdd:w\n")
    saved(page)
    assert file.read_text() == "two"
