import pytest

from judge.learning.workspace import create_workspace
from judge.problem.catalogue import Catalogue
from tests.web.served import CHROMIUM, ROOT, Client, Server, launch


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One for all the tests, so each test works on a problem of its own."""
    root = tmp_path_factory.mktemp("web") / "my <course>"
    create_workspace(root, Catalogue.load(ROOT))
    started = Server(root)
    yield started
    started.stop()


@pytest.fixture
def client(server):
    return Client(server).sign_in()


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    if CHROMIUM is None:
        pytest.skip("there is no chromium on the PATH")
    api.expect.set_options(timeout=30_000)
    with api.sync_playwright() as playwright:
        started = launch(playwright)
        yield started
        started.close()


@pytest.fixture
def context(browser):
    """A script's error, or something that the content policy blocks, fails the test."""
    made, errors = browser.new_context(viewport={"width": 1280, "height": 760}, locale="en-US"), []
    made.set_default_timeout(30_000)
    made.expose_function("blocked", errors.append)
    made.add_init_script("addEventListener('securitypolicyviolation', e => blocked(e.blockedURI))")
    made.on("weberror", lambda error: errors.append(error.error.stack))
    yield made
    made.close()
    assert not errors


@pytest.fixture
def page(context, server):
    opened = context.new_page()
    opened.goto(server.link)
    return opened
