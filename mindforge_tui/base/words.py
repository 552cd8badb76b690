"""Finding a word in text, in any case and script, without a regular expression for each word."""


def _is_word_character(character: str) -> bool:
    return character.isalnum() or character == "_"


def has_word(text: str, word: str) -> bool:
    """Does `word` occur with no letter, digit or underscore on either side?"""
    text, word = text.casefold(), word.casefold()
    at = text.find(word) if word else -1
    while at >= 0:
        before, after = text[at - 1 : at] if at else "", text[at + len(word) : at + len(word) + 1]
        if not _is_word_character(before) and not _is_word_character(after):
            return True
        at = text.find(word, at + 1)
    return False
