"""A new learner, from an empty folder to a solved problem."""

import json

import pytest

from tests.web.served import Server, editor_text, finished, press, write

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect

OVERRUNS = """\
__global__ void add(const float* A, const float* B, float* C, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    C[i] = A[i] + B[i];
}
extern "C" void solve(const float* A, const float* B, float* C, int N) {
    add<<<(N + 255) / 256, 256>>>(A, B, C, N);
}"""
MENDED = OVERRUNS.replace("C[i] =", "if (i < N) C[i] =")


@pytest.fixture
def fresh(tmp_path):
    started = Server(tmp_path)
    yield started
    started.stop()


def test_fail_look_mend_pass_and_restart(context, fresh, command, monkeypatch):
    page = context.new_page()
    page.goto(fresh.link)
    assert "key" not in page.url
    page.get_by_role("button", name="Make the workspace").click()
    page.get_by_role("link", name="Open the problem").click()
    expect(page.locator("h1")).to_have_text("Vector addition")
    expect(page.locator(".statement img")).to_have_js_property("naturalWidth", 402)
    page.get_by_role("button", name="Show hint 1").click()
    expect(page.locator(".hint")).to_have_count(1)

    write(page, OVERRUNS)
    press(page, "Submit")
    expect(page.locator("#output h2")).to_contain_text("Memory error")
    expect(page.locator(".finding").first).to_contain_text("but A has 1 element")
    expect(page.locator(".advice code")).to_have_text("if (i < n)")
    assert "".join(page.locator(".cm-lintRange-error").all_text_contents()) == "C[i] = A[i] + B[i];"

    page.get_by_role("link", name="See it in the viewer").click()
    finished(page)
    expect(page.locator("#memory .culprit.outside")).to_have_attribute("data-key", "A 1")
    expect(page.locator("#threads .culprit").last).to_have_attribute("data-key", "thread 1")
    expect(page.locator(".code .blamed")).to_have_attribute("data-line", "3")

    page.get_by_role("link", name="Code", exact=True).click()
    page.locator(".quote").click()
    page.keyboard.type("if (i < N) ")
    press(page, "Control+Enter")
    expect(page.locator("#output h2")).to_contain_text("Right on this case")
    expect(page.locator(".array").last.locator("td")).to_have_text(["11", "22", "33", "44"])
    expect(page.locator(".cm-lintRange-error")).to_have_count(0)
    page.keyboard.press("Control+Shift+Enter")
    expect(page.locator("#progress")).to_contain_text("Running", timeout=120_000)
    page.reload()  # the judging goes on, and the page finds it again
    finished(page)
    expect(page.locator("#output h2")).to_contain_text("Accepted")
    expect(page.locator(".ladder .reached")).to_contain_text("pass")
    expect(page.locator(".groups .passed")).to_have_count(6)

    fresh.stop()
    assert fresh.process.returncode == 0
    fresh.start()
    page.goto(fresh.link)
    expect(page.locator(".next")).to_contain_text("1 of")
    page.get_by_label("Status").select_option("solved")
    expect(page.locator(".track li:visible").first).to_contain_text("Solved · pass")
    page.get_by_role("searchbox").fill("no such thing")
    page.get_by_role("button", name="Clear the filters").click()
    page.get_by_role("link", name="Vector addition").first.click()
    expect(page.locator("#output h2")).to_contain_text("Accepted")
    expect(page.locator("#hints")).to_contain_text("the top tier")
    workspace = fresh.folder / "gpu-course"
    assert (
        editor_text(page) == MENDED == (workspace / "problems/vector_add/solution.cu").read_text()
    )
    monkeypatch.delenv("JUDGE_STATE")
    attempts = json.loads(command("history", "--json", cwd=workspace).stdout)["attempts"]
    assert [attempt["verdict"] for attempt in attempts] == ["memory_error", "accepted"]

    page.get_by_role("link", name="History").click()
    expect(page.locator(".chart circle")).to_have_count(1)
    page.get_by_role("button", name="Compare").click()
    expect(page.locator(".added")).to_contain_text("if (i < N)")
    page.get_by_role("button", name="Restore").first.click()
    expect(page.locator("#stale")).to_be_visible()
    assert editor_text(page) == OVERRUNS
    (backup,) = workspace.glob(".judge/backups/vector_add/*")
    assert backup.read_text() == MENDED
