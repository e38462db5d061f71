"""Where recent commits put their lines, and which functions they changed together.

Functions are those that git names in hunk headers, so nothing is parsed.
"""

from __future__ import annotations

import re
import struct
from zlib import crc32

import numpy as np

from tacit.common.arrays import Ints, distinct, pack_pairs
from tacit.ranking import tokens
from tacit.ranking.past_edits import PastEdits
from tacit.rules.transactions import Transactions

_HEADER = re.compile(rb"\n@@ -[\d,]+ \+(\d+)[\d,]* @@ ?([^\n]*)")
_ROW = struct.Struct("<6I")
_MOST_OF_A_FILE = 16
_FIRST_LINES = 8


def pack_hunks(patch: bytes) -> list[bytes]:
    """A row for each hunk of one file's patch, which has one line of context."""
    pieces = _HEADER.split(patch.replace(b"\r", b""))
    rows = []
    for start, head, body in list(zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True))[:_MOST_OF_A_FILE]:
        lines = body.rstrip(b"\n").split(b"\n")[1:] or [b""]
        old = [line[1:] for line in lines[:2] if line[:1] != b"+"]
        head = next((line for line in reversed(old) if tokens.HEAD.match(b"\n" + line)), head)
        added = max((line for line in lines[:_FIRST_LINES] if line[:1] == b"+"), key=len, default=b"")
        above, below = (line if line[:1] == b" " else b"" for line in (lines[0], lines[-1]))
        anchors = (crc32(line[1:].translate(None, tokens.LAYOUT)) for line in (added, above, below))
        rows.append(_ROW.pack(tokens.head_token(head), int(start), not below, *anchors))
    return rows


class PastHunks:
    """A row for each hunk of each recent commit, newest first."""

    def __init__(self, packed: bytes, edits: PastEdits) -> None:
        rows = np.frombuffer(packed, "<u4").reshape(-1, _ROW.size // 4).astype(np.int64)
        self.ago, self.file = np.repeat(edits.ago, edits.hunks), np.repeat(edits.file, edits.hunks)
        self.share = np.repeat(1 / np.maximum(edits.hunks, 1), edits.hunks)
        """Of its file's hunks in its commit."""
        self.head, self.line, self.at_end = rows[:, :3].T
        self.anchors = rows[:, 3:]
        """The tokens of a line that it added, and of the lines above and below. A blank or absent line gives 0."""
        named = self.head != 0
        pairs = pack_pairs(self.file[named], self.head[named])
        self.functions = distinct(pairs)
        """Each one's file and head token, packed. Its position here is its number in `transactions`."""
        oldest_first = edits.commits - 1 - self.ago[named]
        numbers = self.functions.searchsorted(pairs)
        self.transactions = Transactions.from_pairs(oldest_first, numbers, edits.commits, len(self.functions))

    def numbers(self, files: Ints, heads: Ints) -> Ints:
        """Of these functions; -1 for one that no recent commit changed."""
        pairs = pack_pairs(files, heads)
        at = self.functions.searchsorted(pairs)
        return np.where(np.append(self.functions, -1)[at] == pairs, at, -1)
