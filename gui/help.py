"""What the Help menu says."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QTextBrowser, QVBoxLayout, QWidget

from gui.session import Session
from gui.theme import colours
from model import __version__
from model.presets import Preset

PAGE = QSize(780, 660)
# A page takes at most this share of the screen, which leaves room for its frame.
SCREEN_SHARE = 0.85

ABOUT = f"""
<h3>Eigendigit {__version__}</h3>
<p>Reads handwritten digits with PCA and KNN, and shows its reasoning.</p>
<p>The code is under the MIT licence. MNIST is by Yann LeCun, Corinna Cortes and Christopher Burges, under
CC BY-SA 3.0. Qt and PySide are under the LGPL, version 3.</p>
"""

GLOSSARY = {
    "Accuracy, error": "The share of digits read right, and the share read wrong.",
    "Component": "A direction in which the training digits vary. The first holds the most variance.",
    "Confusion matrix": "Counts of each true label (rows) against each answer (columns).",
    "Cross-validation": "The training data is dealt into folds, and each is read by a model of the rest.",
    "Decision region": "All the places where the vote gives one answer.",
    "Distance": "How far apart two digits’ scores are, in a straight line.",
    "Eigen-image": "A component as a picture: where it adds ink, and where it takes it away.",
    "Epoch": "One pass of a network through its training data.",
    "Features": "The numbers that describe a digit: pixels, stroke directions, or what a network finds.",
    "Held out": "Training digits that are set aside, to try settings on without using up the test.",
    "KNN, k": "K nearest neighbours: the k training examples nearest to a digit vote on its label.",
    "LDA": "Linear discriminant analysis: the directions that best part the labels.",
    "Limit": "If even the nearest example is further away than this, the mark is no digit.",
    "Made up": "An example that a program drew, to add a shape that MNIST lacks. Also called generated.",
    "MNIST": "A standard set of handwritten digits: 60,000 to train on and 10,000 to test on.",
    "Overfitting": "Doing well on the training digits by following their oddities, and worse on new ones.",
    "PCA": "Principal component analysis: finding the components, so that a few can stand for all.",
    "Precision, recall": "Of the answers “7”, the share that are right; of the true 7s, the share found.",
    "Preset": "A choice of features, examples and vote: classic, directions or learned.",
    "Regression": "Fitting one thing to another. Here: how the pixels change, on average, with each score.",
    "Rival": "The nearest training example of any other digit than the answer.",
    "Score": "How much of one component a digit has.",
    "Softmax": "A network’s last layer, which turns its numbers into a chance for each label.",
    "t-SNE": "A map that keeps near digits near. The sizes of its clusters and gaps mean little.",
    "Test data": "Digits that play no part in training or in choosing settings, and so give a fair score.",
    "Variance": "How much the digits differ from their mean.",
}


def show_glossary(window: QWidget) -> None:
    rows = (f"<tr><td><b>{term}</b>&nbsp;</td><td>{meaning}</td></tr>" for term, meaning in GLOSSARY.items())
    _show_page(window, "Glossary", f'<table cellpadding="2">{"".join(rows)}</table>')


def show_how_it_works(window: QWidget, session: Session) -> None:
    _show_page(window, "How it works", _how_it_works(session.preset_in_use, session.vote_in_use))


def _show_page(window: QWidget, title: str, html: str) -> None:
    """It stays open beside the window, to look things up in, and scrolls where the screen is too small."""
    if earlier := window.findChild(QDialog, title.lower()):
        earlier.setObjectName("")
        earlier.close()
    dialog = QDialog(window)
    dialog.setObjectName(title.lower())
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    text = QTextBrowser()
    text.setFrameShape(QTextBrowser.Shape.NoFrame)
    text.document().setDocumentMargin(12)
    text.setHtml(html)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok)
    buttons.accepted.connect(dialog.accept)
    column = QVBoxLayout(dialog)
    column.addWidget(text)
    column.addWidget(buttons)
    dialog.resize((PAGE * colours().text_size).boundedTo(window.screen().availableSize() * SCREEN_SHARE))
    dialog.show()


def _how_it_works(preset: Preset, vote: str) -> str:
    outvoted = "the examples that are no digits win the vote, or if " * preset.non_digits
    return f"""
<h3>How a digit is read, under the {preset} preset</h3>
<p><b>1. Finding.</b> A small neural network, the finder, locates the marks. With the vote, it tells digits
from signs, words and what is crossed out. It never says which digit a mark is.</p>
<p><b>2. Features.</b> Each digit is scaled and centred in a picture of 28×28 pixels.
{preset.words.features}</p>
<p><b>3. PCA.</b> The features become a short list of scores: how much they hold of each of the patterns
in which digits differ most. The eigen-images on the right show those patterns.</p>
<p><b>4. KNN.</b> The k training examples with the most similar scores, shown on the left, vote.
{vote} Nothing else has a say in which digit it is.
The answer is “?” if {outvoted}even the nearest is unusually far away.</p>
<p><b>5. The rival</b> is the nearest example of any other digit. The nearer it is to the neighbours on the
scale, the narrower the win. Click it, or a neighbour, to see which scores make up its distance.</p>
<p><b>6. Doubt.</b> A number is boxed in dashed orange if a digit of it may be wrong, or a part of it may have
been missed.</p>
<h3>Keys</h3>
<table cellspacing="4">
<tr><td><b>0 to 9</b></td><td>Teach the right answer for the chosen mark</td></tr>
<tr><td><b>Alt+0 to 9</b></td><td>Ask why it is not that digit</td></tr>
<tr><td><b>Ctrl+I</b></td><td>Colour the ink that speaks for the answer, and for the rival</td></tr>
<tr><td><b>Ctrl+U</b></td><td>Build the digit from the eigen-images (or click one)</td></tr>
<tr><td><b>Esc</b></td><td>Go back to your own scores, after dragging one</td></tr>
<tr><td><b>Left, Right</b>&nbsp;&nbsp;</td><td>Choose a mark (or click its label)</td></tr>
<tr><td><b>P, E</b></td><td>Pen, eraser (or erase with the right button)</td></tr>
<tr><td><b>Delete</b></td><td>Clear the canvas</td></tr>
<tr><td><b>F3</b></td><td>Among pages, go to the next doubtful number. Type to correct it</td></tr>
</table>
"""
