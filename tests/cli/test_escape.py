from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tacit.common import escape

PIECES = [*"\\`*_[]()<>&|~#!$-+=.:@1a é\n\r\t\x1b\x9b\u202e\udcff'\"", "amp;", "http://x.y", "command:x", "---"]
HOSTILE = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join)
RENDERER = MarkdownIt().enable(["table", "strikethrough"])


def inline_tokens(source):
    opening, inline, _ = RENDERER.parse(source)
    assert opening.type == "paragraph_open"
    return [(token.type, token.content) for token in inline.children]


def test_plain_spells_out_what_cannot_be_printed():
    assert escape.plain("é😀 a\x1b[2J\n\u202e\udcff") == "é😀 a\\x1b[2J\\x0a\\u202e\\xff"


@pytest.mark.parametrize("text", ["::error::x", "  ::stop-commands::x", "a ##[error]x", "##vso[task.complete]"])
def test_a_line_is_no_command_to_a_ci_runner(text):
    line = escape.terminal(text)
    assert not line.lstrip().startswith("::") and "##[" not in line and "##vso[" not in line


@settings(max_examples=500)
@given(HOSTILE.filter(lambda text: text.strip(" ")))
def test_markdown_renders_as_the_same_text(text):
    assert inline_tokens(escape.markdown(text)) == [("text", escape.plain(text).strip())]
    assert inline_tokens(f"a {escape.markdown_code(text)}") == [("text", "a "), ("code_inline", escape.plain(text))]


def test_markdown_leaves_ordinary_names_readable():
    assert escape.markdown("src/parse_args-2.py (82%): yes") == "src/parse_args-2.py (82%): yes"


@given(HOSTILE)
def test_html_attribute_reads_back(text):
    seen = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: seen.append((tag, attributes))
    parser.feed(f'<a title="{escape.html(text)}">{escape.html(text)}</a>')
    assert seen == [("a", [("title", escape.plain(text))])]


def test_github_values():
    assert escape.github_property("a,b::c%0A\n") == "a%2Cb%3A%3Ac%250A\\x0a"


def test_an_editor_label_has_no_link_or_icon():
    assert escape.editor_label("[x](command:quit) $(bug)") == "[x] (command:quit) $ (bug)"
