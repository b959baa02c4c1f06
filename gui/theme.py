"""The light and the dark look."""

from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication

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
    """Evenly spaced from negative (blue) to positive (orange), which every kind of colour vision tells apart."""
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
    labels=tuple("#3f78c8 #f08a24 #2e9e5b #d9434a #8f62c9 #8c5a44 #e377c2 #6b7280 #b0ae1e #17b3c6".split()),  # noqa: SIM905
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
    labels=tuple("#5b9bf0 #ffa143 #45c47c #f2636a #b08cf0 #c08d72 #f59ad8 #a8afbd #d6d445 #3fd4e6".split()),  # noqa: SIM905
)

# A widget picks its look with `setProperty("role", ...)`: card, title, muted, warning, primary or flat.
_STYLE = """
QMenuBar {{ background: {window}; padding: 2px 6px; }}
QMenuBar::item {{ padding: 4px 9px; border-radius: 5px; }}
QMenuBar::item:selected {{ background: {line}; }}
QMenu {{ background: {card}; border: 1px solid {line}; padding: 5px; }}
QMenu::item {{ padding: 5px 22px 5px 12px; border-radius: 5px; }}
QMenu::item:selected {{ background: {accent}; color: {on_accent}; }}
QMenu::item:disabled {{ color: {muted}; }}
QMenu::separator {{ height: 1px; background: {line}; margin: 5px 8px; }}
QToolTip {{ background: {card}; color: {text}; border: 1px solid {line}; padding: 6px; }}
QTabWidget::pane {{ border: 0; }}
QTabWidget::tab-bar {{ left: 12px; }}
QTabBar::tab {{ color: {muted}; padding: 6px 14px; border-bottom: 2px solid transparent; font-weight: 500; }}
QTabBar::tab:hover {{ color: {text}; }}
QTabBar::tab:selected {{ color: {text}; border-color: {accent}; }}
QTabBar::tab:focus {{ color: {accent}; }}
*[role="card"] {{ background: {card}; border: 1px solid {line}; border-radius: 10px; }}
QLabel[role="title"] {{ font-weight: 600; }}
QLabel[role="muted"] {{ color: {muted}; }}
QLabel[role="warning"] {{ color: {warning}; }}
QPushButton, QToolButton {{ background: {card}; border: 1px solid {line}; border-radius: 6px; padding: 5px 12px; }}
QToolButton {{ padding: 4px 6px; }}
*[role="flat"] {{ background: transparent; border-color: transparent; }}
QPushButton:hover, QToolButton:hover {{ background: {tile}; }}
QPushButton:pressed, QToolButton:pressed, QPushButton:checked, QToolButton:checked {{ background: {line}; }}
QPushButton:focus, QToolButton:focus {{ border-color: {accent}; outline: 0; }}
QPushButton[role="primary"] {{ background: {accent}; border-color: {accent}; color: {on_accent}; font-weight: 600; }}
QPushButton[role="primary"]:focus {{ border-color: {text}; }}
QPushButton:disabled {{ background: {tile}; border-color: {line}; color: {muted}; }}
QProgressBar {{ background: {line}; border: 0; border-radius: 3px; max-height: 6px; }}
QProgressBar::chunk {{ background: {accent}; border-radius: 3px; }}
QSlider:horizontal {{ min-height: 18px; }}
QSlider::groove:horizontal {{ height: 4px; background: {line}; border-radius: 2px; }}
QSlider::sub-page:horizontal {{ background: {accent}; border-radius: 2px; }}
QSlider::handle:horizontal {{ background: {card}; border: 2px solid {accent}; width: 10px; margin: -5px 0;
    border-radius: 7px; }}
QSlider::handle:horizontal:focus {{ background: {accent}; }}
QScrollArea {{ background: transparent; border: 0; }}
QScrollBar {{ background: transparent; }}
QScrollBar:vertical {{ width: 10px; }}
QScrollBar:horizontal {{ height: 10px; }}
QScrollBar::handle {{ background: {line}; border-radius: 3px; margin: 2px; min-height: 24px; min-width: 6px; }}
QScrollBar::handle:hover {{ background: {muted}; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: transparent; }}
QHeaderView::section {{ background: {card}; color: {muted}; border: 0; border-bottom: 1px solid {line}; padding: 4px 8px; }}
"""


def colours() -> Colours:
    """Those of the theme in use. Ask when painting: a change of theme repaints every widget."""
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


def apply_theme(name: str) -> None:
    """Give the whole application one of `THEMES`."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark if name == "system" else name == "dark"
    look = DARK if dark else LIGHT
    style = _STYLE.format(**vars(look))
    if app.styleSheet() == style:
        return
    if not app.styleSheet():
        app.setStyle("Fusion")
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
