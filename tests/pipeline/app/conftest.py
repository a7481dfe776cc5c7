import shutil
import subprocess

import pytest

from tests.pipeline.app.browser import run_town
from tests.pipeline.app.town import write_corpus
from tests.tasks.command import SCRIPTS

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")


@pytest.fixture(scope="session")
def town(tmp_path_factory):
    """A finished folder, which tests leave as it is. The corpus lies beside it."""
    root = tmp_path_factory.mktemp("town")
    return run_town(write_corpus(root / "town.jsonl"), root / "out", "--report-column", "section")


@pytest.fixture
def folder(town, tmp_path):
    return shutil.copytree(town.parent, tmp_path / "town") / "out"


@pytest.fixture(scope="module")
def start():
    """Starts `entitydb open` on a folder, and returns its process and its address."""
    started = []

    def start(folder):
        command = [SCRIPTS / "entitydb", "open", folder, "--port", "0", "--no-browser"]
        started.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        return started[-1], started[-1].stdout.readline().strip()

    yield start
    for process in started:
        process.kill()
        process.communicate()


@pytest.fixture(scope="module")
def address(start, town):
    return start(town)[1]


@pytest.fixture(scope="module")
def chromium():
    if not CHROMIUM:
        pytest.skip("needs Chromium on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(chromium):
    """Opens an address in a new tab. The test fails if a page throws, or asks for anything from elsewhere."""
    context, faults = chromium.new_context(), []

    def visit(address):
        page, home = context.new_page(), address.partition("#")[0]
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on(
            "request", lambda request: request.url.startswith((home, "data:", "blob:")) or faults.append(request.url)
        )
        page.goto(address)
        page.locator("main h2").wait_for(state="attached")
        return page

    yield visit
    context.close()
    assert not faults
