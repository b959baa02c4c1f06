"""What the finder can take a mark for. Which digit it is, it leaves to the vote."""

DIGIT, LETTER, CROSSED_OUT = "digit", "letter", "crossed out"
FILLER = "filler"
"""A tick, or a cross or dot in an unused box. It reads as nothing."""
SIGNS = tuple("+-×÷/=:()%$€£.,½±<>")
KINDS = DIGIT, LETTER, CROSSED_OUT, FILLER, *SIGNS
POINTS = ".", ","
WORD = "word"
"""Letters that stand together."""
