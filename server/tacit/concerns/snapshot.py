"""The concerns of a folder at one moment. It never changes, and is cheap to send to another process."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tacit.common.arrays import Ints, offsets
from tacit.common.wording import counted
from tacit.concerns.records import EXCEPTION, HOME, NEARBY, PLACE, ROLES, Concern, Description, Lens, Location
from tacit.conventions.wording import rule_text
from tacit.settings.schema import ConcernChoice
from tacit.source.terms import code_terms, prose_terms, stem, terms_of

SMALLEST_PROJECT = 100
"""Statements. In fewer, repetition is not yet a pattern."""
_LINES_A_LENS = 80
_LEAST_WORTH_ON_HOVER = 0.4


class Contents(NamedTuple):
    descriptions: list[Description]
    paths: list[str]
    places: np.ndarray
    place_starts: Ints
    nearby: np.ndarray
    nearby_starts: Ints
    """Both are file by file."""
    statements: int

    def equals(self, other: Contents) -> bool:
        arrays = zip(self[2:6], other[2:6], strict=True)
        return self[:2] == other[:2] and all(
            np.asarray(one).tobytes() == np.asarray(two).tobytes() for one, two in arrays
        )


class Snapshot:
    """Hidden concerns appear in no answer. An unknown path or id gets an empty one."""

    def __init__(self, contents: Contents, choices: Sequence[ConcernChoice] = ()) -> None:
        self.contents, self._places = contents, contents.places
        described = contents.descriptions
        self._worth = np.array([each.worth for each in described]) * (contents.statements >= SMALLEST_PROJECT)
        counts = np.bincount(self._places["concern"] * 4 + self._places["role"], minlength=4 * len(described))
        home, outposts, followers, exceptions = counts.reshape(-1, 4).T
        kind = np.array([each.kind for each in described], str)
        holds = [(home > 0) & (outposts > 0), (followers > 3) & (followers > exceptions)]
        self._shown = np.select([kind == "feature", kind == "convention"], holds, outposts > 2) > 0
        self._shown &= np.array([bool(each.key) for each in described], np.bool_)
        self._names: dict[int, str] = {}
        order = np.lexsort((-outposts, -self._worth, kind == "topic"))
        had_lenses = (self._shown & (self._worth >= 1)).any()
        for choice in choices:
            chosen = _meant(described, order[self._shown[order]].tolist(), choice.words)
            self._shown[chosen] = not choice.hide
            if choice.name and chosen:
                self._names[chosen[0]] = choice.name
        self._order = order[self._shown[order]]
        self._worth *= self._shown

        self.silence: str | None = None
        """Why no concern is worth a lens, if none is."""
        if not contents.statements:
            self.silence = (
                "no source code or prose was found; tests and generated, vendored or ignored files are left out"
            )
        elif contents.statements < SMALLEST_PROJECT:
            self.silence = f"{counted(contents.statements, 'statement')} are too few to tell a convention from chance"
        elif not (self._worth >= 1).any():
            self.silence = "the settings hide every concern" if had_lenses else "nothing recurs across enough files"

    @staticmethod
    def unready() -> Snapshot:
        snapshot = Snapshot(Contents([], [], np.zeros(0, PLACE), offsets([]), np.zeros(0, NEARBY), offsets([]), 0))
        snapshot.silence = "the concerns have not been worked out yet"
        return snapshot

    def worth_a_lens(self) -> list[Concern]:
        """The features and then the conventions, each best first."""
        found = self._concerns(self._order[self._worth[self._order] >= 1].tolist())
        return sorted(found, key=lambda concern: concern.kind == "convention")

    def all(self) -> list[Concern]:
        return self._concerns(self._order.tolist())

    def concern(self, id: int) -> Concern | None:
        return self._concern(self._by_id[id]) if id in self._by_id else None

    def locations(self, id: int) -> list[Location]:
        """A feature's home and then its outposts; a convention's followers and then its exceptions."""
        if id not in self._by_id:
            return []
        rows, files = self._places_of(self._by_id[id])
        concern = self._concern(self._by_id[id])
        found = map(_location, (self.contents.paths[file] for file in files.tolist()), rows.tolist())
        return sorted(found, key=lambda place: (ROLES.index(place.role), not concern.lives_in(place.path)))

    def lenses(self, path: str) -> list[Lens]:
        """By line. A function gets one at most, a concern one in each file, and a file a few for its length."""
        rows = self._in_file(self._places, self.contents.place_starts, path)
        most = 2 + int(rows["end_line"].max(initial=0)) // _LINES_A_LENS
        rows = rows[(rows["lens"] > 0) & (self._worth[rows["concern"]] >= 1)]
        order = np.argsort(-self._worth[rows["concern"]] * np.sqrt(rows["lens"], dtype=float), kind="stable")
        lenses: dict[int, Lens] = {}
        for row in rows[order].tolist():
            concern, here, function = self._concern(row[0]), _location(path, row), row[-1]
            if (
                len(lenses) < most
                and not concern.lives_in(path)
                and all(concern != lens.concern for lens in lenses.values())
            ):
                line = function if concern.kind == "convention" else here.focus
                lenses.setdefault(function or line, Lens(line, concern, here))
        return sorted(lenses.values(), key=lambda lens: lens.line)

    def at(self, path: str, line: int) -> list[Concern]:
        """What the editor offers on a line: the two strongest features there, its lens and its conventions."""
        nearby = self._in_file(self.contents.nearby, self.contents.nearby_starts, path)
        rows = self._in_file(self._places, self.contents.place_starts, path)
        features = nearby["concerns"][(nearby["line"] <= line) & (line <= nearby["end_line"])][:1].ravel()
        conventions = rows["concern"][(rows["line"] == line) & (rows["role"] > 1)]
        found = self._concerns(each for each in (*features, *conventions) if each >= 0 and self._shown[each])
        lensed = [lens.concern for lens in self.lenses(path) if lens.covers(line)]
        return list(dict.fromkeys([*found, *lensed]))

    def named_by(self, path: str, line: int, identifier: str) -> Concern | None:
        """The concern on this line that an identifier there names, unless this is its home."""
        rows = self._in_file(self._places, self.contents.place_starts, path)
        homes = rows["concern"][(rows["line"] <= line) & (line <= rows["end_line"]) & (rows["role"] == HOME)]
        stems = set(map(stem, terms_of(identifier)))
        for concern in sorted(self.at(path, line), key=lambda each: each.kind != "convention"):
            number, parts = self._by_id[concern.id], concern.key.replace("!", "").split()
            is_named = identifier in parts if concern.kind == "convention" else stems.issuperset(map(stem, parts))
            if is_named and self._worth[number] >= _LEAST_WORTH_ON_HOVER and number not in homes:
                return concern
        return None

    def within(self, path: str, line: int, end_line: int) -> list[Concern]:
        """The concerns worth a lens that the definition on these lines serves or follows, best first."""
        rows = self._in_file(self._places, self.contents.place_starts, path)
        numbers = np.unique(rows["concern"][(line <= rows["line"]) & (rows["line"] <= end_line) & (rows["lens"] > 0)])
        return self._concerns(sorted(numbers[self._worth[numbers] >= 1].tolist(), key=lambda each: -self._worth[each]))

    def like(self, text: str, top: int = 10) -> list[Concern]:
        """The concerns nearest to a user's own words or identifiers, best first."""
        wanted, nearness = set(map(stem, code_terms(text))), np.zeros(len(self._order))
        for place, number in enumerate(self._order.tolist()):
            each = self.contents.descriptions[number]
            weights = {stem(word): 0.5 - at / 80 for at, word in enumerate(each.comment_words.split())}
            weights |= {stem(word): 0.9 - at / 25 for at, word in enumerate(each.words.split())}
            weights |= {stem(each.key): 1.5} if each.kind == "feature" else {}
            named = each.kind == "convention" and not set(each.key.split()).isdisjoint(text.split())
            nearness[place] = (sum(weights.get(root, 0) for root in wanted) + 2 * named) * (
                0.7 if each.kind == "topic" else 1
            )
        best = np.argsort(-nearness, kind="stable")[:top]
        return self._concerns(self._order[best[nearness[best] > nearness.max(initial=0) / 2.5]].tolist())

    @cached_property
    def _by_id(self) -> dict[int, int]:
        return {self.contents.descriptions[number].id: number for number in self._order.tolist()}

    @cached_property
    def _files(self) -> dict[str, int]:
        return {path: number for number, path in enumerate(self.contents.paths)}

    @cached_property
    def _records(self) -> dict[int, Concern]:
        return {}

    @cached_property
    def _owners(self) -> Ints:
        return np.ascontiguousarray(self._places["concern"])

    def _in_file(self, rows: np.ndarray, starts: Ints, path: str) -> np.ndarray:
        file = self._files.get(path)
        return rows[:0] if file is None else rows[starts[file] : starts[file + 1]]

    def _places_of(self, number: int) -> tuple[np.ndarray, Ints]:
        found = np.flatnonzero(self._owners == number)
        return self._places[found], np.searchsorted(self.contents.place_starts, found, "right") - 1

    def _concerns(self, numbers: Iterable[int]) -> list[Concern]:
        return [self._concern(int(number)) for number in numbers]

    def _concern(self, number: int) -> Concern:
        if number in self._records:
            return self._records[number]
        each, (rows, files) = self.contents.descriptions[number], self._places_of(number)
        at_home, exceptions = rows["role"] == HOME, int(np.count_nonzero(rows["role"] == EXCEPTION))
        name, home = each.key.replace(" ", " · "), None
        summary = f"recurs at {counted(len(rows), 'place')} in {counted(len(set(files.tolist())), 'file')}"
        if each.kind == "convention":
            condition, step = each.key.split()
            name = f"{condition} → {step}"
            summary = rule_text([each.condition], step, len(rows) - exceptions, len(rows))
        elif each.kind == "feature":
            sizes = np.bincount(files, rows["statements"] * at_home)
            homes = [
                self.contents.paths[file]
                for file in np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes > sizes.max() / 5)]
            ]
            name, home = each.key, _home(homes, each.key)
            away = {self.contents.paths[file] for file in set(files[~at_home].tolist())}
            others = counted(sum(not path.startswith(home) for path in away), "other file")
            summary = f"lives in {home}, with outposts in {others}"
        self._records[number] = Concern(
            id=each.id,
            kind=each.kind,
            name=self._names.get(number, name),
            key=each.key,
            summary=summary,
            words=tuple(each.words.split()),
            home=home,
            doc=each.doc,
            example=each.example,
            statements=int(rows["statements"].sum()),
            places=len(rows),
            files=len(set(files.tolist())),
            exceptions=exceptions,
            subtlety=each.subtlety,
            coherence=each.coherence,
            worth_a_lens=bool(self._worth[number] >= 1),
        )
        return self._records[number]


def _location(path: str, row: Sequence[int]) -> Location:
    _, role, clarity, _, line, end_line, focus, _ = row
    return Location(path, line, end_line, ROLES[role], focus, clarity)


def _home(paths: list[str], key: str) -> str:
    """The file or folder whose name has the key and the least else; of equals, that of the first path."""

    wanted = set(stem(key).split())

    def misfit(name: str) -> int:
        stems = set(map(stem, prose_terms(name.rstrip("/").rpartition("/")[2].partition(".")[0])))
        return len(stems) if stems >= wanted and len(stems) <= len(wanted) + 1 else 99

    return min((name for path in paths for name in (path, path[: path.rfind("/") + 1])), key=misfit)


def _meant(described: list[Description], numbers: list[int], words: Sequence[str]) -> list[int]:
    """Those that the settings pick: by their whole key, else by a part of it, else by most of several words."""
    wanted, plain = {stem(word.rpartition(".")[2].lower()) for word in words}, [word.lower() for word in words]
    keys = {number: [stem(part.lower()) for part in described[number].key.split()] for number in numbers}

    def by_part(number: int, part: int) -> bool:
        return keys[number][part] in wanted and (described[number].kind == "convention" or len(words) == 1)

    def by_words(number: int) -> bool:
        leading = described[number].words.split()[: max(5, len(words))]
        return len(words) > 1 and 4 * sum(word in leading for word in plain) >= 3 * len(words)

    return (
        [number for number in numbers if set(keys[number]) == wanted]
        or [number for number in numbers if by_part(number, -1) and described[number].kind != "topic"]
        or [
            number
            for number in numbers
            if by_words(number) or (by_part(number, 0) and described[number].kind != "topic")
        ]
    )
