"""IDs and names, made the same however they were typed or pasted."""

import re
import unicodedata

JOINERS = "\u200c\u200d"
# Scripts such as Persian and Hindi spell with the joiners. Next to no letter of theirs, one is only invisible.
STRAY_JOINERS = re.compile(f"(?<![\u0600-\u1cff{JOINERS}])[{JOINERS}]+")
# Drawn as nothing, although Unicode does not file them under format characters.
BLANK_MARKS = re.compile("[\u034f\u115f\u1160\u2800\u3164\ufe00-\ufe0f\uffa0]")
STROKED_LETTERS = str.maketrans("øłđħı", "oldhi")  # which Unicode does not split into a letter and an accent


def clean_name(text: str) -> str:
    """Trim, drop invisible marks, and give accents and spaces one form. Letter case is kept."""
    if text.isascii():
        return text.strip()
    visible = STRAY_JOINERS.sub("", BLANK_MARKS.sub("", "".join(map(_plain, text))))
    return unicodedata.normalize("NFC", visible.strip())


def search_key(text: str) -> str:
    """What a search compares: `text` without letter case or accents."""
    parts = unicodedata.normalize("NFKD", clean_name(text)).casefold().translate(STROKED_LETTERS)
    return "".join(each for each in parts if not unicodedata.combining(each))


def _plain(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Zs":
        return " "
    return "" if category == "Cf" and character not in JOINERS else character
