"""What is written: numbers of every form, sums and words."""

from string import ascii_letters, digits

from training.pages.chance import Chance

# About as often as in English.
CONSONANTS, VOWELS = "ttttnnnnsssrrrhhhlllddccmmffppggwybbvkxjqz", "eeeeaaaoooiiiuy"
UNITS = "kg", "cm", "mm", "km", "m", "h", "min", "pts", "th", "st", "nd", "am", "pm", "k"
# Words in which letters look like digits, as they are on forms.
COMMON = (
    *(
        "Total",
        "No",
        "Sl",
        "Rs",
        "Qty",
        "ID",
        "Roll",
        "of",
        "to",
        "or",
        "is",
        "in",
        "on",
        "so",
        "all",
        "Bill",
        "Go",
    ),
    *(
        "Solo",
        "Sold",
        "Goal",
        "Loss",
        "Box",
        "Old",
        "Oil",
        "Size",
        "Zoo",
        "Isle",
        "Tel",
        "los",
        "die",
        "il",
        "Out",
    ),
)
OTHER_LETTERS = "áéíóúñüößçå", "бвгджзилпфцчшыюяЗБДЖ", "αβγδεθλμπρσφωΣΔΩ"


def number(chance: Chance) -> str:
    def whole(fewest: int = 1, most: int = 3) -> str:
        return chance.text(digits + "1", fewest, most)

    def amount() -> str:
        text = chance.choice("111223456789") + whole(0, 3) + "0" * chance.choice([0, 0, 0, 1, 2, 2, 3, 3])
        if len(text) > 3 and chance(0.55):
            text = f"{text[:-3]}{chance.choice('...,')}{text[-3:]}"
        ends = {"": 12, ".": 3, ".-": 2.5, "-": 2, "=": 1.5, ".=": 0.5, ",00": 0.5, ",-": 0.3, "--": 0.3}
        ends |= {"/-": 1.5, ".00": 1}
        return text + chance.weighted(ends)

    def decimal() -> str:
        return whole(1, chance.choice([1, 2, 3])) + chance.choice("...,") + whole(1, chance.choice([2, 2, 3]))

    def grouped() -> str:
        comma, point = chance.choice([(",", "."), (",", "."), (".", ",")])
        groups = [whole(), *(whole(3, 3) for _ in range(chance.choice([1, 1, 2])))]
        return comma.join(groups) + (point + whole(2, 2)) * chance(0.5)

    def date() -> str:
        day, month = (f"{chance.randint(1, most):0{chance.choice([1, 2, 2])}}" for most in (31, 12))
        year = chance.choice(["20", "20", "19", ""]) + whole(2, 2)
        return chance.choice("////-.").join([day, month, year][: chance.choice([2, 3, 3, 3])])

    def term() -> str:
        return decimal() if chance(0.1) else whole(1, chance.choice([1, 2, 3]))

    def expression(depth: int = 2) -> str:
        sides = (f"({expression(depth - 1)})" if depth and chance(0.25) else term() for _ in range(2))
        return chance.choice("++--×××÷÷//").join(sides)

    forms = {
        lambda: whole(1, 1): 12,
        lambda: whole(2, 3): 14,
        lambda: whole(4, 9): 12,
        lambda: chance.text("1110" + whole(), 2, 6): 7,
        lambda: whole(0, 1) + "11" + chance.text("1110" + whole(), 0, 2): 4,
        amount: 16,
        decimal: 12,
        grouped: 2,
        lambda: "." + whole(1, 2): 3,
        lambda: chance.choice("--+") + chance.choice([term, decimal])(): 4,
        date: 9,
        lambda: f"{whole(1, 2)}:{whole(chance.choice([1, 2, 2]), 2)}": 4,
        lambda: whole(0, 2) + "½": 7,
        lambda: whole(0, 1) + chance.choice("¼¾"): 0.7,
        lambda: term() + "±" + term(): 2,
        lambda: chance.choice(["", "", term()]) + chance.choice("<>") + term(): 3,
        lambda: term() + "%": 3.5,
        lambda: chance.choice("$$€£") + chance.choice([term, decimal, amount])(): 6,
        lambda: term() + chance.choice("€€$"): 1.5,
        lambda: f"({term()})": 2.5,
        lambda: expression() + (f"={'-' * chance(0.15)}{term()}" if chance(0.6) else ""): 18,
        lambda: term() + chance.choice(UNITS): 0.7,
    }
    return chance.weighted(forms)()


def word(chance: Chance) -> str:
    if chance(0.12):
        # Alone, the others can't be told from digits and signs.
        return chance.choice([letter for letter in ascii_letters if letter not in "OoIlSsZzgqxXij"])
    if chance(0.14):
        return chance.text("AABBCDEFGGHKLMNPRSTUW", 2, chance.choice([2, 2, 3]))
    if chance(0.16):
        common = chance.choice(COMMON)
        return chance.choice([common, common.upper()])
    if chance(0.06):
        return chance.text(chance.choice(OTHER_LETTERS) + "aeop", 2, 7)
    start = chance.randrange(2)
    text = "".join(
        chance.choice((CONSONANTS, VOWELS)[(start + place) % 2 if chance(0.85) else 0])
        for place in range(chance.randint(2, 8))
    )
    return chance.choice([text, text, text.title(), text.title(), text.upper()])


def entry(chance: Chance, most: int) -> str:
    """What a table's cell of about so many digits holds."""
    whole = chance.text("011123456789", max(most - 1, 1), most)
    place = chance.randrange(len(whole))
    forms = {
        whole: 75,
        chance.choice("--+") + whole: 5,
        whole[:place] + chance.choice("...,") + whole[place:]: 16 * (most > 1),
        whole[:-1] + "½": 6,
        "-": 3,
    }
    return chance.weighted(forms)


def chinese(chance: Chance) -> str:
    """From a fixed few hundred characters, so that each is traced once."""
    common = "一二三四五六七八九十分号年月日上下人大小口"
    return "".join(
        chance.choice(common) if chance(0.2) else chr(0x4E01 + 41 * chance.randrange(500))
        for _ in range(chance.randint(1, 6))
    )
