"""Where the user is in the stack, and what they do to it. Each change is a step of the one history."""

from PySide6.QtCore import QObject, QPointF, Signal

from gui.check.picture import Picture
from gui.check.stack_reader import StackReader
from gui.draw.history import History
from gui.draw.reader import Reader
from gui.session import Session
from gui.teach.teacher import Teacher
from gui.widgets import counted
from model.checking.stack import Markup, Revision, Stack, StackPage
from model.checking.transcript import Entry, Place
from model.document.boxes import covered, holds, likeness, middle
from model.document.reading import Box, Mark


class Checker(QObject):
    changed = Signal()
    """The page that is shown, what it holds, or what is chosen in it."""
    pages_changed = Signal(list)

    def __init__(self, session: Session, history: History, reader: Reader, teacher: Teacher) -> None:
        super().__init__(history)
        self.stack: Stack | None = None
        """The latest that was shown. It is kept while the user draws."""
        self.place: Place | None = None
        self.pages = StackReader(session, self)
        self._session, self._history, self._reader, self._teacher = session, history, reader, teacher
        # What is chosen is remembered by where it is on the paper, which a new reading doesn't change.
        self._spot: Box | None = None
        self._mark_spot: Box | None = None
        history.scene_changed.connect(self._follow_scene)
        history.revised.connect(self._follow_revision)
        self.pages.changed.connect(self._follow_page)

    @property
    def shown(self) -> bool:
        return self.stack is not None and self._history.current is self.stack

    @property
    def page(self) -> StackPage:
        assert self.stack is not None
        return self.stack.page

    @property
    def entry(self) -> Entry | None:
        return self.page.entries[self.place] if self.place else None

    @property
    def picture(self) -> Picture | None:
        return self.pages.pictures.get(self.page)

    @property
    def lessons(self) -> list[tuple[Mark, int]]:
        """The chosen entry's marks that were corrected to a digit, if its text matches them one to one."""
        entry, marks = self.entry, self._marks
        typed = "".join(entry.text.split()) if entry and entry.corrections and marks else ""
        if entry is None or len(typed) != len(entry.marks):
            return []
        pairs = ((marks[mark], text) for mark, text in zip(entry.marks, typed, strict=True))
        return [(mark, int(text)) for mark, text in pairs if text in "0123456789" and mark.text != text]

    def add_pages(self, more: Stack) -> None:
        assert self.stack is not None
        self.stack.add(more.pages)
        self._history.push(self.stack)
        self.pages_changed.emit(more.pages)
        self.turn_to(more.page)

    def turn_to(self, page: StackPage, spot: Box | None = None) -> None:
        assert self.stack is not None
        self.stack.page, self._spot, self._mark_spot = page, spot, None
        self.pages.follow(self.stack)
        self._refresh()

    def leaf(self, step: int) -> None:
        assert self.stack is not None
        if 0 <= (number := self.stack.pages.index(self.page) + step) < len(self.stack.pages):
            self.turn_to(self.stack.pages[number])

    def choose(self, place: Place, mark_spot: Box | None = None) -> None:
        self._spot, self._mark_spot = self.page.entries[place].box, mark_spot
        self._refresh()

    def choose_mark(self, mark: int) -> None:
        if place := next((place for place, each in self.page.entries.items() if mark in each.marks), None):
            self.choose(place, self._marks[mark].box)

    def choose_at(self, point: QPointF) -> None:
        entries, at = self.page.entries, complex(point.x(), point.y())
        # Under a tilt, the boxes of cells overlap.
        under = [place for place, each in entries.items() if holds(each.box, (at.real, at.imag))]
        if under:
            self.choose(min(under, key=lambda place: abs(complex(*middle(entries[place].box)) - at)))

    def step_mark(self, step: int) -> None:
        """Within the chosen entry."""
        if (entry := self.entry) and self._reader.chosen in entry.marks:
            self.choose_mark(entry.marks[(entry.marks.index(self._reader.chosen) + step) % len(entry.marks)])

    def next_doubt(self, step: int = 1, words: bool | None = None) -> None:
        """Numbers come first. The words read as "?" get their turn once none is left."""
        assert self.stack is not None
        words = not self.stack.left(words=False) if words is None else words
        if found := self.stack.next_doubt(self.place, words, step):
            page, place = found
            self.turn_to(page, page.entries[place].box)
        else:
            self._session.tell(_nothing_more(self.stack, words))

    def correct(self, page: StackPage, entry: Entry, text: str) -> None:
        """Give an entry a text. With its own, that accepts it."""
        # The page may have been read anew while the user typed.
        entry = next((each for each in page.entries.values() if each.box == entry.box), entry)
        if text != entry.text or entry.doubtful:
            self._revise({page: page.corrected(text, entry)}, entry.box)

    def empty(self, places: list[Place]) -> None:
        entries = [each for each in map(self.page.entries.__getitem__, places) if each.text or each.doubtful]
        self._revise({self.page: self.page.corrected("", *entries)}, self.entry.box if self.entry else None)

    def same_words(self) -> dict[StackPage, Entry]:
        """Those that the chosen word's text could be given to."""
        assert self.stack is not None
        return (
            dict(self.stack.same_words(self.place)) if self.place and self.entry and self.entry.word else {}
        )

    def repeat_word(self) -> None:
        if (entry := self.entry) and (others := self.same_words()):
            self._revise({page: page.corrected(entry.text, each) for page, each in others.items()}, entry.box)
            self._session.tell(f"Filled in on {counted(len(others), 'other page')}.")

    def teach_correction(self) -> None:
        if lessons := self.lessons:
            self._teacher.correct_all([(mark.ink, digit) for mark, digit in lessons])

    def turn(self, degrees: int, everywhere: bool = False) -> None:
        self._revise({page: page.turned_by(degrees) for page in self._pages(everywhere)}, self._spot)

    def cut_to(self, box: Box | None, everywhere: bool = False) -> None:
        """Read only this region; with None, the whole page again."""
        region, pages = box and self.page.shares(box), self._pages(everywhere)
        self._revise({page: page.cut_to(region) for page in pages}, None)
        if aside := sum(len(page.outside) for page in pages):
            self._session.tell(
                f"Outside the region, and kept for the whole page: {counted(aside, 'correction')}."
            )

    def add_number(self, box: Box) -> None:
        framing = self.page.markup.framing
        self._revise({self.page: self.page.framed(framing._replace(added=(*framing.added, box)))}, box)

    def find_tables(self, wanted: bool) -> None:
        framing = self.page.markup.framing._replace(tables=wanted)
        self._revise({self.page: self.page.framed(framing)}, self._spot)

    @property
    def _marks(self) -> tuple[Mark, ...]:
        evidence = self.pages.evidence.get(self.page)
        return evidence.reading.marks if evidence else ()

    def _pages(self, everywhere: bool) -> list[StackPage]:
        assert self.stack is not None
        return self.stack.pages if everywhere else [self.page]

    def _revise(self, markups: dict[StackPage, Markup], spot: Box | None) -> None:
        assert self.stack is not None
        if changes := {page: markup for page, markup in markups.items() if markup != page.markup}:
            self._history.revise(Revision(self.stack, changes, spot))

    def _follow_revision(self, revision: Revision) -> None:
        self.pages_changed.emit(revision.pages)
        if self.shown:
            self.turn_to(revision.page, revision.spot)

    def _follow_scene(self) -> None:
        if not isinstance(stack := self._history.current, Stack):
            self.pages.follow(None)
            self.changed.emit()
            return
        spot = self._spot if stack is self.stack else None
        self.stack, self.place = stack, None
        self.pages_changed.emit(stack.pages)
        self.turn_to(stack.page, spot)

    def _follow_page(self, page: StackPage) -> None:
        self.pages_changed.emit([page])
        if page is self.page:
            self._refresh()

    def _refresh(self) -> None:
        self.place = self._find_place()
        entry, marks, evidence = self.entry, self._marks, self.pages.evidence.get(self.page)
        own = entry.marks if entry and marks else ()
        spot = self._mark_spot

        def interest(mark: int) -> tuple[float, bool, float]:
            """The one that was chosen; or else, of those with neighbours to show, the most doubtful."""
            each = marks[mark]
            doubt = (1 - each.verdict.confidence) * each.verdict.doubtful
            return likeness(each.box, spot) if spot else 0, each.voted, doubt

        reading, recognizer = evidence or (None, None)
        self._reader.present(reading, recognizer, max(own, key=interest, default=None))
        self.changed.emit()

    def _find_place(self) -> Place | None:
        entries, spot = self.page.entries, self._spot
        if spot is not None:

            def nearness(place: Place) -> float:
                return covered(spot, entries[place].box) + covered(entries[place].box, spot)

            if (nearest := max(entries, key=nearness, default=None)) and nearness(nearest):
                return nearest
        numbers = (place for place, each in entries.items() if each.marks and not each.word)
        return next(iter(self.page.doubts[False] or numbers), None) or next(iter(entries), None)


def _nothing_more(stack: Stack, words: bool) -> str:
    if stack.waiting:
        return f"Nothing more to check yet: {counted(stack.waiting, 'page')} still to be read."
    if others := stack.left(not words):
        done, rest = ("word", "number") if words else ("number", "word")
        return f"No doubtful {done} is left. Next goes on to {counted(others, rest)}."
    return "Nothing doubtful is left."
