"""What a definition is called, and how those of one name are told apart."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from operator import and_
from typing import NamedTuple

from tree_sitter import Node

from tacit.source.macros import DEFINING_MACRO

_OVERLOADING = frozenset({"c_sharp", "cpp", "java", "kotlin", "rust", "scala", "swift"})
_TYPE_NAME = re.compile(r"[\w:.]+(?=\s*(?:[<\[]|$))")
_TITLE = re.compile(r'(?:\w*TEST_CASE|SCENARIO)\w*\s*\([^"]*"((?:\\.|[^"])+)"')
_PARAMETER = re.compile(r"(?!type_)\w*parameter(?:_declaration)?")
_NOT_OF_THE_HEAD = re.compile(r"@\w+(?:\([^)]*\))?|//.*|/\*.*?\*/")
_LONGEST_NAME = 120
_LONGEST_HEAD = 600


class Name(NamedTuple):
    """All but `plain` serves only where several definitions share that."""

    plain: str
    kind: str
    scoped: str
    """With the namespaces and other scopes around it, which are no symbols themselves."""
    types: str
    """Of its parameters."""
    parameters: str
    head: bytes
    """What stands before its body, in a language with overloads."""
    outer_head: bytes


def name_of(
    grammar: str, source: bytes, kind: str, nodes: Mapping[str, Node], outer: Name | None, scopes: Iterable[Node]
) -> Name:
    """`nodes` are a definition's captures, and `scopes` the names of those between it and the `outer` symbol."""
    node, name = nodes[kind], _text(nodes["name"], source)
    if "declarator" in nodes and (macro := DEFINING_MACRO.match(source, node.start_byte)):
        name = " ".join(macro["call"].decode(errors="replace").split())
        if title := _TITLE.match(name):
            name, kind = title[1], "test"
    elif kind == "test" or "string" in nodes["name"].type:
        name = name.strip("'\"`")
    elif node.type == "impl_item":
        name = _type_name(name)
    elif "declarator" in nodes and re.fullmatch("[A-Z_]{2,}", name) and not node.child_by_field_name("type"):
        name += _text(nodes["signature"], source)
    else:
        name = name.partition("(")[0].strip() if "cast" in nodes else name.removeprefix(":")
        name = name.replace("::", ".").replace(".prototype.", ".")
    if "owner" in nodes:
        name = f"{_type_name(_text(nodes['owner'], source))}.{name}"
    plain = name[:_LONGEST_NAME] or "?"
    scoped = ".".join([*(_text(scope, source)[:_LONGEST_NAME].replace("::", ".") for scope in scopes), plain])
    if outer:
        joint = " > " if "test" in (kind, outer.kind) else "."
        plain, scoped = outer.plain + joint + plain, outer.scoped + joint + scoped
    # A Rust method takes the trait of its `impl` block.
    types = parameters = outer.types if outer and outer.kind == "class" else ""
    if "signature" in nodes:
        types, parameters = _signature(nodes["signature"], source)
    head = _head(node, source) if grammar in _OVERLOADING else b""
    return Name(plain, kind, scoped, types, parameters, head, outer.head if outer else b"")


def told_apart(names: Sequence[Name]) -> list[str]:
    """Each name, made just long enough. Alternatives under `#if`, or a getter and its setter, still share theirs."""
    final = [name.plain for name in names]
    for shared in _groups(final, range(len(names))):
        if len({names[at].scoped for at in shared}) > 1:
            for at in shared:
                final[at] = names[at].scoped
    for shared in _groups(final, (at for at, name in enumerate(names) if name.kind == "function")):
        for at, suffix in zip(shared, _suffixes([names[at] for at in shared]), strict=True):
            final[at] += suffix
    return final


def _suffixes(names: list[Name]) -> list[str]:
    """Parameter types; where those agree, the parameters as written; and then the words in which the heads differ."""
    suffixes = [f"({name.types})" for name in names]
    overloads = [at for at, name in enumerate(names) if name.head]
    for shared in _groups(suffixes, overloads):
        if len({names[at].parameters for at in shared}) > 1:
            for at in shared:
                suffixes[at] = f"({names[at].parameters})"
    for heads in ([name.outer_head for name in names], [name.head for name in names]):
        for shared in _groups(suffixes, overloads):
            words = [Counter(_words(heads[at])) for at in shared]
            common = reduce(and_, words)
            for at, own in zip(shared, words, strict=True):
                suffixes[at] = " ".join([suffixes[at], *(own - common)])[: 2 * _LONGEST_NAME]
    return suffixes if len(set(suffixes)) > 1 else [""] * len(names)


def _groups(keys: Sequence[str], among: Iterable[int]) -> list[list[int]]:
    """The positions that have one key, where there are several."""
    found = defaultdict(list)
    for at in among:
        found[keys[at]].append(at)
    return [group for group in found.values() if len(group) > 1]


def _words(head: bytes) -> list[str]:
    return re.findall(r"\w+|[&*?]", _NOT_OF_THE_HEAD.sub("", head.decode(errors="replace")))


def _head(node: Node, source: bytes) -> bytes:
    body = node.child_by_field_name("body") or node.child(node.child_count - 1) or node
    start = node.parent.start_byte if node.parent and node.parent.type == "template_declaration" else node.start_byte
    return source[start : min(body.start_byte, start + _LONGEST_HEAD)]


def _signature(node: Node, source: bytes) -> tuple[str, str]:
    if "type" in node.type or "identifier" in node.type:
        return (_text(node, source)[:_LONGEST_NAME],) * 2
    parameters = [child for child in node.named_children if _PARAMETER.fullmatch(child.type)]
    types = ", ".join(_text(each.child_by_field_name("type") or each, source) for each in parameters)
    is_list = "parameter" in node.type
    written = _text(node, source)[1:-1].strip() if is_list else ", ".join(_text(each, source) for each in parameters)
    return types[:_LONGEST_NAME], written[:_LONGEST_NAME]


def _type_name(written: str) -> str:
    match = _TYPE_NAME.search(written)
    return match[0].rpartition(":")[2] if match else written


def _text(node: Node, source: bytes) -> str:
    return " ".join(source[node.start_byte : node.end_byte].decode(errors="replace").split())
