"""Finding a word in text, in any case and script, without a regular expression for each word."""

# Thai and Lao, Tibetan, Myanmar, Khmer, kana and Han.
_SCRIPTS_WITHOUT_SPACES = (
    (0x0E00, 0x109F),
    (0x1780, 0x17FF),
    (0x2E80, 0x30FF),
    (0x3400, 0x9FFF),
    (0xF900, 0xFAFF),
    (0x20000, 0x323AF),
)


def _is_word_character(character: str) -> bool:
    return character.isalnum() or character == "_"


def has_word(text: str, word: str) -> bool:
    """Does `word` occur with no letter, digit or underscore on either side?"""
    if not word:
        return False
    text = text.casefold()
    word = word.casefold()
    at = text.find(word)
    while at >= 0:
        end = at + len(word)
        before = text[at - 1] if at else ""
        after = text[end : end + 1]
        if not _is_word_character(before) and not _is_word_character(after):
            return True
        at = text.find(word, at + 1)
    return False


def fold(text: str) -> str:
    """One spelling for comparing: any case, any Unicode form, single spaces."""
    if not text.isascii():
        import unicodedata  # most hooks see only ASCII

        # A Turkish İ folds to an i with a dot above it.
        text = unicodedata.normalize("NFKC", text).casefold().replace("i\u0307", "i").replace("’", "'")
    return " ".join(text.lower().split())


def starts_a_word(text: str, start: str) -> bool:
    """Both are folded. In a script without spaces, anywhere is the start of a word."""
    at = text.find(start)
    while at >= 0:
        before = text[at - 1] if at else " "
        inside = _is_word_character(before) or _is_mark(before)
        if not inside or has_no_spaces(before) or has_no_spaces(start[0]):
            return True
        at = text.find(start, at + 1)
    return False


def _is_mark(character: str) -> bool:
    """An accent or a vowel sign, which belongs to the letter before it."""
    if character.isascii():
        return False
    import unicodedata

    return unicodedata.category(character)[0] == "M"


def has_no_spaces(character: str) -> bool:
    return any(first <= ord(character) <= last for first, last in _SCRIPTS_WITHOUT_SPACES)
