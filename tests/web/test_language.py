from tests.web.served import press, solution, write


def test_the_switch_wins_over_judge_lang(client):
    assert '<html lang="en">' in client.ask("/", Accept_Language="zh-CN").text
    client.cookies["judge-lang"] = "zh_CN"
    text = client.ask("/").text
    assert '<html lang="zh-CN">' in text
    assert "向量加法" in text
    assert "你的代码保存在 <code>" in text
    assert "my &lt;course&gt;" in text
    client.cookies["judge-lang"] = "nonsense"
    assert '<html lang="en">' in client.ask("/").text


def test_the_switch_is_remembered_and_reaches_scripts_and_verdicts(page, server):
    page.click("#switch-language")
    page.wait_for_selector("html[lang=zh-CN]")
    page.goto(server.url("value_clipping"))
    page.wait_for_selector("#saved:text('初始代码')")
    write(page, solution("value_clipping/accepted/baseline.cu") + "\nint broken")
    press(page, "运行")
    assert "编译错误" in page.inner_text("#output")
    page.click("#switch-language")
    page.wait_for_selector("html[lang=en]")
