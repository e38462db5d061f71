"""What an editor does with text edits, written from the protocol's specification."""

import re

_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2)}


def edited(text, edits, encoding="utf-16"):
    lines = re.findall(r"[^\r\n]*(?:\r\n|\r|\n|$)", text)
    codec, width = _UNITS[encoding]

    def offset(position):
        line = lines[position.line].rstrip("\r\n").encode(codec)
        assert position.character * width <= len(line)
        return len("".join(lines[: position.line])) + len(line[: position.character * width].decode(codec))

    pieces, done = [], 0
    for edit in sorted(edits, key=lambda edit: offset(edit.range.start)):
        assert offset(edit.range.start) >= done, "edits overlap"
        pieces += [text[done : offset(edit.range.start)], edit.new_text]
        done = offset(edit.range.end)
    return "".join([*pieces, text[done:]])
