"""The playground, in a browser and over HTTP."""

import pytest

from tests.web.served import editor_text, finished, press, write

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect

RACE = r"""#include <cstdio>
__global__ void count(int* total) { *total = threadIdx.x; }
int main(int, char** argv) {
    char word[99];
    int *total, gpus;
    cudaGetDeviceCount(&gpus);
    if (scanf("%98s", word)) printf("%s|%s|%d", argv[1], word, gpus);
    cudaMalloc(&total, 4);
    count<<<1, 64>>>(total);
    cudaDeviceSynchronize();
}"""


def test_the_starter_runs_and_has_a_profile(page, server):
    page.get_by_role("link", name="Playground").click()
    expect(page.locator(".cm-content")).to_contain_text("cudaMalloc")
    page.select_option("#file", "main.mu")
    expect(page.locator(".cm-content")).to_contain_text("musaMalloc")
    press(page, "Control+Enter")
    expect(page.locator("#output h2")).to_contain_text("Exit status 0")
    expect(page.locator(".printed")).to_contain_text("0 1 4 9 16")
    assert (server.folder / "playground/main.mu").is_file()
    press(page, "Profile")
    expect(page.locator(".activities")).to_contain_text("<<<2, 32>>>")


def test_a_race_is_marked_and_then_drawn(page, server):
    page.goto(f"{server.address}/playground/?file=race.cu")
    write(page, RACE)
    page.fill("#arguments", "'<b>a b'")
    page.fill("#input", "typed")
    page.select_option("#gpus", "2")
    press(page, "Run")
    expect(page.locator(".printed")).to_have_text("<b>a b|typed|2")
    expect(page.locator(".cm-lintRange-error").first).to_be_visible()
    page.get_by_role("link", name="Viewer").click()
    finished(page)
    expect(page.locator(".code .blamed")).to_contain_text("*total = threadIdx.x")
    expect(page.locator(".printed")).to_have_text("<b>a b|typed|2")


def test_cancel_keeps_the_output_and_reset_keeps_the_code(page, server):
    endless = '#include <cstdio>\nint main() { fclose(fopen("ran", "w")); for (volatile int i;;); }'
    page.goto(f"{server.address}/playground/?file=endless.cu")
    write(page, endless.replace("fclose(", 'puts("began"), fflush(0), fclose('))
    page.keyboard.press("Control+Enter")
    while not (server.folder / "playground/ran").exists():
        expect(page.locator("#output")).to_have_attribute("aria-busy", "true")
    press(page, "Cancel")
    expect(page.locator("#output")).to_contain_text("began")
    page.get_by_role("button", name="Reset").click()
    expect(page.locator("#note")).to_be_visible()
    assert "squares" in editor_text(page)
    page.get_by_role("link", name="History").click()
    expect(page.locator(".printed").first).to_contain_text('puts("began")')


@pytest.mark.parametrize(
    ("order", "said"),
    [
        ({"file": "../problems/softmax/starter.cu"}, "cannot open"),
        ({"file": "notes.txt"}, "cannot open"),
        ({"file": "a\0.cu"}, "cannot open"),
        ({"file": "a" * 300 + ".cu"}, "cannot open"),
        ({"arguments": "'open"}, "no closing quotation"),
        ({"gpus": 0}, "cannot be read"),
    ],
)
def test_a_bad_order_is_refused(client, order, said):
    answer = client.ask("/playground/tasks/", {"kind": "run", "file": "main.cu", **order})
    assert answer.status == 400 and said in answer.data["error"]
