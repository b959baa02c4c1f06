"""The pages being checked. Nothing here holds a picture from a file, or needs NumPy."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from model.checking.amending import OVERLAP, with_added, with_corrections
from model.checking.transcript import Block, Correction, Entry, Place, Transcript, entries_of
from model.document.boxes import holds, likeness, middle, to_pixels, to_shares, turn
from model.storage.folders import telling_folders

if TYPE_CHECKING:
    from PIL.Image import Image

    from model.document.reading import Box


class Framing(NamedTuple):
    """How the user wants a page read."""

    turned: int | None = None
    """Degrees clockwise. None leaves it to the reader."""
    region: Box | None = None
    """In shares of the upright page, so that it fits pages of another size, or that lie another way up."""
    added: tuple[Box, ...] = ()
    """Where numbers were missed, in the picture's pixels."""
    tables: bool = True


class Markup(NamedTuple):
    """All that the user did to a page."""

    framing: Framing = Framing()
    corrections: tuple[Correction, ...] = ()


class StackPage:
    def __init__(self, name: str, path: Path | None, number: int = 1, problem: str = "") -> None:
        self.name, self.path, self.number = name, path, number
        self.folder = ""
        """Goes before its name, where another file of the stack has the same."""
        self.problem = problem
        """Why it could not be opened or read, the last time that was tried."""
        self.readable = not problem
        """Whether it is a page at all, and not a file that could not be opened."""
        self.stamp: object = None
        """Tells whether the file is still the one that was opened."""
        self.picture: Image | None = None
        """Kept only for a page that was opened alone: it may have no file."""
        self.markup = Markup()
        self.transcript: Transcript | None = None
        self.read_for: tuple[Framing, int] | None = None
        """The framing, and the number of the model, of the last try."""
        self.exported: frozenset[Correction] = frozenset()
        self.blocks: tuple[Block, ...] = ()
        """The transcript as corrected."""
        self.entries: dict[Place, Entry] = {}
        self.doubts: dict[bool, list[Place]] = {False: [], True: []}
        """What is left to check, by whether it is a word."""

    @property
    def turned(self) -> int:
        by_hand = self.markup.framing.turned
        return by_hand if by_hand is not None else self.transcript.turned if self.transcript else 0

    @property
    def region(self) -> Box | None:
        """In the picture's pixels."""
        shares = self.markup.framing.region
        return to_pixels(shares, self.transcript.size, self.turned) if shares and self.transcript else None

    @property
    def waiting(self) -> bool:
        """Whether it has yet to be read as it is framed now."""
        return not self.problem and (self.read_for is None or self.read_for[0] != self.markup.framing)

    @property
    def unexported(self) -> int:
        return len(set(self.markup.corrections) - self.exported)

    @property
    def outside(self) -> set[Correction]:
        """Of the region."""
        region = self.region
        return {each for each in self.markup.corrections if region and not holds(region, middle(each.box))}

    @property
    def exportable(self) -> frozenset[Correction]:
        """All but the corrections that wait outside the region."""
        shown = {each for entry in self.entries.values() for each in entry.corrections}
        return frozenset(self.markup.corrections) - (self.outside - shown)

    def take(self, transcript: Transcript) -> None:
        self.transcript, self.problem = transcript, ""
        self.mark_up(self.markup)

    def mark_up(self, markup: Markup) -> None:
        self.markup = markup
        if self.transcript is None:
            return
        blocks = with_added(self.transcript.blocks, markup.framing.added)
        self.blocks = with_corrections(blocks, markup.corrections, self.region)
        self.entries = dict(entries_of(self.blocks))
        self.doubts = {
            word: [place for place, each in self.entries.items() if each.doubtful and each.word == word]
            for word in (False, True)
        }

    def corrected(self, text: str, *entries: Entry) -> Markup:
        replaced = {each for entry in entries for each in entry.corrections}
        kept = (each for each in self.markup.corrections if each not in replaced)
        new = (Correction(entry.box, entry.ink, text) for entry in entries)
        return self.markup._replace(corrections=(*kept, *new))

    def framed(self, framing: Framing) -> Markup:
        return self.markup._replace(framing=framing)

    def turned_by(self, degrees: int) -> Markup:
        """A region stays on the same piece of paper."""
        framing = self.markup.framing
        region = framing.region and turn(framing.region, degrees)
        return self.framed(framing._replace(turned=(self.turned + degrees) % 360, region=region))

    def cut_to(self, region: Box | None) -> Markup:
        """A region says little of which way is up, so the page stays as it was found to lie."""
        framing = self.markup.framing
        turned = self.turned if region and self.transcript else framing.turned
        return self.framed(framing._replace(turned=turned, region=region))

    def shares(self, box: Box) -> Box:
        assert self.transcript is not None
        return to_shares(box, self.transcript.size, self.turned)


class Stack:
    def __init__(self, pages: Iterable[StackPage]) -> None:
        self.pages: list[StackPage] = []
        self.add(pages)
        self.page = self.pages[0]
        """The one that is shown."""

    def add(self, pages: Iterable[StackPage]) -> None:
        self.pages += pages
        folders = telling_folders(page.path for page in self.pages if page.path)
        for page in self.pages:
            page.folder = folders[page.path] if page.path else ""

    @property
    def unexported(self) -> int:
        """How many corrections would be lost with it."""
        return sum(page.unexported for page in self.pages)

    @property
    def waiting(self) -> int:
        return sum(page.waiting for page in self.pages)

    def left(self, words: bool) -> int:
        return sum(len(page.doubts[words]) for page in self.pages)

    def onwards(self, step: int = 1) -> list[StackPage]:
        """All pages, from the one that is shown and round again."""
        start = self.pages.index(self.page)
        return [self.pages[(start + step * each) % len(self.pages)] for each in range(len(self.pages))]

    def next_doubt(self, after: Place | None, words: bool, step: int = 1) -> tuple[StackPage, Place] | None:
        """The next doubtful word or number; with a `step` of -1, the one before."""
        for place in self.page.doubts[words][::step]:
            if after is None or (place > after if step > 0 else place < after):
                return self.page, place
        rest = [*self.onwards(step)[1:], self.page]
        return next(((page, page.doubts[words][::step][0]) for page in rest if page.doubts[words]), None)

    def same_words(self, place: Place) -> Iterator[tuple[StackPage, Entry]]:
        """The unchecked words on other pages that stand where this one does on the page that is shown."""
        here, block = self.page, self.page.blocks[place.block]
        spot = here.shares(here.entries[place].box)
        for page in self.pages:
            if page is here or not page.doubts[True]:
                continue
            if not block.table:
                words = (page.entries[each] for each in page.doubts[True])
                alike = [each for each in words if likeness(page.shares(each.box), spot) > OVERLAP]
                yield from ((page, each) for each in alike[:1])
            elif place in page.doubts[True]:
                other = page.blocks[place.block]
                if other.table and len(other.rows[0]) == len(block.rows[0]):
                    yield page, page.entries[place]


class Revision:
    """One change to a stack, perhaps to many of its pages. Each `swap` makes it, or takes it back."""

    def __init__(self, stack: Stack, markups: dict[StackPage, Markup], spot: Box | None) -> None:
        self.stack, self.pages, self._markups = stack, list(markups), markups
        self.page, self.spot = stack.page, spot
        """Where it was made."""

    def swap(self) -> None:
        for page, markup in self._markups.items():
            self._markups[page] = page.markup
            page.mark_up(markup)
