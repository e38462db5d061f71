"""A small history in which two files always change together, for tests that play an editor."""

PARSER, PRINTER, LONER = "src/parser.py", "src/printer.py", "src/clock.py"
_OTHERS = ["src/colours.py", "src/network.py", "src/storage.py", "docs/guide.md", LONER]
KINDS = ["number", "string", "list", "table", "date", "time", "comment", "boolean", "tuple", "range", "symbol", "empty"]


def parser(kinds):
    branches = "".join(f'    if token.kind == "{kind}":\n        return Node(NODE_{kind.upper()})\n' for kind in kinds)
    return f'"""Reads tokens."""\n\n\ndef parse_token(token):\n{branches}    raise SyntaxError(token)\n'


def printer(kinds):
    branches = "".join(f'    if node.kind == NODE_{kind.upper()}:\n        return "{kind}"\n' for kind in kinds)
    return f'"""Writes nodes."""\n\n\ndef print_node(node):\n{branches}    raise TypeError(node)\n'


def write_history(repo, source=PARSER, target=PRINTER, subject="Support {}"):
    repo.commit_edits(*_OTHERS, message="Start")
    for count, kind in enumerate(KINDS, 1):
        repo.commit_edits(_OTHERS[count % len(_OTHERS)])
        repo.commit({source: parser(KINDS[:count]), target: printer(KINDS[:count])}, subject.format(kind))
    repo.commit_edits(LONER)
    return repo


HALF_DONE = parser([*KINDS, "money"])
"""The parser with one more kind, which the printer lacks."""
EDITED_ROW = HALF_DONE.split("\n").index('    if token.kind == "money":')
OTHER_HALF = printer([*KINDS, "money"])

LIBRARY, OLD, NEW = "src/totals.py", "compute_invoice_total", "sum_invoice"
USERS = ["src/billing.py", "src/export.py", "src/résumé 1%.py"]
_USER = f"from totals import {OLD}\n\n\ndef {{}}(invoice):\n    return ('😀', {OLD}(invoice))"
RENAMED = {
    LIBRARY: f"def {OLD}(invoice):\n    return sum(line.amount for line in invoice)\n",
    USERS[0]: _USER.format("bill") + "\n",
    USERS[1]: "\ufeff" + (_USER.format("export") + "\n").replace("\n", "\r\n"),
    USERS[2]: _USER.format("outline").replace("    ", "\t"),
}
"""A function to rename, and its six uses, in files saved in three ways."""


def on_disk(repo):
    return {path: (repo.root / path).read_bytes().decode() for path in RENAMED}


def renamed(*paths):
    return {path: text.replace(OLD, NEW) if path in paths else text for path, text in RENAMED.items()}
