"""References to a file that was deleted or moved, and generated files whose source has changed."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Iterator

from tacit.findings import rewrite
from tacit.findings.causes import LONGEST_LINE, whole_file
from tacit.findings.facts.uses import IMPORT, MOST_NAMES, Codebase, Use, family, is_deliberate, leftovers, module, still
from tacit.findings.search import Claim, quoted
from tacit.findings.syntax import names_in, whole_word
from tacit.findings.text import text_of
from tacit.ranking.edits import FileChange
from tacit.source.paths import generated_notice, is_prose

_LOCAL_IMPORT = re.compile(r"""from \.|["']\.\.?/|\b(?:crate|super|self)::|\bmod |include "|require_relative""")
_SENTENCE = re.compile(r'"(\w[^"\\\n]* [^"\\\n]{15,})"')
_MOST_SENTENCES = 4


def lost_files(codebase: Codebase) -> Iterator[Claim]:
    gone = [change for change in codebase.changes if _is_gone(change)]
    if not gone:
        return
    every = codebase.query.changes
    left = {*codebase.query.index.history.tree, *(change.path for change in every)}
    stems = Counter(module(path)[1] for path in left - {each.old_path for each in (*gone, *filter(_is_gone, every))})
    for change in gone[:MOST_NAMES]:
        moved, (folder, stem), (new_folder, new_stem) = (
            change.new is not None,
            module(change.old_path),
            module(change.path),
        )
        unique = stems[stem] == (moved and stem == new_stem)
        uses = [use for use in (codebase.uses(stem) if stem else ()) if not is_deliberate(use, stem)]
        stale = []
        for use in (use for use in uses if _refers(use, change, unique)):
            line = use.line.replace(change.old_path, change.path)
            renames = moved and line == use.line and folder == new_folder
            stale.append(use.rewritten(rewrite.renamed(line, stem, new_stem) if renames else line))
        fate, what = (f"is now {change.path}", "the old path") if moved else ("is gone", "it")
        reason = f"{change.old_path} {fate}, but {still(stale, 'refer')} to {what}"
        yield from leftovers(change.old_path, stale, whole_file(change), reason)


def stale_output(codebase: Codebase) -> Iterator[Claim]:
    """A generated file still has a sentence that its source no longer does."""
    sentences = {
        found[1]: cause
        for cause in codebase.causes
        for line in cause.old
        for found in _SENTENCE.finditer(line[:LONGEST_LINE])
        if found[1] not in cause.after.text and generated_notice(cause.after.text) is None
    }
    for sentence, cause in list(sentences.items())[:_MOST_SENTENCES]:
        counts, words = codebase.holders(names_in(sentence).values())
        texts = codebase.texts([path for path, count in sorted(counts.items()) if count == words][:MOST_NAMES])
        texts = {path: text for path, text in texts.items() if sentence in text}
        output = {path: text for path, text in texts.items() if generated_notice(text) is not None}
        # Where people wrote it elsewhere too, that may be its source.
        if all(map(is_prose, texts.keys() - output)):
            stale = [
                Use(path, text_of(text), text.count("\n", 0, text.find(sentence))) for path, text in output.items()
            ]
            reason = f"it still has {quoted(sentence)}, which you changed at {cause.where}"
            yield from leftovers(sentence, stale, cause, reason)


def _is_gone(change: FileChange) -> bool:
    return change.old is not None and (change.new is None or change.path != change.old_path)


def _refers(use: Use, change: FileChange, unique: bool) -> bool:
    """Whether a line means the file by its old path. `unique` if no other file has its name."""
    (folder, stem), line = module(change.old_path), use.line
    new_folder, new_stem = ("", "") if change.new is None else module(change.path)
    if re.search(rf"(?<![\w/-]){re.escape(change.old_path)}(?![\w-]|\.\w)", line):
        return "/" in change.old_path or (unique and stem != new_stem)
    is_import, parent = IMPORT.match(line) and family(use.path) == family(change.old_path), posixpath.basename(folder)
    through_parent = rf"\b{re.escape(parent)}(?:[./]|::| import (?:.*, )?){re.escape(stem)}(?![\w-])"
    if is_import and parent and unique and re.search(through_parent, line):
        return (parent, stem) != (posixpath.basename(new_folder), new_stem)
    if not unique or stem == new_stem or f"-{stem}" in line or f"{stem}-" in line:
        return False
    if is_import:
        return bool(_LOCAL_IMPORT.search(line)) or folder in ("", posixpath.dirname(use.path))
    name = posixpath.basename(change.old_path)
    return name != stem and "://" not in line and bool(whole_word(name).search(line))
