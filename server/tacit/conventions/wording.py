"""Rules in words."""

from collections.abc import Sequence

SAME_FILE = ""
"""In a condition. There a call ends in "(", and a signature starts with one."""


def bare(name: str) -> str:
    return name.removesuffix("(")


def rule_text(condition: Sequence[str], step: str, together: int, total: int, lines: int = 0) -> str:
    """With `lines`, the rule counts places and the lines around them, and not functions."""
    count = f"{together:,} of the {total:,}" if together < total else f"all {total:,}"
    if lines:
        kind = "calls" if condition[0].endswith("(") else "uses"
        return f"{count} {kind} of `{bare(condition[0])}` have a call of `{step}` within {lines} lines"
    names = [name for name in condition if name]
    verbs = ["take" if name[0] == "(" else "call" if name[-1] == "(" else "use" for name in names]
    clauses = f"{verbs[0]} `{bare(names[0])}`"
    if len(names) > 1:
        clauses += f" and {f'{verbs[1]} ' * (verbs[1] != verbs[0])}`{bare(names[1])}`"
    return f"{count} functions{' in this file' * (SAME_FILE in condition)} that {clauses} also call `{step}`"
