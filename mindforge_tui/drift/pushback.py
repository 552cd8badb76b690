"""Does a prompt push back on the assistant's work, or restate a way of working?"""

from mindforge_tui.rules.prompts import own_words

_OPENINGS = ("no,", "no.", "nope", "wrong", "revert", "undo", "still ", "why did you")
_PHRASES = ("still fail", "still not", "doesn't work", "didn't work", "not what i", "you forgot", "i told you")


def pushes_back(text: str, *, is_first: bool = False) -> bool:
    """Give it the prompt as the client sent it, so that what is marked as pasted does not count."""
    if is_first:
        return False
    words = own_words(text)
    return words.startswith(_OPENINGS) or any(phrase in words for phrase in _PHRASES)
