"""The short phrases that diagnostics, lenses, actions and hovers share. Callers escape what these return."""

import re
import zlib
from dataclasses import replace

from tacit.common.wording import counted
from tacit.findings.records import Answer, Edit, Evidence, Finding, Suggestion

LONGEST_PATH = 40
LONGEST_CODE = 50
_TOKEN = re.compile(r"\w+|\W")


def finding_id(place: Suggestion) -> str:
    """What clients call a finding by. Its key may hold bytes that JSON cannot."""
    return f"{zlib.crc32(ascii(place.key).encode()):08x}"


def short_path(path: str, longest: int = LONGEST_PATH) -> str:
    parts = path.split("/")
    while len(parts) > 1 and len("/".join(parts)) > longest:
        del parts[0]
    return "/".join(parts)


def position(place: Suggestion, longest: int = LONGEST_PATH) -> str:
    """With a line only if the evidence points to one."""
    return short_path(place.path, longest) + ("" if place.text is None else f":{place.line}")


def target(place: Suggestion) -> str:
    return f"`{place.symbol}` in {position(place)}" if place.symbol else position(place)


def title(finding: Finding, longest: int = LONGEST_PATH) -> str:
    best, others = finding.best, len(finding.places) - 1
    in_the_same_file = best.symbol and best.text is None and best.path == best.source
    return f"{best.symbol if in_the_same_file else position(best, longest)}{f' and {others:,} more' if others else ''}"


def strength(answer: Answer, place: Suggestion) -> str:
    return f"{place.score:.0%}" if answer.calibrated else f"score {place.score:.2g}"


def message(answer: Answer, finding: Finding) -> str:
    """It names a place, since some editors show no related information."""
    best = finding.best
    where = f"{target(best) if len(finding.places) == 1 else title(finding)} ({strength(answer, best)})"
    if best.kind == "partner":
        return f"You may also need to change {where}. {reason(best)}"
    return f"{reason(best)} See {where}"


def mark(answer: Answer, place: Suggestion) -> str:
    """The message at a place, which is read without the cause in sight."""
    what = "This line" if place.text is not None else f"`{place.symbol}`" if place.symbol else "This file"
    if place.kind == "partner":
        return f"{what} may also need to change ({strength(answer, place)}). {reason(place)}"
    return reason(place)


def reason(place: Suggestion, text: str | None = None) -> str:
    """A partner's reasons read on from its name, so alone they need a subject."""
    return sentence(f"{'it ' if place.kind == 'partner' else ''}{text or place.reason}")


def reasons(finding: Finding) -> list[Evidence]:
    """As sentences. The first evidence is what the reason rests on, and would only say it again in other words."""
    best = finding.best
    first, *others = best.evidence or (Evidence(best.kind, ""),)
    return [replace(first, text=reason(best)), *(replace(each, text=reason(best, each.text)) for each in others)]


def swapped_token(text: str, edited: str) -> tuple[int, str, str] | None:
    """The first column, the old token and the new, if the texts differ in nothing else."""
    old, new = _TOKEN.findall(text), _TOKEN.findall(edited)
    differing = [at for at, (before, after) in enumerate(zip(old, new, strict=False)) if before != after]
    if len(old) != len(new) or len({(old[at], new[at]) for at in differing}) != 1:
        return None
    return len("".join(old[: differing[0]])), old[differing[0]], new[differing[0]]


def edit_title(edit: Edit) -> str:
    if swapped := swapped_token("\n".join(edit.expected[edit.line > 1 :]), "\n".join(edit.insert)):
        return f"Replace `{swapped[1]}` with `{swapped[2]}`"
    if not edit.insert:
        return f"Delete {counted(edit.remove, 'line')}"
    code = " ".join(" ".join(edit.insert).split())
    return f"{'Write' if edit.remove else 'Add'} `{code[:LONGEST_CODE]}{'…' if code[LONGEST_CODE:] else ''}`"


def sentence(note: str) -> str:
    # A note may start with a path, whose case is not ours to change.
    first, space, rest = note.rstrip(".").partition(" ")
    return f"{first.capitalize() if first.isalpha() and first.islower() else first}{space}{rest}."
