"""The light and the dark look."""

from dataclasses import dataclass
from string import Template

from PySide6.QtCore import QDir, Qt
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication

from model.files import RESOURCES

THEMES = ("system", "light", "dark")


@dataclass(frozen=True)
class Colours:
    window: str
    card: str
    tile: str
    """Behind a glyph, or an empty bar."""
    line: str
    text: str
    muted: str
    accent: str
    on_accent: str
    warning: str
    diverging: tuple[str, ...]
    """Evenly spaced from negative (blue) to positive (orange), which colour-blind people tell apart."""
    labels: tuple[str, ...]
    """One for each digit."""


LIGHT = Colours(
    window="#f1f2f6",
    card="#ffffff",
    tile="#f3f4f8",
    line="#dcdfe8",
    text="#1a1d29",
    muted="#636a7e",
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
    ),
)
DARK = Colours(
    window="#111319",
    card="#1b1e27",
    tile="#252935",
    line="#323747",
    text="#eceef5",
    muted="#9aa1b5",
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
    ),
)


def colours() -> Colours:
    """Those of the theme in use. Ask when painting: a change of theme repaints every widget."""
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


def apply_theme(name: str) -> None:
    """Give the whole application one of `THEMES`."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark if name == "system" else name == "dark"
    look = DARK if dark else LIGHT
    style = Template((RESOURCES / "style.qss").read_text("utf-8")).substitute(vars(look))
    if app.styleSheet() == style:
        return
    QDir.setSearchPaths("resources", [str(RESOURCES)])
    role = QPalette.ColorRole
    palette = QPalette(QColor(look.card), QColor(look.window))
    for colour, roles in (
        (look.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (look.card, (role.Base, role.ToolTipBase)),
        (look.tile, (role.AlternateBase,)),
        (look.muted, (role.PlaceholderText,)),
        (look.accent, (role.Highlight, role.Accent, role.Link)),
        (look.on_accent, (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in role.WindowText, role.Text, role.ButtonText:
        palette.setColor(QPalette.ColorGroup.Disabled, each, faded(look.muted, 0.6))
    # Replacing one style sheet by another takes four times as long as removing it first.
    app.setStyleSheet("")
    app.setPalette(palette)
    app.setStyleSheet(style)


def faded(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def font(pixels: int, *, bold: bool = False) -> QFont:
    result = QApplication.font()
    result.setPixelSize(pixels)
    result.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return result
