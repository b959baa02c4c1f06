"""The light and the dark look."""

from dataclasses import dataclass, replace
from functools import cache
from string import Template

from PySide6.QtCore import QDir, Qt, QTimer
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from model.storage.files import RESOURCES

THEMES = ("system", "light", "dark")
# Hidden widgets take a new theme this many milliseconds later, so as not to hold up those on screen.
HIDDEN_DELAY = 60
# Any larger, and the pages no longer fit a projector of 1280×720.
LARGE_TEXT = 1.3


@dataclass(frozen=True, eq=False)
class Colours:
    window: str
    card: str
    tile: str
    """Behind a glyph, or an empty bar."""
    line: str
    text: str
    muted: str
    faint: str
    """For what must be seen, and not stand out."""
    accent: str
    on_accent: str
    warning: str
    diverging: tuple[str, ...]
    """Evenly spaced from negative (blue) to positive (orange), which colour-blind people tell apart."""
    labels: tuple[str, ...]
    """One for each digit, and last one for the examples that are no digits."""
    text_size: float = 1
    """It is here because whatever is kept for one look must be painted again for another size."""


LIGHT = Colours(
    window="#f1f2f6",
    card="#ffffff",
    tile="#f3f4f8",
    line="#dcdfe8",
    text="#1a1d29",
    muted="#636a7e",
    faint="#b8bdcc",
    accent="#4a55dd",
    on_accent="#ffffff",
    warning="#b45309",
    diverging=("#134a9c", "#6fa8dc", "#f3f4f8", "#f5a65b", "#b3400a"),
    labels=(
        "#3f78c8",
        "#f08a24",
        "#2e9e5b",
        "#d9434a",
        "#8f62c9",
        "#8c5a44",
        "#e377c2",
        "#6b7280",
        "#b0ae1e",
        "#17b3c6",
        "#1a1d29",
    ),
)
DARK = Colours(
    window="#111319",
    card="#1b1e27",
    tile="#252935",
    line="#323747",
    text="#eceef5",
    muted="#9aa1b5",
    faint="#5b6278",
    accent="#8f9bff",
    on_accent="#111319",
    warning="#f5b04c",
    diverging=("#a5d4ff", "#3478c6", "#252935", "#c8641e", "#ffd199"),
    labels=(
        "#5b9bf0",
        "#ffa143",
        "#45c47c",
        "#f2636a",
        "#b08cf0",
        "#c08d72",
        "#f59ad8",
        "#a8afbd",
        "#d6d445",
        "#3fd4e6",
        "#ffffff",
    ),
)

# For each colour, the palette's role by which the style sheet finds it, and all the roles that it fills.
_Role = QPalette.ColorRole
_ROLES = {
    "window": ("window", [_Role.Window]),
    "card": ("base", [_Role.Base, _Role.ToolTipBase]),
    "tile": ("alternate-base", [_Role.AlternateBase]),
    "line": ("midlight", [_Role.Midlight]),
    "text": ("text", [_Role.Text, _Role.WindowText, _Role.ButtonText, _Role.ToolTipText]),
    "muted": ("placeholder-text", [_Role.PlaceholderText]),
    "accent": ("highlight", [_Role.Highlight, _Role.Accent, _Role.Link]),
    "on_accent": ("highlighted-text", [_Role.HighlightedText]),
    "warning": ("link-visited", [_Role.LinkVisited]),
}

_in_use = LIGHT


def colours() -> Colours:
    """Those of the theme in use. Ask when painting: a change of theme repaints every widget."""
    return _in_use


def apply_theme(name: str) -> None:
    """Give the whole application one of `THEMES`."""
    global _in_use
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark if name == "system" else name == "dark"
    look = DARK if dark else LIGHT
    look = _sized(look, _in_use.text_size)
    if look is _in_use and app.styleSheet():
        return
    _in_use = look
    app.setPalette(_palette(look))
    _restyle(app)


def use_large_text(large: bool) -> None:
    global _in_use
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    size, text = LARGE_TEXT if large else 1, QApplication.font()
    if size == _in_use.text_size:
        return
    text.setPointSizeF(text.pointSizeF() * size / _in_use.text_size)
    _in_use = _sized(DARK if _in_use.card == DARK.card else LIGHT, size)
    app.setFont(text)
    if app.styleSheet():
        _restyle(app)


@cache
def _sized(look: Colours, text_size: float) -> Colours:
    return look if text_size == 1 else replace(look, text_size=text_size)


def _restyle(app: QApplication) -> None:
    if app.styleSheet():
        shown = {widget for widget in app.allWidgets() if widget.isVisible()}
        _repolish(shown)
        QTimer.singleShot(HIDDEN_DELAY, lambda: _repolish(set(app.allWidgets()) - shown))
    else:
        QDir.setSearchPaths("resources", [str(RESOURCES)])
        names = {colour: f"palette({name})" for colour, (name, _) in _ROLES.items()}
        app.setStyleSheet(Template((RESOURCES / "style.qss").read_text("utf-8")).substitute(names))


def _repolish(widgets: set[QWidget]) -> None:
    """Have the style sheet look its colours up again, which is far quicker than setting a new one."""
    # A widget takes its font from its parent, so that goes first.
    for widget in sorted(widgets, key=_depth):
        if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
            widget.style().unpolish(widget)
            widget.style().polish(widget)
            QWidget.update(widget)


def _depth(widget: QWidget) -> int:
    parent = widget.parentWidget()
    return 0 if parent is None else 1 + _depth(parent)


def _palette(look: Colours) -> QPalette:
    palette = QPalette(QColor(look.card), QColor(look.window))
    for colour, (_, roles) in _ROLES.items():
        for role in roles:
            palette.setColor(role, QColor(getattr(look, colour)))
    for role in _Role.WindowText, _Role.Text, _Role.ButtonText:
        palette.setColor(QPalette.ColorGroup.Disabled, role, faded(look.muted, 0.6))
    return palette


def faded(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def font(pixels: int, *, bold: bool = False) -> QFont:
    """So many pixels high at the usual size of text. Headlines, which are large already, stay as they are."""
    return _font(max(pixels, min(round(pixels * _in_use.text_size), 24)), bold)


@cache
def _font(pixels: int, bold: bool) -> QFont:
    result = QApplication.font()
    result.setPixelSize(pixels)
    result.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return result
