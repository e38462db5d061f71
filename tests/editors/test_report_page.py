"""`tacit report`, opened in a real browser with no network."""

import pytest

from command import couple, tacit
from planted import planted_project
from scripted import ScriptedRepository

HOSTILE = "<img src=x onerror=alert(1)><a href='x'>%{x}&amp;<b>.txt"
SUBJECT = "</script><!--<script>alert(1)</script> $title"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    repo = ScriptedRepository(tmp_path_factory.mktemp("report") / "<i>project")
    repo.commit(planted_project())
    couple(repo, "parser.py", HOSTILE, message=SUBJECT)
    return write_report(repo)


def write_report(repo):
    assert tacit(repo.root, "report").out == f"{repo.root}/tacit-report.html\n"
    return (repo.root / "tacit-report.html").as_uri()


@pytest.fixture
def page(browser):
    """Fails the test on any error, dialog, or request beyond the page itself."""
    page, trouble = browser.new_page(offline=True, viewport={"width": 1400, "height": 900}), []
    page.on("pageerror", trouble.append)
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
    page.on("request", lambda request: request.url.endswith("/tacit-report.html") or trouble.append(request.url))
    yield page
    page.close()
    assert trouble == []


def click_on_plot(page, shape):
    """Plotly takes the mouse on a layer above its shapes, and clicks on what it last hovered over."""
    box = shape.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    hover = page.locator("#plot .hovertext").text_content()
    page.mouse.down()
    page.mouse.up()
    return hover


def test_a_concern_lights_its_statements(page, report):
    page.goto(report)
    page.fill("#search", "CHECKSUM")
    page.locator("#list .row", has_text="validate_checksum").click()
    assert page.locator("#details .statement", has_text="validate_checksum").count() == 8
    assert page.locator("#plot .js-line").count() == 8
    hover = click_on_plot(page, page.locator("#plot .js-line").first)
    assert hover.startswith(page.locator("#details h2", has_text="src/part_").text_content())
    page.fill("#search", "nothing like this")
    assert page.locator("#list").text_content() == "Nothing matches."


def test_a_pair_shows_its_commits_and_text_stays_text(page, report):
    page.goto(report)
    page.click("#show-pairs")
    page.locator("#list .row", has_text="parser.py").click()
    assert page.locator("#details h2").text_content() == "Together in 6 commits"
    assert page.locator("#details .commit").first.text_content().startswith(SUBJECT)
    assert HOSTILE in page.locator("#plot .textpoint").all_text_contents()
    dots = page.locator("#plot .scatterlayer .point")
    assert any(HOSTILE in click_on_plot(page, dot) for dot in (dots.nth(1), dots.nth(2)))
    assert page.locator("h1").text_content() == "<i>project"
    assert page.locator("img, b, i, #plot a").count() == 0


def test_light_and_dark(page, report):
    def background():
        return page.locator("body").evaluate("body => getComputedStyle(body).backgroundColor")

    page.emulate_media(color_scheme="dark")
    page.goto(report)
    assert background() == "rgb(18, 22, 28)"
    page.click("#theme")
    assert background() == "rgb(255, 255, 255)"


def test_an_empty_repository_says_why(page, repo):
    page.goto(write_report(repo))
    assert page.locator("#list").text_content().startswith("No concern to show: ")
    page.click("#show-pairs")
    assert page.locator("#list").text_content() == "No two files have changed together more than once."
