"""`tacit report`, opened in a real browser with no network."""

from itertools import combinations

import pytest
from playwright.sync_api import expect

from command import couple, tacit
from planted import OPENING, featured_project, planted_project
from scripted import ScriptedRepository

HOSTILE = "<img src=x onerror=alert(1)>%41&amp;#+<b>.txt"
SUBJECT = "</script><!--<script>alert(1)</script> $title"
LONG = "documentation/reference/configuration/environment/variables/Résumé.md"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    repo = ScriptedRepository(tmp_path_factory.mktemp("report") / "<i>project")
    repo.commit(planted_project() | {"src/careless.py": f"def careless(stream):\n    {OPENING}\n    print(stream)\n"})
    couple(repo, "parser.py", HOSTILE, message=SUBJECT)
    repo.commit_edits("parser.py", author="robot[bot] <robot@example.com>", times=2)
    repo.commit_edits("parser.py", LONG, *(f"bulk/{number}" for number in range(30)))
    repo.commit_edits(*(f"crowd/a_rather_long_name_{number}.txt" for number in range(25)), times=2)
    return write_report(repo)


def write_report(repo):
    assert tacit(repo.root, "report").out == f"{repo.root}/tacit-report.html\n"
    return (repo.root / "tacit-report.html").as_uri()


@pytest.fixture
def page(browser):
    """Fails the test on any error, dialog, or request beyond the page itself."""
    page, trouble = browser.new_page(offline=True, viewport={"width": 960, "height": 700}), []
    page.on("pageerror", trouble.append)
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
    page.on("request", lambda request: request.url.endswith("/tacit-report.html") or trouble.append(request.url))
    yield page
    page.close()
    assert trouble == []


def boxes(page, selector):
    return page.locator(selector).evaluate_all("all => all.map((one) => one.getBoundingClientRect().toJSON())")


def shared_area(a, b):
    across = min(a["right"], b["right"]) - max(a["left"], b["left"])
    return max(across, 0) * max(min(a["bottom"], b["bottom"]) - max(a["top"], b["top"]), 0)


def background(page):
    return page.locator("body").evaluate("body => getComputedStyle(body).backgroundColor")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_a_convention_lights_its_followers_and_exceptions(page, report):
    page.goto(report)
    page.fill("#search", "CHECKSUM")
    page.locator("#list .row", has_text="validate_checksum").click()
    assert page.locator("#details p").first.text_content().startswith("8 of the 9 functions that call begin_checksum")
    assert page.locator("#details .follows", has_text="validate_checksum").count() == 8
    assert page.locator("#details .exception").all_text_contents() == [f"2{OPENING}"]
    assert [page.locator(f"#plot .{name}").count() for name in ("follows", "exception", "held")] == [8, 1, 9]
    page.locator("#plot .held").first.hover()
    hovered = page.locator("#tip span").text_content()
    page.locator("#plot .held").first.click()
    assert page.locator("#details h2").text_content() == hovered
    page.fill("#search", "nothing like this")
    assert page.locator("#list").text_content() == "Nothing matches."


def test_a_feature_shows_its_home_and_outposts(page, repo):
    repo.commit(featured_project())
    page.goto(write_report(repo))
    page.locator("#list .row", has_text="evict").first.click()
    assert page.locator("#details h3").all_text_contents() == ["Home", "8 outposts in 8 files"]
    assert page.locator("#details .outpost", has_text="evict_oldest_page").count() == 8
    assert page.locator("#plot .outpost").count() == 8
    page.locator("#plot .file.home").click()
    assert page.locator("#details h2").text_content() == "src/eviction.py"


def test_a_pair_shows_its_commits_and_text_stays_text(page, report):
    page.goto(report)
    page.get_by_role("button", name="Co-change").click()
    page.locator("#list .row", has_text="parser.py").click()
    page.reload()
    assert page.locator("#details h2").text_content() == "Together in 6 commits"
    assert page.locator("#details .commit").first.text_content().startswith(SUBJECT)
    page.locator("#plot text", has_text=HOSTILE).click()
    assert page.locator("#details h2").text_content() == HOSTILE
    assert page.locator("h1").text_content() == "<i>project"
    assert page.locator("img, b, i").count() == 0


def test_a_count_says_what_it_leaves_out(page, report):
    page.goto(f"{report}#file=parser.py")
    assert page.locator("#details p").first.text_content() == (
        "9 lines, 6 counted commits. Not counted: 1 that changed more than 30 files, "
        "and 2 from bots, reverts or reformatting."
    )


def test_search_finds_any_file_from_any_view_and_ignores_accents(page, report):
    page.goto(report)
    for words in ("resume", "RÉSUMÉ", "re\u0301sume\u0301 variables"):
        page.fill("#search", words)
        assert page.locator("#list .row span").all_text_contents() == [LONG]
    page.fill("#search", "parser")
    assert page.locator("#list h3").all_text_contents() == ["Files (1)", "Pairs (1)"]
    page.goto(f"{report}#view=co-change&search=checksum")
    expect(page.locator("#list .row").first).to_contain_text("validate_checksum")


def test_the_address_keeps_the_view_choice_search_and_theme(page, report):
    page.emulate_media(color_scheme="dark")
    page.goto(report)
    start = page.locator("#details h2").text_content()
    assert background(page) == "rgb(18, 22, 28)"
    page.click("#theme")
    page.locator("#search").press_sequentially("resume")
    page.locator("#list .row").click()
    page.reload()
    assert (page.input_value("#search"), background(page)) == ("resume", "rgb(255, 255, 255)")
    assert page.locator("#details h2").text_content() == LONG
    assert page.get_by_role("button", pressed=True).text_content() == "Co-change"
    page.go_back()
    expect(page.locator("#details h2")).to_have_text(start)
    page.go_back()
    expect(page.locator("#search")).to_have_value("")
    page.goto(f"{report}#view=constructor&theme=x&file=gone.py")
    expect(page.locator("#details h2")).to_have_text("Not in this report")


def test_the_keyboard_reaches_everything(page, report):
    page.goto(f"{report}#view=co-change")
    title, focused = page.locator("#details h2"), page.locator(":focus")
    press(page, "ArrowDown", "ArrowDown", "ArrowUp")
    assert title.text_content() == "Together in 6 commits"
    press(page, "Tab")
    assert focused.text_content() == HOSTILE
    press(page, "ArrowDown", "Enter")
    assert (title.text_content(), focused.get_attribute("id")) == ("parser.py", "details")
    press(page, "Escape", "Escape")
    assert title.text_content() == "Co-change" and page.locator("#list :focus").count() == 1
    press(page, "/", *"crowd", "Enter", *["ArrowDown"] * 8, "Enter", "Enter")
    assert title.text_content() == "crowd/a_rather_long_name_16.txt"
    press(page, "Escape", "Escape", "Escape")
    assert page.input_value("#search") == ""


@pytest.mark.parametrize("width", [400, 960, 1600])
def test_all_is_on_screen_and_no_label_covers_another(page, report, width):
    page.set_viewport_size({"width": width, "height": 700})
    for address in ("", "view=co-change", f"file={LONG}"):
        page.goto(f"{report}#{address}")
        page.reload()
        for part in ("#search", "#details h2", "#plot"):
            expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
        labels = boxes(page, "#plot text")
        assert labels and all(shared_area(a, b) == 0 for a, b in combinations(labels, 2))
    lines = page.locator("#details h2").evaluate(
        """(title) => [...title.childNodes].filter((part) => part.data).map((part) => {
            const range = new Range();
            range.selectNode(part);
            return [part.data, range.getClientRects().length];
        })"""
    )
    assert lines == [[part, 1] for part in LONG.replace("/", "/ ").split()]


def test_zooming_keeps_the_edges_and_never_hides_a_choice(page, report):
    page.goto(report)
    whole, (plot,) = boxes(page, "#plot .file"), boxes(page, "#plot")
    reset = page.get_by_role("button", name="Reset")

    def zoom():
        page.focus("#plot")
        press(page, *"+++++")
        expect(reset).to_be_enabled()

    zoom()
    covered = sum(shared_area(box, plot) for box in boxes(page, "#plot .file"))
    assert covered == pytest.approx(plot["width"] * plot["height"], rel=0.01)
    reset.click()
    expect(reset).to_be_disabled()
    assert boxes(page, "#plot .file") == whole
    zoom()
    page.locator("#list .row", has_text="validate_checksum").click()
    assert page.locator("#plot .held").count() == 9


def test_an_empty_repository_says_why(page, repo):
    page.goto(write_report(repo))
    assert page.locator("#list").text_content().endswith(": nothing is committed yet.")
    page.get_by_role("button", name="Co-change").click()
    assert page.locator("#list").text_content() == "This repository has no commits yet."
