"""Partners: the lines and functions that history, or the words of the change, tie to it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from tacit.common.arrays import Flags, Floats, Ints, distinct
from tacit.common.wording import counted
from tacit.findings.causes import LONGEST_LINE, Cause, whole_file
from tacit.findings.records import Evidence, PastCommit
from tacit.findings.search import NEAR, Finder, Search, quoted
from tacit.findings.syntax import defined_in, is_distinctive, names_in
from tacit.ranking.signals.gather import Signals
from tacit.ranking.tokens import Role, hashed, split
from tacit.ranking.traits import traits
from tacit.rules import aggregators, miners
from tacit.rules.measures import MEASURES

SHOWN_COMMITS = 3
Describe = Callable[[Ints], tuple[PastCommit, ...]]
"""From places in the history, oldest first, to the newest few of those commits."""

_MENTIONS = ("gone", "redefined", "removed", "kept", "new", "added", "scope", "context", "part", "file")
_LINES = ("removed_line", "added_line", "context_line")
_DEEDS = {
    "scope": "which you edited",
    "new": "which you began to use",
    "added": "which your new lines use",
    "kept": "which your changed lines use",
    "removed": "which your old lines used",
}
_COMMON_NAME = 200
_HUNKS_OF_A_FILE = 80
_SHORTEST_WORD = 4
_MOST_WORDS = 8
_LATELY = 20
_UNFAILING = 12
_MOST_RULES = 3


class Reason(NamedTuple):
    strength: float
    evidence: Evidence
    cause: Cause


class Partners(Finder):
    def __init__(self, search: Search, files: Signals) -> None:
        super().__init__(search)
        self._files = files
        history = search.query.index.history
        old_paths = {change.path: change.old_path for change in search.query.edits}
        self.numbers = np.array([history.file_of(old_paths.get(path, path)) for path in search.paths], int)
        self.by_function: dict[str, Floats] = {}
        self.by_file: dict[str, Floats] = {}
        self._mentions()
        self._fresh_names()
        self._past_lines()
        self._function_rules()
        self.leads = {"any": 14, "rarest": 8, "new": 6, "scope": 4, "title": 5, "lately": 8, "alike": 10, "same_row": 4}
        self.leads |= {"subword": 8, "undefined": 4, "named": 12}

    def _mentions(self) -> None:
        search, groups = self.search, self._files.mentions.groups
        words = {word for change in search.query.edits for word in change.diff.words | change.diff.scope_words}
        fresh = {word for change in search.query.edits for word in change.diff.words - change.diff.scope_words}
        asked = {name: groups[name] for name in (*_MENTIONS, *_LINES)}
        asked |= {"word": (words, Role.NAME), "title": (words, Role.WORD), "fresh_title": (fresh, Role.WORD)}
        parts = [hashed(items, role) for items, role in asked.values()]
        vocabulary, position = np.unique(np.concatenate(parts), return_inverse=True)
        hits = search.lookup(vocabulary)
        files = search.query.index.contents.lookup(vocabulary, _COMMON_NAME).frequency
        kept = (search.distance[hits.line] > 0) & (hits.counts[hits.token] <= _COMMON_NAME)
        token, line = hits.token[kept], hits.line[kept]
        worth = (1 / np.sqrt(np.bincount(token, minlength=len(vocabulary)) + files + 1e-9))[token]
        member = np.zeros((len(asked), len(vocabulary)), bool)
        member[np.repeat(np.arange(len(parts)), [len(part) for part in parts]), position] = True
        for name, own in zip(asked, member[:, token], strict=True):
            self.by_line[name] = self.tally(line[own], worth[own])
        changed = member[[list(asked).index(name) for name in _DEEDS]].sum(axis=0)[token] > 0
        self.by_line["any"] = self.tally(line[changed], worth[changed] ** 2)
        self.by_line["rarest"] = self.peak(line[changed], worth[changed])
        # A function that the change names may need a change anywhere, so lines a few apart stand for all of it.
        titles = self.by_line["any"] + 0.3 * self.by_line["title"] ** 2 + self.by_line["part"]
        sizes = np.diff(search.heads, append=search.size)
        steps = (np.arange(search.size) - search.heads[search.function]) % (2 * NEAR) == NEAR
        self.by_line["named"] = (titles[search.heads] / np.sqrt(sizes + 10, dtype=np.float32))[search.function] * steps

    def _fresh_names(self) -> None:
        """A name that the project has never seen is wanted where its words are, and is defined near its use."""
        search, mentions = self.search, self._files.mentions
        words: dict[bytes, float] = {}
        undefined = []
        for cause in search.causes:
            for row, line in enumerate(cause.new[:60], cause.hunk.new_start):
                names = names_in(line[:LONGEST_LINE])
                for key in sorted(names.keys() & mentions.fresh):
                    for word in split(names[key].encode()):
                        words[word] = words.get(word, 0) + (len(word) >= _SHORTEST_WORD) * (
                            1 + 3 * (key in mentions.unused)
                        )
                    if key in mentions.undefined and cause.path in search.start_of:
                        undefined.append(search.start_of[cause.path] + row)
        function = distinct(search.function[np.array(undefined, int)])
        ends = np.append(search.heads, search.size)
        self.by_line["undefined"] = self.tally(
            np.concatenate((ends[function], ends[function + 1] - 1)), np.ones(2 * len(function))
        )
        self.by_file["undefined"] = np.bincount(
            search.file[search.heads[function]], minlength=len(search.paths)
        ).astype(float)
        self.by_line["subword"] = np.zeros(search.size, np.float32)
        for word in sorted(words, key=lambda word: -words[word] * len(word))[:_MOST_WORDS]:
            found = (text.rows_with(word) + start for text, start in zip(search.texts, search.starts, strict=False))
            if words[word] and len(lines := search.joined(found)):
                self.by_line["subword"][lines] += min(words[word], 4) / np.sqrt(len(lines) + 4)

    def _past_lines(self) -> None:
        """Where each file's recent hunks lie today, weighted by their age and by how like this change theirs was."""
        search, query = self.search, self.search.query
        past = query.index.past_hunks
        chosen: list[Ints] = []
        ages: list[Ints] = []
        lines = []
        for file, text, start in zip(self.numbers.tolist(), search.texts, search.starts, strict=False):
            own = np.flatnonzero(past.file == file)[: _HUNKS_OF_A_FILE * (file >= 0)]
            if len(own):
                anchors, rows = past.anchors[own].ravel(), past.line[own].repeat(3)
                found = np.where(anchors != 0, text.nearest(anchors ^ Role.LINE, rows), -1).reshape(-1, 3)
                # Without the line that it added, the nearer neighbour is the less likely to be a lone bracket's twin.
                beside = np.where(abs(found[:, 1] - rows[::3]) < abs(found[:, 2] - rows[::3]), found[:, 1], found[:, 2])
                today, then = (
                    np.where(found[:, 0] >= 0, found[:, 0], beside),
                    np.minimum(past.line[own], len(text.lines) - 1),
                )
                lines.append(np.stack((np.where(today >= 0, today + start, -1), then + start)))
                chosen.append(own)
                ages.append(np.cumsum(np.diff(past.ago[own], prepend=past.ago[own[0]]) > 0))
        hunks, age = search.joined(chosen), search.joined(ages)
        today, then = np.concatenate([np.zeros((2, 0), int), *lines], axis=1)
        file, ago, share = search.file[then], past.ago[hunks], past.share[hunks]
        history = query.index.history
        sizes = history.transactions.sizes[query.index.recent[ago]]
        votes: dict[str, Floats] = {
            "lately": 0.75**age,
            "recent": 0.5 ** (ago / 15),
            "yours": (history.author[query.index.recent[ago]] == query.author) * 0.8**age,
            "alike": self._files.precedents.likeness[ago] ** 2 * 0.98**age,
            "together": (query.overlaps[ago] / (sizes + query.total - query.overlaps[ago])) ** 2 * 0.95**age,
        }
        count = len(search.paths)
        for name, weights in votes.items():
            total = np.bincount(file, weights * share, count).astype(float)
            self.by_line[name] = self.tally(today[today >= 0], (weights * share / (total[file] + 0.3))[today >= 0])
            self.by_file[f"{name}_weight"] = total
        weights = 0.85**age * share
        total = np.bincount(file, weights, count) + 0.3
        self.by_line["same_row"] = self.tally(then, weights / total[file])
        self.by_file["at_end"] = np.bincount(file, weights * past.at_end[hunks], count) / total
        self.by_file["usual_hunks"] = np.bincount(file, 0.85**age, count) / total
        self._past = today, ago

    def _function_rules(self) -> None:
        search, index = self.search, self.search.query.index
        past = index.past_hunks
        edited: dict[int, Cause] = {}
        for cause in search.causes:
            file = index.history.file_of(cause.change.old_path)
            own, outer = past.numbers(np.array([file, file]), cause.before.head_tokens[cause.head]).tolist()
            edited.setdefault(own if own >= 0 else outer, cause)
        self._edited = edited
        self._rules = rules = miners.mine(past.transactions, list(edited), "co-change")
        measures, ways = ("laplace", "added-value"), ("hcg", "max")
        scores = aggregators.score(rules, [MEASURES[name] for name in measures], ways)
        heads = np.concatenate([np.zeros((0, 2), int), *(text.head_tokens for text in search.texts)])
        own, outer = (past.numbers(self.numbers[search.file[search.heads]], tokens) for tokens in heads.T)
        self._functions = np.where(own >= 0, own, outer)
        columns = {
            f"{measure}_{way}": scores.values[row, column]
            for row, way in enumerate(ways)
            for column, measure in enumerate(measures)
        }
        columns["together"] = np.maximum.reduceat(rules.together, rules.consequent.searchsorted(scores.consequents))
        for name, values in columns.items():
            every = np.zeros(len(past.functions) + 1, np.float32)
            every[scores.consequents] = values
            self.by_function[f"rule_{name}"] = every[self._functions]
        self.by_function["commits"] = np.append(past.transactions.counts, 0)[self._functions]
        self.by_function["is_own"] = (own >= 0).astype(np.float32)

    def unfailing(self) -> tuple[Ints, Flags]:
        """The files, and for each function whether it is one, that went with the change in all its last commits."""
        query, rules = self.search.query, self._rules
        transactions = query.index.history.transactions
        lately = (transactions.holding(file)[-_LATELY:] for file in query.files[query.files >= 0].tolist())
        counts = ((np.bincount(transactions.members(some)[0]), len(some)) for some in lately if len(some) >= _UNFAILING)
        files = self.search.joined(np.flatnonzero(together == total) for together, total in counts)
        always = (rules.together == rules.antecedent_count) & (rules.together >= _UNFAILING)
        mutual = rules.together >= 0.8 * rules.consequent_count
        return files, np.isin(self._functions, rules.consequent[always & mutual]) & (self.by_function["is_own"] > 0)

    def reasons(self, path: str, line: int | None, describe: Describe) -> list[Reason]:
        """Never empty, and best first. Each reads on from the name of the file, or of the line if there is one."""
        file = self.search.query.index.history.file_of(path)
        found = [*self._of_line(line, describe)] if line is not None else []
        if file >= 0 and not self.search.query.holds[file]:
            found += [*self._file_rules(file, describe), *self._of_file(path, file, describe)]
        vague = (
            "is near your edits"
            if line is not None and self.search.distance[line] < 40
            else "resembles your change in its words"
        )
        fallback = Reason(0, Evidence("path", vague), self._nearest(path))
        return sorted(found, key=lambda reason: -reason.strength) or [fallback]

    def _of_line(self, line: int, describe: Describe) -> Iterator[Reason]:
        search, index = self.search, self.search.query.index
        path, text, row = search.at(line)
        function, transactions = self._functions[search.function[line]], index.past_hunks.transactions
        for rule in np.flatnonzero(self._rules.consequent == function).tolist():
            (antecedent,), holders = self._rules.antecedents[self._rules.antecedent[rule]]
            shared, cause = np.intersect1d(holders, transactions.holding(function)), self._edited[antecedent]
            if len(shared) > 1:
                name = _function_name(cause)
                said = f"changed with {name} in {len(shared)} of its last {counted(len(holders), 'commit')}"
                evidence = Evidence(
                    "rule", said, (cause.path,), len(shared), len(holders), describe(index.recent[::-1][shared])
                )
                yield Reason(1.2 * len(shared) / (len(holders) + 2), evidence, cause)
        today, ago = self._past
        commits = distinct(ago[(abs(today - line) <= 3) & (today >= 0)])
        if len(commits) > 1:
            said = f"is where {len(commits)} recent commits to this file put their lines"
            yield Reason(
                0.1, Evidence("habit", said, commits=describe(index.recent[commits][::-1])), self._nearest(path)
            )
        if self.by_line["undefined"][line]:
            for cause in (each for each in search.causes if each.path == path):
                used = {key: name for new in cause.new for key, name in names_in(new[:LONGEST_LINE]).items()}
                for key in sorted(used.keys() & self._files.mentions.undefined)[:1]:
                    said = f"is beside your use of {quoted(used[key])}, for which no definition was found"
                    yield Reason(0.45, Evidence("identifier", said, (path,)), cause)
        names, groups = names_in(text.lines[row][:LONGEST_LINE]), self._files.mentions.groups
        head = text.lines[search.heads[search.function[line]] - line + row][:LONGEST_LINE]
        around = {key: name for key, name in names_in(head).items() if key in defined_in(head) and key not in names}
        names = names | around
        shared_names = [(key, group) for group in _DEEDS for key in names if key in groups[group][0]]
        if shared_names:
            uses = search.lookup(hashed([key for key, _ in shared_names])).counts
            worth = [
                (0.5 + is_distinctive(names[key])) / np.sqrt(count)
                for (key, _), count in zip(shared_names, uses, strict=True)
            ]
            for strength, (key, group) in sorted(zip(worth, shared_names, strict=True), key=lambda pair: -pair[0]):
                origin = next((each for each in search.causes if _has(each, group, key, names[key])), None)
                if origin:
                    verb = "is in" if key in around else "defines" if key in defined_in(text.lines[row]) else "has"
                    said = f"{verb} {quoted(names[key])}, {_DEEDS[group]} at {origin.where}"
                    yield Reason(0.5 * strength, Evidence("identifier", said, (origin.path,)), origin)
                    break

    def _file_rules(self, file: int, describe: Describe) -> list[Reason]:
        query = self.search.query
        transactions = query.index.history.transactions
        own, found = transactions.holding(file), []
        for change, changed in zip(query.edits, query.files.tolist(), strict=True):
            commits = transactions.holding(changed) if changed >= 0 else own[:0]
            if (hit := np.isin(commits, own, assume_unique=True)).any():
                # The recent count, unless the whole past says more.
                total = min(_LATELY if hit[-_LATELY:].mean() >= hit.mean() / 2 else len(commits), len(commits))
                found.append((commits[-total:][hit[-total:]], total, total < len(commits), change))
        reasons = []
        for shared, total, lately, change in sorted(found, key=lambda rule: -len(rule[0]) / (rule[1] + 2))[
            :_MOST_RULES
        ]:
            said = rule_text(change.path, len(shared), total, lately)
            evidence = Evidence("rule", said, (change.path,), len(shared), total, describe(shared))
            reasons.append(Reason((len(shared) - 0.5) / (total + 2), evidence, whole_file(change)))
        return reasons

    def _of_file(self, path: str, file: int, describe: Describe) -> Iterator[Reason]:
        query, votes = self.search.query, self._files.precedents.voters
        for change, row in zip(query.edits, query.traits, strict=True):
            if row.stem == traits(path).stem:
                yield Reason(0.2, Evidence("path", f"is named like {change.path}", (change.path,)), whole_file(change))
                break
        total = min(10, len(votes.commits))
        if len(commits := votes.commits[votes.voter[(votes.file == file) & (votes.voter < total)]]) > 1:
            said = f"changed in {len(commits)} of the {counted(total, 'past commit')} most like this diff"
            evidence = Evidence("similar-change", said, (), len(commits), total, describe(commits[::-1]))
            yield Reason(0.5 * len(commits) / (total + 2), evidence, self._nearest(path))
        lately = query.index.recent[:_LATELY]
        if (together := int(np.isin(lately, query.index.history.transactions.holding(file)).sum())) > 2:
            said = f"changed in {together} of the last {counted(len(lately), 'commit')}"
            yield Reason(
                0.4 * together / _LATELY, Evidence("habit", said, (), together, len(lately)), self._nearest(path)
            )

    def _nearest(self, path: str) -> Cause:
        """For a reason that comes from the whole change: the edit whose path is most like this one."""
        query, own = self.search.query, traits(path)
        likeness = [
            9 * (change.path == path)
            + 2 * len(own.name_words & row.name_words)
            + len(own.folder_words & row.folder_words)
            for change, row in zip(query.edits, query.traits, strict=True)
        ]
        return whole_file(query.edits[likeness.index(max(likeness))])


def rule_text(antecedent: str, together: int, total: int, lately: bool) -> str:
    return f"changed together with {antecedent} in {together} of {'the last ' * lately}{counted(total, 'commit')}"


def _head(cause: Cause) -> str:
    return cause.before.heads[1][cause.head].decode(errors="replace")


def _function_name(cause: Cause) -> str:
    head = _head(cause)
    return quoted(next((names_in(head)[key] for key in sorted(defined_in(head)) if key in names_in(head)), head))


def _has(cause: Cause, group: str, key: bytes, spelled: str) -> bool:
    """Whether the hunk did to this very spelling what the group's wording says."""
    if group == "scope":
        return key in defined_in(_head(cause)) and names_in(_head(cause)).get(key) == spelled
    lines = cause.old if group == "removed" else cause.new
    return any(spelled in line and names_in(line[:LONGEST_LINE]).get(key) == spelled for line in lines)
