"""The faults of one input, gathered so that a user can mend them all after one attempt."""

from collections import Counter
from dataclasses import dataclass, field

PLACES_SHOWN = 20


@dataclass
class Problems:
    """Counts faults by kind, and remembers where the first few of each kind are."""

    counts: Counter[str] = field(default_factory=Counter)
    places: dict[str, list[str]] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.counts)

    def add(self, kind: str, place: str, count: int = 1, limit: float = PLACES_SHOWN) -> None:
        """Note a fault. `kind` says what is wrong and then, in further sentences, what to do."""
        self.counts[kind] += count
        places = self.places.setdefault(kind, [])
        if place and len(places) < limit:
            places.append(place)

    def paragraphs(self) -> list[str]:
        """Describe each kind of fault: its count, the advice, and then a place a line."""
        return [self._describe(kind) for kind in self.counts]

    def _describe(self, kind: str) -> str:
        count, places = self.counts[kind], self.places[kind]
        if not places:
            return kind
        what, _, advice = kind.partition(". ")
        rest = [f"and {count - len(places):,} more"] if count > len(places) else []
        return "\n  ".join([f"{what.rstrip('.')} ({count:,}). {advice}".rstrip(), *places, *rest])
