"""Keeps users' text (paths, subjects, identifiers) as text, whatever shows it. Every result is one line."""

import re

# Control characters, line separators, marks that reverse the direction of text, and bytes that were not UTF-8.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# An underscore inside a word is no emphasis. The tail is what GitHub and VS Code make links, mentions and icons of.
_MARKDOWN = re.compile(r"[\\`*\[\]<>&|~#!$]|(?<![^\W_])_|_(?![^\W_])|^[-+=]|(?<=\d)[.)](?= |$)|:(?=\S)|(?<=www)\.|@")


def plain(text: str) -> str:
    """For a message, a title or a label: what cannot be printed is spelled out, as in `\\x1b`."""
    return _UNPRINTABLE.sub(_spell_out, text)


def terminal(text: str) -> str:
    """`plain`, and not a command to a CI runner that reads the terminal's output."""
    return re.sub(r"^(\s*):(?=:)", r"\1\\:", plain(text)).replace("##[", "##\\[").replace("##vso[", "##vso\\[")


def editor_label(text: str) -> str:
    """`plain`, and neither a link in a VS Code message nor an icon in a lens."""
    return plain(text).replace("](", "] (").replace("$(", "$ (")


def markdown(text: str) -> str:
    """For running text, a link's label or a table cell."""
    return _MARKDOWN.sub(r"\\\g<0>", plain(text).strip())


def markdown_code(text: str) -> str:
    """A code span, backticks included. Not for table cells, where a `|` would end it."""
    text = plain(text) or " "
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if text.strip() and (text[0] in "` " or text[-1] in "` ") else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def markdown_with_code(text: str) -> str:
    """For our own sentences, which quote code in backticks. Each piece is escaped, whoever wrote the backticks."""
    pieces = re.findall(r"(?<!\S)`([^`]+)`([,.;:]?)(?!\S)|(\S+)", text)
    return " ".join(markdown_code(code) + mark if code else markdown(word) for code, mark, word in pieces)


def html(text: str) -> str:
    """For an element's content or a quoted attribute."""
    from html import escape

    return escape(plain(text))


def github_message(text: str) -> str:
    """For the message of a GitHub Actions workflow command."""
    return plain(text).replace("%", "%25")


def github_property(text: str) -> str:
    """For a value such as `file=` in a GitHub Actions workflow command."""
    return github_message(text).replace(":", "%3A").replace(",", "%2C")


def _spell_out(match: re.Match[str]) -> str:
    code = ord(match[0])
    if 0xDC80 <= code <= 0xDCFF:
        code -= 0xDC00
    return f"\\x{code:02x}" if code < 0x100 else f"\\u{code:04x}"
