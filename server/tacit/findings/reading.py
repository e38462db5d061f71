"""The committed text of files, kept from one question to the next."""

from collections.abc import Mapping, Sequence

from tacit.git.files import read_blobs
from tacit.git.repository import Repository
from tacit.ranking.edits import as_text

_KEPT = 8 << 20


class BlobTexts:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._texts: dict[str, str] = {}

    def read(self, tree: Mapping[str, str], paths: Sequence[str]) -> dict[str, str]:
        """Empty for a file that is not text or not at hand."""
        blobs, known = {path: tree[path] for path in paths if path in tree}, self._texts
        if missing := [blob for blob in blobs.values() if blob not in known]:
            if sum(map(len, known.values())) > _KEPT:
                known = {blob: known[blob] for blob in blobs.values() if blob in known}
            self._texts = known = known | {blob: as_text(data) for blob, data in read_blobs(self._repository, missing)}
        return {path: known.get(blob, "") for path, blob in blobs.items()}
