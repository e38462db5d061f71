"""The concerns of a folder at one moment. It never changes, so any thread may ask it."""

from tacit.concerns.records import Concern, Lens, Location


class Snapshot:
    """Hidden concerns appear in no answer. An unknown path or id gets an empty one."""

    silence: str | None = "the concerns have not been worked out yet"
    """Why no concern is worth a lens, if none is."""

    def worth_a_lens(self) -> list[Concern]:
        """Best first."""
        return []

    def all(self) -> list[Concern]:
        """Those worth a lens, then every other."""
        return []

    def concern(self, id: int) -> Concern | None:
        return None

    def locations(self, id: int) -> list[Location]:
        """Every statement of a concern, by path and line."""
        return []

    def lenses(self, path: str) -> list[Lens]:
        """At most one for each function, by line."""
        return []

    def at(self, path: str, line: int, identifier: str) -> Concern | None:
        """The concern of the statement on this line, if the identifier under the cursor holds one of its words."""
        return None

    def within(self, path: str, line: int, end_line: int) -> list[Concern]:
        """The concerns of the definition on these lines, best first."""
        return []

    def like(self, text: str, top: int = 10) -> list[Concern]:
        """The concerns nearest to a user's own words or identifiers, best first."""
        return []
