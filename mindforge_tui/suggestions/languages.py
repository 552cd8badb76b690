"""The few words by which an order, or a mere remark, is known in a language other than English."""

import re

from mindforge_tui.text.stems import STOP_WORDS, words_in

# Always, never, before, do not.
_RULE_WORDS = (
    r"\b(?:sempre|nunca|antes de|siempre|immer(?! noch)|niemals|bevor|keinen?|toujours(?! pas)|jamais|avant de"
    r"|prima di|всегда|никогда)\b|必ず|しないで|禁止|不要|务必|始终|항상|절대|하지 ?마"
)
_ASKS_FOR_AN_ANSWER = (
    r"\b(?:antworte|respond[ae]|responde[rm]\w*|r[eé]ponds|rispondi|отвечай|ответь)\b|答えて|回答して"
    r"|回答[我。]?$|답해|답변해"
)
_THANKS = r"\b(?:danke?|gracias|obrigad[oa]|valeu|merci|grazie|спасибо)\b|ありがと|谢谢|감사합니다|고마워"
_DOES_NOT_WORK = (
    r"\b(?:funktioniert|klappt|funciona\w*|fonctionne|marche|funziona|работает|noch nicht|toujours pas)\b"
    r"|動かない|動きません|できない|できません|不行|报错|안 ?[돼됩되]"
)
_GO_ON = r"\b(?:mach weiter|contin[uú]a|sigue|vas-y|продолжай)\b|続けて|進めて|继续|계속"
_CONDITION = (
    r"\b(?:wenn|falls|nachdem|si|se|cuando|quando|quand|después|depois|après|если|когда|перед)\b|如果|[前后时]$"
)
_PLAINLY_ENGLISH = frozenset(("the", "and", "this", "that", "you", "to", "of", "it"))
# No English sentence has these.
_FOREIGN = "und nicht bitte auf das ein eine ist pas les des dans une avec que los las por una não nao uma para della"
_FUNCTION_WORDS = frozenset(_FOREIGN.split())


def is_a_remark(text: str) -> bool:
    """Thanks, "it does not work" or "go on". Like the others here, it takes lower case."""
    return re.search(f"{_THANKS}|{_DOES_NOT_WORK}|{_GO_ON}", text) is not None and not states_a_rule(text)


def states_a_rule(text: str) -> bool:
    return re.search(f"{_RULE_WORDS}|{_ASKS_FOR_AN_ANSWER}", text) is not None


def task_and_rider(sentence: str) -> list[str]:
    """What follows the last comma or dash stands alone, unless a condition comes before it."""
    parts = re.fullmatch(r"(.+)(?:, | - |，)(.+)", sentence)
    if not parts or re.search(_CONDITION, parts[1].lower()) or states_a_rule(parts[1].lower()):
        return [sentence]
    return [part.strip() for part in parts.groups() if part.strip()]


def is_not_english(text: str) -> bool:
    if not text.isascii():
        letters = [character for character in text if character.isalpha()]
        if sum(not letter.isascii() for letter in letters) * 2 > len(letters):
            return True
    if not _PLAINLY_ENGLISH.isdisjoint(text.split()):
        return False
    words = words_in(text)
    has_enough_words = len(words) >= 4 or not _FUNCTION_WORDS.isdisjoint(words)
    return has_enough_words and STOP_WORDS.isdisjoint(word for word in words if len(word) > 2) and text[0].isalpha()
