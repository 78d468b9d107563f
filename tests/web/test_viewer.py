"""The kernel viewer and the other tabs, in a browser."""

import re

import pytest

from tests.web.served import finished, press, solution, write

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect

REVERSE = """\
__global__ void reverse(float* data, int width) {
    extern __shared__ float row[];
    float* own = data + blockIdx.x * width;
    row[threadIdx.x] = own[threadIdx.x];
    __syncthreads();
    own[threadIdx.x] = row[width - 1 - threadIdx.x];
}
extern "C" void solve(float* data, int rows, int width) {
    reverse<<<rows, width, width * sizeof(float)>>>(data, width);
}"""
MARKUP = "<img src=x onerror=alert(1)></script>"


def keys(page, selector):
    return page.locator(selector).evaluate_all("all => all.map(cell => cell.dataset.key)")


def values(page, array):
    cells = page.locator(f"#memory .cell[data-key^='{array} ']")
    return cells.evaluate_all("all => all.map(cell => cell.lastChild.textContent)")


def pick(page, key):
    page.locator(f"[data-key='{key}']").click()


def viewer(page, server, slug, text, case="example"):
    server.file(slug).write_text(text)
    page.goto(server.url(slug, f"viewer/?case={case}"))
    finished(page)


def test_picking_and_stepping_from_barrier_to_barrier(page, server):
    viewer(page, server, "block_reverse", REVERSE)
    assert values(page, "data") == list("321654")
    pick(page, "block 1")
    assert keys(page, "#memory .write") == [f"dynamic {i}" for i in range(3)] + [
        f"data {i}" for i in (3, 4, 5)
    ]
    pick(page, "thread 0")
    page.keyboard.press("]")
    expect(page.locator("#step")).to_contain_text("Step 1 of 2")
    assert (keys(page, "#memory .read"), keys(page, "#memory .write")) == (
        ["data 3"],
        ["dynamic 0"],
    )
    assert (values(page, "data"), values(page, "dynamic")) == (list("123456"), list("456"))
    page.keyboard.press("]")
    assert (keys(page, "#memory .read"), keys(page, "#memory .write")) == (
        ["dynamic 2"],
        ["data 3"],
    )
    page.keyboard.press("ArrowRight")  # the focus is still on thread 0
    page.keyboard.press("Enter")
    assert keys(page, "#memory .write") == ["data 4"]

    pick(page, "data 2")  # another block's
    expect(page.locator(".access")).to_have_text(
        [re.compile(r"line 6thread 2 of block 0 writes data\[0\]\[2\] = 1")]
    )
    assert keys(page, "#threads .write") == ["block 0", "thread 2"]


def test_a_race_is_marked_at_both_lines_and_both_threads(page, server):
    page.goto(server.url("block_reverse"))
    write(page, REVERSE.replace("__syncthreads();", ""))
    press(page, "Test")
    expect(page.locator(".cm-lint-marker-error")).to_have_count(2)
    expect(page.locator(".groups .failed").last).to_contain_text("safety")
    write(page, REVERSE)  # the viewer shows the attempt, and not the file
    page.get_by_role("link", name="See it in the viewer").click()
    finished(page)
    expect(page.locator(".code .blamed .number")).to_have_text(["4", "6"])
    assert keys(page, "#threads .culprit") == ["block 0", "thread 0", "thread 1"]
    assert keys(page, "#memory .culprit") == ["dynamic 1"]
    expect(page.locator(".access.blamed b")).to_have_text(["writes", "reads"])
    page.get_by_label("What to run").select_option("retry")
    expect(page.locator(".notes h2").first).to_contain_text("Right on this case")


def test_sectors_banks_assembly_and_profile(page, server):
    text = solution("matrix_transpose/accepted/tiled.cu")
    load, store = (n for n, line in enumerate(text.split("\n"), 1) if "if (" in line)
    viewer(page, server, "matrix_transpose", text, "larger")
    page.locator(f".code [data-line='{load}']").click()
    expect(page.locator(".transaction")).to_contain_text("4 sectors, the fewest")
    expect(page.locator(".transaction .used")).to_have_count(32)
    page.locator(f".code [data-line='{store}']").click()
    expect(page.locator(".transaction")).to_contain_text("32 passes, where 1 would do")
    expect(page.locator(".transaction td:first-of-type.used")).to_have_count(32)

    page.get_by_role("link", name="Assembly").click()
    for language, opcode in [("SASS", "STG"), ("PTX", "st.global")]:
        page.get_by_role("link", name=language).click()
        page.locator(f"button[data-line='{store}']").click()
        assert opcode in "".join(page.locator(".instructions .picked").all_text_contents())
    page.get_by_role("link", name="Profile").click()
    finished(page)
    expect(page.frame_locator("iframe").locator("body")).to_contain_text(f"solution.cu:{store}")


def test_own_values_wrong_cells_and_text_that_looks_like_markup(page, server):
    page.goto(server.url("reverse_array"))
    write(page, f"#error {MARKUP}")
    press(page, "Control+Enter")
    expect(page.locator(".finding p").first).to_contain_text(MARKUP)
    text = f"""#include <cstdio>
__global__ void swap(float* a, int N) {{
    printf("{MARKUP}%g\\n", a[0]);
    a[0] = a[N - 1];
}}
extern "C" void solve(float* input, int N) {{ swap<<<1, 1>>>(input, N); }}"""
    write(page, text)
    page.get_by_label("What to run on").select_option("own")
    page.get_by_label("Your values").fill(f"input = {MARKUP}")
    press(page, "Run")
    expect(page.locator("#output .notice")).to_contain_text("not '<img'")
    page.get_by_label("Your values").fill("input = 7, 8, 9")
    press(page, "Run")
    expect(page.locator(".printed")).to_have_text(f"{MARKUP}7\n")
    expect(page.locator("td.wrong")).to_have_text(["✕ 9"])
    assert not page.locator("main img").count()
    page.get_by_role("link", name="See it run").click()
    finished(page)
    assert keys(page, "#memory .wrong") == ["input 2"]
    expect(page.locator("#details h2")).to_contain_text("holds 9; the right answer is 7")
    expect(page.locator(".code")).to_contain_text(MARKUP)
    assert not page.locator("main img").count()


def test_cancelling_records_no_attempt(page, server):
    page.goto(server.url("reduction"))
    write(page, solution("reduction/accepted/baseline.cu"))
    page.get_by_role("button", name="Submit").click()
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#output")).to_have_text("Cancelled.")
    page.get_by_role("link", name="History").click()
    expect(page.locator("h2")).to_have_text("No attempts yet")


def test_the_first_error_is_brought_into_view_and_a_result_says_when_it_is_old(page, server):
    page.goto(server.url("merge"))
    write(page, "int first = unknown;" + "\n" * 200)
    press(page, "Control+Enter")
    expect(page.locator(".cm-lintRange-error")).to_be_in_viewport()
    expect(page.locator("#stale")).to_be_hidden()
    page.keyboard.type("//")
    expect(page.locator("#stale")).to_be_visible()
    expect(page.locator(".cm-line").last).to_have_text("//")  # the cursor had not moved


def test_the_theme_is_remembered_and_a_phone_needs_no_sideways_scrolling(page, server):
    def background():
        return page.evaluate("getComputedStyle(document.body).backgroundColor")

    light = background()
    page.get_by_role("button", name="Theme").click()
    page.set_viewport_size({"width": 375, "height": 700})
    for address in (server.address, server.url("attention"), server.url("attention", "history/")):
        page.goto(address)
        assert background() != light
        assert page.evaluate("document.documentElement.scrollWidth") == 375
