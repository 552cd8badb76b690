"""What secrets look like, and taking them out of text before it is stored."""

import re

from mindforge_tui.text.text import clean, one_line

# Kind, signs, pattern. The signs are plain strings that the costly pattern cannot match without.
TOKENS: tuple[tuple[str, tuple[str, ...], str], ...] = (
    ("ANTHROPIC", ("sk-ant-",), r"sk-ant-[\w-]{16,}"),
    ("API-KEY", ("sk-", "gsk_", "nvapi-"), r"\b(?:sk-|gsk[_-]|nvapi-)(?=[\w-]{0,200}\d)[\w-]{20,}"),
    ("STRIPE", ("k_live_", "k_test_", "whsec_"), r"\b(?:[sr]k_(?:live|test)_|whsec_)[a-z0-9]{16,}"),
    ("AWS", ("akia", "asia"), r"\b(?-i:A[KS]IA[A-Z0-9]{16})\b"),
    ("GITHUB", ("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"), r"(?:gh[pousr]_|github_pat_)\w{16,}"),
    ("SLACK", ("xox",), r"xox[a-z](?:[.]xox[a-z])?-[\w-]{10,}"),
    ("GOOGLE", ("aiza",), r"\b(?-i:AIza)[\w-]{30,}"),
    ("TOKEN", ("hf_", "npm_", "sbp_", "glpat-"), r"\b(?:(?:hf|npm|sbp)_[a-z0-9]{30,}|glpat-[\w-]{20,})"),
    (
        "TOKEN",
        ("sb_secret_", "napi_", "npg_", "fm2_", "fo1_"),
        r"\b(?:(?:sb_secret_|napi_|fm2_|fo1_)(?=[\w+/-]{0,200}\d)[\w+/=-]{20,}|npg_(?=[a-z]{0,40}\d)[a-z0-9]{12,})",
    ),
    (
        "TOKEN",
        ("pypi-age", "xai-", "xapp-", "dop_v1_", "gocspx-"),
        r"\b(?:pypi-AgE[\w-]{40,}|xai-[a-z0-9]{40,}|xapp-\d-[\w-]{20,}|dop_v1_[a-f0-9]{40,}|GOCSPX-[\w-]{24,})",
    ),
    ("SENDGRID", ("sg.",), r"\b(?-i:SG)\.[\w-]{22}\.[\w-]{40,}"),
    ("SLACK", ("hooks.slack.com",), r"hooks\.slack\.com/services/T\w+/B\w+/\w{20,}"),
    ("RESEND", (" re_", "=re_", '"re_', "'re_"), r"\bre_(?=\w{0,40}\d)[a-z0-9]{8}_[a-z0-9]{20,}"),
    ("TELEGRAM", (":aa",), r"(?<!\d)\d{8,10}:(?-i:AA)[\w-]{30,}"),
    ("JWT", ("eyj",), r"(?<![\w-])(?-i:eyJ)[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}"),
)
_NAME_SIGNS = ("pass", "pwd", "secret", "token", "_key", "-key", "apikey", "accesskey", "privatekey", "masterkey")
_NAME = r"(?:passw(?:or)?d|pass|pwd|secret|token|(?:api|access|secret|private|master)[_-]?key(?:_base)?)"
# Where a server is, as after `proxy_pass`. One with a long random part may well be a secret.
_NO_ADDRESS = r"(?!(?:\w{1,10}://|unix:|[\w.-]{1,100}:\d{2,5};)(?!\S{0,200}[a-z0-9]{16}))"
_RANDOM = r"(?=[a-z0-9+/_-]{0,200}\d)(?=[\w+/-]{0,200}[a-z0-9]{12})\w[\w+/-]{19,}+=*"
# All that is in its quotes, if one has just opened.
_ARGUMENT = r"""(?:(?<=')[^']+|(?<=")[^"]+|[^\s"']+)"""
_COOKIE = r"""[\w.-]{1,100}=(?:"[^\s;"]+"|[^\s;"']*)"""
# The first group is context that stays.
_IN_CONTEXT: tuple[tuple[str, tuple[str, ...], str], ...] = (
    (
        "PRIVATE-KEY",
        ("private key",),
        r"()-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?s:.*?)(?:-----END [A-Z ]*-----|\Z)",
    ),
    (
        "COOKIE",
        ("cookie", "curl "),
        r"""(\bcookie\\?["']?: *\\?["']?|--cookie[ =]["']?|\bcurl\b[^\n|;&]{0,200} (?-i:-b) *["']?)"""
        rf"""(?=[\w.-]{{1,100}}=[^\s$<{{]){_COOKIE}(?:; ?{_COOKIE})*""",
    ),
    ("PASSWORD", ("redis-cli",), r"""(\bredis-cli\b[^\n|;&]{0,200} -a +["']?)(?![$\[<])""" + _ARGUMENT),
    (
        "SECRET",
        ("secret set",),
        r"""(\bgh +secret +set\b[^\n|;&]{0,200} (?:--body[ =]|-b) *["']?)(?![$\[<])""" + _ARGUMENT,
    ),
    ("TOKEN", ("bearer ",), r"(\bbearer +)(?=[\w.~+/-]{0,200}\d)[\w.~+/-]{16,}=*"),
    ("PASSWORD", ("://",), r"(://[^\s/:@]{0,100}:)[^\s/]{1,200}(?=@)"),
    ("TOKEN", ("://",), rf"(https?://){_RANDOM}(?=@)"),
    # `key` alone names much that is no secret, so here the value has to look like one.
    ("SECRET", ("key=",), rf"""((?:(?-i:_KEY)|accountkey|[?&]key)=["']?){_RANDOM}"""),
    ("TOKEN", ("authorization:",), rf"(authorization: *){_RANDOM}"),
    # In quotes a value may have spaces; in single ones, a `$` too.
    ("SECRET", ("='",), rf"""({_NAME}=')(?!\[RED)[^'\n]{{8,200}}(?=')"""),
    ("SECRET", ('="',), rf"""({_NAME}=")(?![$\[<{{])[^"\n]{{8,200}}(?=")"""),
    (
        "SECRET",
        _NAME_SIGNS,
        rf"""({_NAME}\\*["']?\s*(?::(?!:)|=)\s*\\*["']?)"""
        r"""(?![$\[<{]|os\.|process\.|(?-i:[A-Z]+(?:_[A-Z]+)+)(?![^\s"',;)]))"""
        rf"""{_NO_ADDRESS}[^\s"'\\]{{8,}}""",
    ),
    # After a space: a flag's value, a setting's, or a word with a digit in it that is no commit hash.
    (
        "SECRET",
        _NAME_SIGNS,
        rf"""((?:(?<!\w)--?(?:[a-z]+-){{0,2}}{_NAME}|_(?:auth)?{_NAME}(?= +\S{{0,99}}\d)"""
        rf"""|^password|{_NAME}(?! +["']?[\da-f]{{7,40}}\b)(?= +\S{{0,99}}\d)) +["']?)(?![$\[<{{(./~-])"""
        rf"""{_NO_ADDRESS}[^\s"']{{8,}}""",
    ),
    ("PASSWORD", ("login ",), r"""(\blogin\b[^\n|;&]{0,200} -p +["']?)(?![$\[])[^\s"']{3,}"""),
    ("PASSWORD", ("basic ",), r"(authorization: *basic +)[\w+/=]{8,}"),
    ("PASSWORD", ("curl ",), r"""( (?:-u|--user) *["']?[^\s:"']{1,100}:)(?![$\[])[^\s"']{3,}"""),
    (
        "PASSWORD",
        ("mysql", "sshpass"),
        r"""(\b(?:mysql\w*\b[^\n|;&]{0,200} -p|sshpass +-p *)["']?)(?![$\[])[^\s"']{3,}""",
    ),
    ("PASSWORD", ("password",), r"(\bpassword (?:is )?)(?=\S{0,100}[\d!@#$%^&*])(?!\[)\S{6,}"),
)
_ALL_SIGNS = ("<private>", *{sign for _, signs, _ in (*TOKENS, *_IN_CONTEXT) for sign in signs})
_LONG_CHARS = 500
_PLACEHOLDER = (
    r"xxxx|\.\.\.|\*\*\*|example|your[-_]|[-_]here|dummy|fake|placeholder|change-?me|redacted|password|secret"
)
_CODE_NAME_OR_PATH = r"[(<{$]|^[A-Z_\d]+$|^[~./]|^[a-z]+([_.-][a-z]+\d?)+$"
# Prose may name a key's first line. A key has its body next, after any headers and however it is quoted.
_KEY_WITH_BODY = (
    r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----"
    r"(?:\W|\\[nr]|(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,100}+){0,100}?[A-Za-z0-9+/]{40}"
)
_LOCAL_HOST = r"@(?:localhost|127\.|\w+[:/\s])"


def redact(text: str, mark: str = "[REDACTED-{kind}]") -> str:
    """Commit hashes and the names of variables survive."""
    lower = text.lower()
    present = {sign for sign in _ALL_SIGNS if sign in lower}
    if not present:
        return text
    # A name that only ends a sentence's word, as in "passes" or "keyboard", starts no search.
    names = (*_NAME_SIGNS, "password", "passwd")
    may_name_one = "=" in text or ":" in text or any(f"{name} " in lower for name in names)
    if "<private>" in lower:
        text = re.sub(r"<private>.*?(?:</private>|\Z)", "[redacted]", text, flags=re.IGNORECASE | re.DOTALL)
    for table, kept in ((TOKENS, ""), (_IN_CONTEXT, r"\g<1>")):
        for kind, signs, pattern in table:
            if signs is _NAME_SIGNS and not may_name_one:
                continue
            if not present.isdisjoint(signs):
                in_one_line = present.intersection(signs) if signs is _NAME_SIGNS else set()
                text = _replaced(pattern, kept + mark.format(kind=kind), text, in_one_line)
    return text


def kept_text(text: str) -> str:
    """As anyone's words are stored. Escapes go first, as one could stand in the middle of a secret."""
    return redact(clean(text)).strip()


def kept_line(text: str) -> str:
    """As `kept_text`, for one field of a record."""
    return one_line(redact(one_line(text)))


def _replaced(pattern: str, replacement: str, text: str, signs: set[str]) -> str:
    """With `signs`, a long text is searched only in the lines that have one: these patterns are slow."""
    compiled = re.compile(pattern, re.IGNORECASE)
    if not signs or len(text) < _LONG_CHARS:
        return compiled.sub(replacement, text)
    lines = re.split(r"\n(?<![:=\s]\n)", text)  # a value may stand on the line after its name
    for at, line in enumerate(lines):
        lower = line.lower()
        for sign in signs:
            if sign in lower:
                lines[at] = compiled.sub(replacement, line)
                break
    return "\n".join(lines)


def secrets_in(text: str) -> list[tuple[int, str]]:
    """Each one's line and kind. Stricter than `redact`: a manual is full of placeholders."""
    lower = text.lower()
    kind_at: dict[int, str] = {}
    for kind, signs, pattern in (*TOKENS, *_IN_CONTEXT):
        if not any(sign in lower for sign in signs):
            continue
        if kind == "PRIVATE-KEY":
            kind_at.update((key.start(), kind) for key in re.finditer(_KEY_WITH_BODY, text))
            continue
        for match in re.finditer(pattern, text, re.IGNORECASE):
            if _is_real(match):
                kind_at.setdefault(match.start(), kind)
    return _first_on_each_line(text, kind_at)


def has_private_block(text: str) -> bool:
    """A manual may name the tag in backticks."""
    return re.search(r"(?<!`)<private>", text, re.IGNORECASE) is not None


def _is_real(match: re.Match[str]) -> bool:
    is_token = not match.re.groups
    if is_token:
        return not _is_placeholder(match[0])
    context = match[1]
    value = match[0].removeprefix(context).rstrip("`.,;)")
    following = match.string[match.end() : match.end() + 40]
    if _is_placeholder(value) or re.search(_CODE_NAME_OR_PATH, value) or re.match(_LOCAL_HOST, following):
        return False
    return _looks_random(value)


def _is_placeholder(value: str) -> bool:
    return re.search(_PLACEHOLDER, value, re.IGNORECASE) is not None


def _looks_random(value: str) -> bool:
    has_digit = re.search(r"\d", value) is not None
    has_letter = re.search(r"[A-Za-z]", value) is not None
    return has_digit and has_letter and len(set(value)) >= 8


def _first_on_each_line(text: str, kind_at: dict[int, str]) -> list[tuple[int, str]]:
    kind_on_line: dict[int, str] = {}
    line = 1
    counted_to = 0
    for at in sorted(kind_at):
        line += text.count("\n", counted_to, at)
        counted_to = at
        kind_on_line.setdefault(line, kind_at[at])
    return list(kind_on_line.items())
