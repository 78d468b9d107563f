from tests.web.served import finished, press, solution, write


def test_the_explanation_opens_when_solved_and_compares_profiles(page, server):
    from playwright.sync_api import expect

    page.goto(server.url("row_sums", "explanation/"))
    expect(page.locator(".step")).to_have_count(0)
    page.get_by_role("link", name="Show it anyway").click()
    expect(page.locator(".step h2").first).to_contain_text("baseline.cu")

    page.goto(server.url("row_sums"))
    expect(page.locator("#hints h2")).to_have_text("Hints for getting it right")
    write(page, solution("row_sums/accepted/baseline.cu"))
    press(page, "Submit")
    expect(page.locator("#hints")).not_to_contain_text("getting it right")
    page.get_by_role("link", name="See the model answers").click()
    page.get_by_role("button", name="Compare the profiles").click()
    finished(page)
    expect(page.locator(".figures tr").nth(1)).to_contain_text("Time")
