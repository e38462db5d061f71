"""The conventions of a whole folder: which are worth learning, and which functions follow or break each."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tacit.common.arrays import Ints, distinct, joined
from tacit.concerns.corpus import Corpus
from tacit.concerns.describing import KEY_WORDS, WORDS, measured
from tacit.concerns.places import by_file
from tacit.concerns.records import EXCEPTION, FOLLOWS, PLACE, Description
from tacit.concerns.seeds import EVERYDAY
from tacit.conventions import mining
from tacit.conventions.usage import Usage, among, item_of
from tacit.conventions.wording import bare
from tacit.source.symbols import short_name
from tacit.source.terms import prose_terms, stem

_FEWEST_FUNCTIONS = 5
_LEAST_ASSURED = 0.55
_LEAST_LIFT = 8
_LEAST_WORTH = 0.4
_MOST_CONVENTIONS, _MOST_WITH_LENSES = 100, 20
_EXAMPLES = 20
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


class Convention(NamedTuple):
    condition: int
    step: int
    """Items, of which the second is a call of the project's own function."""
    description: Description


class _Definition(NamedTuple):
    path: str
    name: str
    summary: str


class _Rule(NamedTuple):
    worth: float
    condition: str
    step: str
    steps: Ints
    """The step's first use in each function that follows the rule."""


class _FirstUses:
    """Of some items, in each function that has them."""

    def __init__(self, usage: Usage, items: Ints) -> None:
        uses = usage.find(items)
        uses = uses[np.argsort(usage.item[uses], kind="stable")]
        first = (np.diff(usage.function[uses], prepend=-1) != 0) | (np.diff(usage.item[uses], prepend=-1) != 0)
        self.uses = uses[first]
        self.item, self.function = usage.item[self.uses], usage.function[self.uses]

    def of(self, item: int, functions: Ints | None = None) -> Ints:
        some = slice(np.searchsorted(self.item, item), np.searchsorted(self.item, item, "right"))
        uses: Ints = self.uses[some]
        return uses if functions is None else uses[among(self.function[some], functions)]


def find_conventions(corpus: Corpus) -> list[Convention]:
    """Best first. Rules with one step are one convention, and so are rules about the same functions."""
    tables, own = [document.table for document in corpus.documents.values()], _definitions(corpus)
    usage, found, taken = Usage.of(tables), list[Convention](), list[tuple[str, set[int]]]()
    for worth, condition, step, steps in sorted(_rules(corpus, usage, own), key=lambda rule: (-rule[0], *rule[1:3])):
        functions, definition = set(usage.function[steps].tolist()), own[step.rstrip("!(")][0]
        if any(step == other or 2 * len(functions & theirs) > len(functions | theirs) for other, theirs in taken):
            continue
        examples = steps[usage.role[steps] >= 0][:_EXAMPLES].tolist()
        lines = [
            tables[usage.file[usage.function[use]]].line(usage.role[use]).decode(errors="replace") for use in examples
        ]
        if not _is_a_namesake(definition, lines) and len(found) < _MOST_CONVENTIONS:
            taken.append((step, functions))
            worth = worth if len(found) < _MOST_WITH_LENSES else min(worth, 0.99)
            description = _described(bare(condition), bare(step), worth, definition.summary, lines)
            found.append(
                Convention(
                    item_of(condition.encode()), item_of(step.encode()), description._replace(condition=condition)
                )
            )
    return _measured(corpus, found)


def convention_places(corpus: Corpus, conventions: Sequence[Convention], first: int) -> dict[str, np.ndarray]:
    """One place for each function that meets a condition: its step, or else that. Conventions count from `first`."""
    usage = Usage.of([document.table for document in corpus.documents.values()])
    uses = _FirstUses(usage, distinct(np.array([item for each in conventions for item in each[:2]], np.int32)))
    parts, files, present = [], [usage.file[:0]], set(uses.item.tolist())
    for number, (condition, step, _) in enumerate(conventions, first):
        if condition in present:
            meeting = uses.of(condition).copy()
            functions = usage.function[meeting]
            steps = uses.of(step, functions)
            follows = among(functions, usage.function[steps])
            meeting[follows] = steps
            places = np.zeros(len(meeting), PLACE)
            places["concern"], places["statements"], places["lens"] = number, 1, 20 * follows
            places["role"] = np.where(follows, FOLLOWS, EXCEPTION)
            places["line"] = places["end_line"] = places["focus"] = usage.row[meeting] + 1
            places["function"] = usage.row[usage.starts[functions]] + 1
            parts.append(places)
            files.append(usage.file[functions])
    return dict(zip(corpus.paths, by_file(corpus, joined(parts, PLACE), np.concatenate(files)), strict=True))


def _rules(corpus: Corpus, usage: Usage, own: dict[str, list[_Definition]]) -> Iterator[_Rule]:
    """Those whose step is defined here once or twice: more make it an interface."""
    names = {item_of(name.encode()): name for each in corpus.documents.values() for name in each.items}
    uses = _FirstUses(usage, np.array(sorted(names), np.int32))
    items, item, holders = np.unique(uses.item, return_inverse=True, return_counts=True)
    acting = np.bincount(item, usage.role[uses.uses] >= 0, len(items)) / holders
    is_own = np.array([len(own.get(names[each].rstrip("!("), ())) in (1, 2) for each in items.tolist()], np.bool_)
    steps = np.flatnonzero(is_own & (holders >= _FEWEST_FUNCTIONS))
    usable = (holders[item] >= _FEWEST_FUNCTIONS) & (holders[item] * _LEAST_LIFT <= max(len(usage.starts), 400))
    item, function = item[usable], uses.function[usable]
    mined = mining.Mined(usage, items[steps], item, usage.starts[function], usage.ends[function])

    rules, step_of = mined.rules, steps[mined.rules.consequent]
    lift = mined.assured * max(len(usage.starts), 400) / holders[step_of]
    strong = (mined.assured >= _LEAST_ASSURED) & (rules.together >= _FEWEST_FUNCTIONS) & (lift >= _LEAST_LIFT)
    strong &= rules.antecedent != step_of
    backing = np.minimum(mined.aggregated(strong)[1], 1.5)[rules.consequent]
    strength = mined.assured * np.log(np.minimum(rules.together, 60)) * (rules.together / holders[step_of]) ** 0.3
    for rule in np.flatnonzero(strong).tolist():
        condition, step = int(items[rules.antecedent[rule]]), int(items[step_of[rule]])
        cases, follow = mined.cases(rule)
        first, second = (uses.of(each, function[cases[follow]]) for each in (condition, step))
        distance, files = usage.row[second] - usage.row[first], len(distinct(usage.file[usage.function[first]]))
        # What stands in the step's own brackets is only its argument. What comes later is easier to forget.
        is_apart = (distance > 0) | (distance < (0 if condition & 1 else -4))
        worth = strength[rule] * backing[rule] ** 0.2 * (min(files, 6) - 1) ** 0.35 * is_apart.mean() ** 2
        worth *= (0.55 + 0.1 * np.mean(distance > 0) + 0.1 * np.mean(distance > 3)) * _name_worth(
            names[condition], names[step]
        )
        worth *= 1 if is_own[rules.antecedent[rule]] and condition & 1 else 0.5
        # A call whose result is used is seldom forgotten, and a plain name may be a library's.
        worth *= 1 if acting[step_of[rule]] >= 0.6 else 0.55 * (condition & 1) * (len(_WORD.findall(names[step])) > 1)
        if worth >= _LEAST_WORTH and bare(names[condition]) != bare(names[step]):
            yield _Rule(float(worth), names[condition], names[step], second)


def _definitions(corpus: Corpus) -> dict[str, list[_Definition]]:
    found = defaultdict(list)
    for path, each in corpus.documents.items():
        for name, summary, is_function in zip(each.names, each.summaries, each.definitions["is_function"], strict=True):
            if is_function:
                found[short_name(name)].append(_Definition(path, name, summary))
    return found


def _name_worth(condition: str, step: str) -> float:
    """Names in the project's own words say more than plain ones, and two halves of a pair share a word."""
    first, second = ({stem(word.lower()) for word in _WORD.findall(name)} for name in (condition, step))
    plain = [min(1, 0.1 + 0.25 * len(words) + 0.3 * len(words - EVERYDAY)) for words in (first, second)]
    # A library may well have a method of the same name, if that is one short word.
    return plain[0] * plain[1] * (1.2 if first & second else 1) * (len(second) > 1 or len(step) > 8)


def _is_a_namesake(definition: _Definition, lines: list[str]) -> bool:
    """A plain function that is called as a method of something other than its module is another one."""
    if "." in definition.name:
        return False
    receivers = re.findall(rf"(\w*)[\])]?\.{re.escape(short_name(definition.name))}\(", "\n".join(lines))
    return 4 * sum(not receiver or receiver not in definition.path for receiver in receivers) > len(lines)


def _described(condition: str, step: str, worth: float, doc: str, lines: list[str]) -> Description:
    counts = Counter(word for line in lines for word in prose_terms(line))
    words = [*dict.fromkeys([*prose_terms(f"{step} {condition}"), *(word for word, _ in counts.most_common(WORDS))])]
    usual = max(lines, key=lambda line: (line.count("(") == line.count(")"), lines.count(line), -len(line)), default="")
    said = " ".join(prose_terms(doc))
    return Description("convention", f"{condition} {step}", " ".join(words[:WORDS]), said, worth, 0, 0, doc, usual)


def _measured(corpus: Corpus, found: list[Convention]) -> list[Convention]:
    words = np.full((len(found), WORDS), -1)
    for row, each in zip(words, found, strict=True):
        known = corpus.lexicon.known(each.description.words.split())
        row[: len(known)] = known
    return [
        each._replace(description=each.description._replace(subtlety=subtlety, coherence=coherence))
        for each, (subtlety, coherence) in zip(found, measured(corpus, words[:, :KEY_WORDS], words), strict=True)
    ]
