"""The concerns of a folder at one moment. It never changes, so any thread may ask it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from tacit.common.arrays import Flags, Ints, no_ints
from tacit.common.wording import counted
from tacit.concerns.catalogue import IDIOM, KINDS, THEME, WORDS, Catalogue, blank
from tacit.concerns.corpus import Corpus
from tacit.concerns.lexicon import Lexicon
from tacit.concerns.matrices import Matrix, row, rows_of, sizes
from tacit.concerns.records import Concern, Lens, Location
from tacit.concerns.worth import LEAST_WORTH, SMALLEST_PROJECT
from tacit.settings.schema import ConcernChoice
from tacit.source.words import NAME, code_terms, spelling, stem, words_of
from tacit.topics.measures import TOP_WORDS


class Snapshot:
    """Hidden concerns appear in no answer. An unknown path or id gets an empty one."""

    def __init__(
        self, corpus: Corpus, entries: Catalogue, found: Matrix, choices: Sequence[ConcernChoice] = ()
    ) -> None:
        self._corpus, self._entries, self._found = corpus, entries, found
        self._lexicon = corpus.lexicon
        self._names: dict[int, str] = {}
        self._records: dict[int, Concern] = {}
        kind, lens = entries["kind"], entries["lens"]
        order = np.lexsort((-sizes(found), -entries["worth"], kind != THEME, kind != IDIOM, lens, lens == 0))
        self._shown: Flags = (sizes(found) > 0) & (entries["words"][:, 0] >= 0)
        for choice in choices:
            chosen = order[(self._chosen(choice.words) & self._shown)[order]]
            if choice.hide:
                self._shown[chosen] = False
            elif choice.name and len(chosen):
                self._names[int(chosen[0])] = choice.name
        self._order = order[self._shown[order]]
        self._lensed = self._order[lens[self._order] > 0]
        idioms = (lens > 0) | (entries["worth"] >= LEAST_WORTH) & (~entries["prose"] | corpus.mostly_prose)
        self._idioms = self._order[idioms[self._order] & (corpus.size >= SMALLEST_PROJECT)]
        self._idioms_of: Matrix = found[self._idioms].T.tocsr()

        self.silence: str | None = None
        """Why no concern is worth a lens, if none is."""
        if not corpus.size:
            self.silence = (
                "no source code or prose was found; tests and generated, vendored or ignored files are left out"
            )
        elif corpus.size < SMALLEST_PROJECT:
            self.silence = f"{counted(corpus.size, 'statement')} are too few to tell a convention from chance"
        elif not len(self._lensed):
            hidden = lens.any()
            self.silence = "the settings hide every concern" if hidden else "nothing recurs across enough files"

    @staticmethod
    def unready() -> Snapshot:
        nothing = no_ints()
        snapshot = Snapshot(Corpus({}, Lexicon()), blank(IDIOM, 0), rows_of(nothing, nothing, 0))
        snapshot.silence = "the concerns have not been worked out yet"
        return snapshot

    def worth_a_lens(self) -> list[Concern]:
        """Best first."""
        return self._concerns(self._lensed)

    def all(self) -> list[Concern]:
        """Those worth a lens, then the other idioms, the themes and the topics."""
        return self._concerns(self._order)

    def concern(self, id: int) -> Concern | None:
        return next(iter(self._concerns(self._numbers(id))), None)

    def locations(self, id: int) -> list[Location]:
        """Every statement of a concern, by path and line."""
        return [place for number in self._numbers(id) for place in self._locations(row(self._found, number))]

    def lenses(self, path: str) -> list[Lens]:
        """At most one for each function, by line."""
        corpus, best = self._corpus, {}
        ranks, statements = self._idioms_in(corpus.rows(path))
        lensed = ranks < len(self._lensed)
        for rank, statement in sorted(
            zip(ranks[lensed].tolist(), statements[lensed].tolist(), strict=True), reverse=True
        ):
            scope = int(corpus.statements["scope"][statement])
            # Outside functions, each concern may have a lens of its own.
            best[scope or -rank - 1] = rank, statement
        lenses = []
        for scope, (rank, statement) in best.items():
            document, concern = corpus.documents[path], self._concern(self._idioms[rank])
            here = self._locations(np.array([statement]))[0]
            line, symbol = (
                (int(document.definitions["line"][scope]), document.names[scope]) if scope > 0 else (here.line, None)
            )
            lenses.append(Lens(line, symbol, concern, here, concern.statements - 1))
        return sorted({lens.line: lens for lens in lenses}.values(), key=lambda lens: lens.line)

    def at(self, path: str, line: int, identifier: str) -> Concern | None:
        """The concern of the statement on this line, if the identifier under the cursor holds one of its words."""
        words = set(words_of(identifier))
        return next((each for each in self.within(path, line, line) if words & set(each.words[:TOP_WORDS])), None)

    def within(self, path: str, line: int, end_line: int) -> list[Concern]:
        """The concerns of the definition on these lines, best first."""
        rows = self._corpus.rows(path)
        statements = self._corpus.statements[rows.start : rows.stop]
        first, end = (
            np.searchsorted(statements["end_line"], line),
            np.searchsorted(statements["line"], end_line, "right"),
        )
        return self._concerns(self._idioms[np.unique(self._idioms_in(rows[first:end])[0])])

    def like(self, text: str, top: int = 10) -> list[Concern]:
        """The concerns nearest to a user's own words or identifiers, best first."""
        entries, terms = self._entries, code_terms(text)
        nearness = 2.0 * np.isin(entries["key"], self._spellings(spelling(term) for term in terms if NAME in term)).any(
            axis=1
        )
        for root in {stem(term) for term in terms if NAME not in term}:
            matches = np.isin(entries["words"], self._lexicon.by_stem.get(root, []))
            nearness += (matches * (1 - np.arange(WORDS) / (WORDS + 2))).max(axis=1, initial=0)
        nearness *= np.array([1, 0.8, 1])[entries["kind"]]
        order = self._order[np.argsort(-nearness[self._order], kind="stable")[:top]]
        return self._concerns(order[nearness[order] > nearness.max(initial=0) / 2.5])

    def _chosen(self, words: Sequence[str]) -> Flags:
        """The entries that the settings mean: by an identifier or a lone word in their key, or by several words."""
        keys, plain = self._entries["key"], self._lexicon.known(word.lower() for word in words)
        if len(words) == 1:
            by_words = _held(keys, plain) == (keys >= 0).sum(axis=1)
        else:
            leading = self._entries["words"][:, : max(TOP_WORDS, len(words))]
            by_words = 4 * np.maximum(_held(leading, plain), _held(keys, plain)) >= 3 * max(len(words), 1)
        several_words = len(words) > 1 and len(plain) == len(words)
        chosen: Flags = by_words | (_held(keys, [] if several_words else self._spellings(words)) > 0)
        return chosen

    def _spellings(self, identifiers: Iterable[str]) -> list[int]:
        return self._lexicon.known(NAME + each + ending for each in identifiers for ending in ("", "(", "!("))

    def _idioms_in(self, statements: range) -> tuple[Ints, Ints]:
        """Pairs of an idiom's rank and one of these statements."""
        bounds = self._idioms_of.indptr[statements.start : max(statements.start, statements.stop) + 1]
        owners = np.repeat(np.arange(len(bounds) - 1) + statements.start, np.diff(bounds))
        return self._idioms_of.indices[bounds[0] : bounds[-1]], owners

    def _numbers(self, id: int) -> Ints:
        return np.flatnonzero((self._entries["id"] == id) & self._shown)

    def _locations(self, statements: Ints) -> list[Location]:
        corpus = self._corpus
        columns = corpus.file[statements], *(corpus.statements[name][statements] for name in ("line", "end_line"))
        places = zip(*(column.tolist() for column in columns), strict=True)
        return [Location(corpus.paths[file], line, end_line) for file, line, end_line in places]

    def _concerns(self, numbers: Ints) -> list[Concern]:
        return [self._concern(number) for number in numbers.tolist()]

    def _concern(self, number: int) -> Concern:
        if number not in self._records:
            entry, statements, terms = self._entries[number], row(self._found, number), self._lexicon.terms
            key = " ".join(spelling(terms[term]) for term in entry["key"] if term >= 0)
            self._records[number] = Concern(
                id=int(entry["id"]),
                kind=KINDS[entry["kind"]],
                name=self._names.get(number, key),
                key=key,
                words=tuple(terms[term] for term in entry["words"] if term >= 0),
                statements=len(statements),
                files=len(set(self._corpus.file[statements].tolist())),
                subtlety=round(float(entry["subtlety"]), 3),
                coherence=round(float(entry["coherence"]), 2),
                worth_a_lens=bool(entry["lens"]),
                parent=int(entry["parent"]) if len(self._numbers(entry["parent"])) else None,
            )
        return self._records[number]


def _held(lists: Ints, terms: list[int]) -> Ints:
    """How many of the terms each list holds."""
    counts: Ints = np.isin(lists, terms).sum(axis=1)
    return counts
