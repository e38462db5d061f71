"""A file as the topic model reads it: statements of code, or sentences of prose."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from tree_sitter import Node, Query, QueryCursor

from tacit.source.languages import language, parse
from tacit.source.macros import masked
from tacit.source.terms import code_terms, prose_terms

LINES = "lines"
PROSE = "prose"


class Statement(NamedTuple):
    line: int
    end_line: int
    terms: tuple[str, ...]
    comment: str = ""
    """What stands above it or in it, be that a comment or a docstring."""


# Grammars mostly agree on these names, so one list serves them all, and each takes the kinds that it has.
_KINDS = {
    "block": """
        block block_body body_statement case_block case_clause case_item case_statement class_body colon_block
        compound_statement constructor_body declaration_list do do_group else enum_body enum_body_declarations
        enum_class_body enum_variant_list enumerator_list expression_case default_case communication_case type_case
        field_declaration_list indented_block interface_body lambda_literal match_block preproc_else preproc_if
        preproc_ifdef protocol_body statement_block statement_list statements switch_block switch_block_statement_group
        switch_body switch_case switch_default switch_section template_body then when_expression
        """,
    "comment": "comment block_comment line_comment multiline_comment documentation_comment",
    "skip": """
        heredoc_body php_tag
        import import_declaration import_from_statement import_statement future_import_statement export_clause
        namespace_use_declaration package_clause package_declaration package_header preproc_include use_declaration
        using_directive extern_crate_declaration
        type_alias_declaration type_alias_statement type_annotation type_arguments type_parameters where_clause
        attribute_item inner_attribute_item marker_annotation throws
        """,
}
_EXTRA_PATTERNS = {
    "bash": "[(if_statement) (elif_clause) (else_clause)] @block",
    "swift": "(parameter (user_type) @skip)",
    "python": "(type) @skip (expression_statement . (string) .) @comment",
    "rust": """
        (let_declaration type: (_) @skip) (parameter type: (_) @skip) (field_declaration type: (_) @skip)
        (function_item return_type: (_) @skip) (type_item) @skip (attribute_item) @attribute
        """,
    "javascript": '(call_expression function: (identifier) @call (#eq? @call "require")) @skip',
    "ruby": '(call method: (identifier) @call (#any-of? @call "require" "require_relative")) @skip',
}
_TEST_ATTRIBUTE = re.compile(rb"#\[(?:cfg\((?:all\()?test\b|(?:\w+::)*test\b)")
_TO_SPACES = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))
_COMMENT_OR_IMPORT = re.compile(
    r"/\*.*?(?:\*/|\Z)|<!--.*?(?:-->|\Z)|(?:^|(?<=\s))(?://|#+\s|--\s)[^\n]*"
    r"|^[ \t]*(?:[#%;!]|(?:import|use|using|require|include|open|alias)\s)[^\n]*",
    re.DOTALL | re.MULTILINE,
)
_MARKUP = re.compile(
    r"^[ \t]*```.*?(?:^[ \t]*```|\Z)|<!--.*?(?:-->|\Z)|https?://\S+|\]\([^)\s]{1,500}\)|</?\w[^<>\n]{0,500}>"
    r"|^\.\. [^\n]*|:\w{1,20}:(?=`)",
    re.DOTALL | re.MULTILINE,
)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s|\n(?=[ \t]*(?:\n|[-*+#|>=]|\d+\.\s))")
_PADDING = " \t\n\f{}()[];,"


def statements(reader: str, text: str) -> list[Statement]:
    """`reader` is a grammar, `LINES` or `PROSE`. Comments, imports, type annotations and inline tests are left out."""
    if reader == PROSE:
        text = _MARKUP.sub(_blank, text)
        cuts = [0, *(end.end() for end in _SENTENCE_END.finditer(text)), len(text)]
        pieces = _numbered([text[start:end] for start, end in pairwise(cuts)])
        found = (Statement(line, end, prose_terms(piece)) for line, end, piece in pieces)
    elif reader == LINES:
        lines = _COMMENT_OR_IMPORT.sub(_blank, text).split("\n")
        found = (Statement(line, line, code_terms(piece)) for line, piece in enumerate(lines, 1))
    else:
        return list(_parsed(reader, text))
    return [statement for statement in found if statement.terms]


def _parsed(grammar: str, text: str) -> Iterator[Statement]:
    """The text is cut before each member of any block, and after its last."""
    source = masked(grammar, text.encode(errors="replace"))
    root = parse(grammar, source).root_node
    captured = QueryCursor(_query(grammar)).captures(root)
    comments = sorted(node.byte_range for node in captured.get("comment", ()))
    skipped = *captured.get("skip", ()), *_inline_tests(captured.get("attribute", []), source)
    kept = bytearray(source)
    for start, end in (*comments, *(node.byte_range for node in skipped)):
        kept[start:end] = source[start:end].translate(_TO_SPACES)
    edges = {0, len(source)}
    for block in (root, *captured.get("block", ())):
        if members := block.named_children:
            edges.update([member.start_byte for member in members], [members[-1].end_byte])
    cuts, keywords, taken = sorted(edges), _keywords(grammar), 0
    pieces = _numbered([kept[start:end].decode(errors="replace") for start, end in pairwise(cuts)])
    for (line, end_line, piece), end in zip(pieces, cuts[1:], strict=True):
        if piece.rstrip(_PADDING) not in ("", "end", "fi", "done"):
            first, taken = taken, bisect_left(comments, (end, 0), taken)
            comment = (
                b"\n".join([source[slice(*each)].rstrip() for each in comments[first:taken]]) if taken > first else b""
            )
            yield Statement(line, end_line, code_terms(piece, keywords), comment.decode(errors="replace"))


def _inline_tests(attributes: list[Node], source: bytes) -> Iterator[Node]:
    for attribute in attributes:
        if _TEST_ATTRIBUTE.match(source, attribute.start_byte):
            item = attribute.next_named_sibling
            while item and item.type == "attribute_item":
                item = item.next_named_sibling
            if item:
                yield item


def _numbered(pieces: list[str]) -> Iterator[tuple[int, int, str]]:
    """Each piece without its padding, with its first and last line."""
    line = 1
    for piece in pieces:
        content = piece.lstrip(_PADDING)
        line += piece.count("\n", 0, len(piece) - len(content))
        yield line, line + content.rstrip(" \t\n\f{}").count("\n"), content
        line += content.count("\n")


def _blank(match: re.Match[str]) -> str:
    return " " + "\n" * match[0].count("\n")


@cache
def _query(grammar: str) -> Query:
    known = language(grammar)
    patterns = [
        f"({kind}) @{capture}"
        for capture, kinds in _KINDS.items()
        for kind in kinds.split()
        if known.id_for_node_kind(kind, True)
    ]
    return Query(known, " ".join([*patterns, _EXTRA_PATTERNS.get(grammar, "")]))


@cache
def _keywords(grammar: str) -> frozenset[str]:
    known = language(grammar)
    kinds = (
        known.node_kind_for_id(kind) for kind in range(known.node_kind_count) if not known.node_kind_is_named(kind)
    )
    return frozenset(kind for kind in kinds if kind and kind.isidentifier())
