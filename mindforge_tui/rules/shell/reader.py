"""A line of shell as simple commands: split at its operators, with quotes taken off.

Substitutions are commands too. Comments and here-documents are not.
"""

DEEPEST = 24
# These stand as commands of one word. No program has a NUL in its name.
OPEN = "\0("
CLOSE = "\0)"
TOO_DEEP = "\0too deep"
# What follows a substitution, in place of an operator.
SUBSTITUTED = "$"

_BLANKS = " \t\r"
_ENDS_A_WORD = frozenset(" \t\r\n;&|()<>")
_SPECIAL = _ENDS_A_WORD | frozenset("\"'\\$`")
_SPECIAL_IN_QUOTES = frozenset('"\\$`')
_ESCAPES = {"n": "\n", "t": "\t"}


class Simple:
    def __init__(
        self, words: list[str], redirected_to: list[str], then: str, given: list[str], is_marker: bool = False
    ) -> None:
        self.words = words
        self.redirected_to = redirected_to
        self.then = then  # the operator after it: `&&`, `||`, `|`, `&` or `;`
        self.given = given  # its here-documents and here-strings
        self.is_marker = is_marker


class _HereDocument:
    def __init__(self, ending: str, expands: bool, given: list[str]) -> None:
        self.ending = ending
        self.expands = expands
        self.given = given  # where its text goes once it has been read


def read_script(text: str) -> list[Simple]:
    reader = _Reader(text, 0)
    reader.read_until("")
    return reader.found


def _marker(word: str, then: str = ";") -> Simple:
    return Simple([word], [], then, [], is_marker=True)


class _Reader:
    def __init__(self, text: str, depth: int) -> None:
        self.found: list[Simple] = []
        self._text = text
        self._at = 0
        self._depth = depth
        self._here_documents: list[_HereDocument] = []

    def read_until(self, closing: str) -> None:
        """`closing` ends a substitution, and is empty for the whole script."""
        command = _empty()
        open_brackets = 0
        pipeline_start = len(self.found)
        while self._at < len(self._text):
            character = self._text[self._at]
            if character == closing and (closing == "`" or not open_brackets):
                self._at += 1
                break
            if character in _BLANKS:
                self._at += 1
            elif character not in _SPECIAL and character != "#":
                command.words.append(self._word(closing))
            elif self._skips("\\\n") or self._skips("\\\r\n"):
                continue
            elif character == "#":
                self._text_before("\n")
            elif character in "<>" or self._sees("&>"):
                self._redirect(command, closing)
            elif self._sees("((") and not command.words and self._is_arithmetic():
                self._read_data_in_brackets()
            elif character == "(" and self._text[self._at - 1 : self._at] == "=":
                self._read_data_in_brackets()  # an array
            elif character == ")" and not open_brackets:  # these words were the labels of a `case`
                del self.found[pipeline_start:]
                command = _empty()
                self._at += 1
            elif character in _ENDS_A_WORD:
                operator = self._end(command)
                command = _empty()
                open_brackets += {"(": 1, ")": -1}.get(operator, 0)
                if operator != "|":
                    pipeline_start = len(self.found)
            else:
                command.words.append(self._word(closing))
        if command.words or command.redirected_to:
            self.found.append(command)

    def _end(self, command: Simple) -> str:
        """Reads the operator that ends a command, and returns it."""
        operator = self._operator()
        then = ";" if operator in "()\n" else operator
        if command.words or command.redirected_to:
            command.then = then
            self.found.append(command)
        elif then != ";" and self.found and self.found[-1].words == [CLOSE]:
            self.found[-1] = _marker(CLOSE, then)
        if operator == "(":
            self.found.append(_marker(OPEN))
        elif operator == ")":
            self.found.append(_marker(CLOSE))
        elif operator == "\n":
            self._read_here_documents()
        return operator

    def _operator(self) -> str:
        for operator in ("&&", "||"):
            if self._skips(operator):
                return operator
        if self._skips("|&"):
            return "|"
        self._at += 1
        return self._text[self._at - 1]

    # Redirections

    def _redirect(self, command: Simple, closing: str) -> None:
        if command.words and command.words[-1].isdigit() and self._text[self._at - 1].isdigit():
            command.words.pop()  # the 2 of 2>&1
        if self._skips("<(") or self._skips(">("):
            command.words.append(self._substitution(")"))
            return
        operator = self._redirection_operator()
        while self._skips(" ") or self._skips("\t"):
            pass
        start = self._at
        word = self._word(closing)
        if operator in ("<<", "<<-"):
            is_quoted = word != self._text[start : self._at]
            self._here_documents.append(_HereDocument(word, not is_quoted, command.given))
        elif operator == "<<<":
            command.given.append(word)
        elif ">" in operator and word and not (operator.endswith("&") and word.strip("-0123456789") == ""):
            command.redirected_to.append(word)

    def _redirection_operator(self) -> str:
        for operator in ("<<<", "<<-", "&>>", "<<", ">>", "&>", ">&", "<&", ">|", "<>", ">"):
            if self._skips(operator):
                return operator
        self._at += 1
        return "<"

    def _read_here_documents(self) -> None:
        waiting = self._here_documents
        self._here_documents = []
        for document in waiting:
            text = self._lines_before(document.ending)
            document.given.append(text)
            if document.expands and ("$(" in text or "`" in text):
                self._read_substitutions_in(text)

    def _lines_before(self, ending: str) -> str:
        start = self._at
        while self._at < len(self._text):
            end = self._at
            line = self._text_before("\n")
            self._at += 1
            if line.strip() == ending:
                return self._text[start:end]
        return self._text[start:]

    def _read_substitutions_in(self, text: str) -> None:
        inner = _Reader(text, self._depth + 1)
        while inner._at < len(text):
            inner._double_quoted()
        self.found += inner.found

    # Words

    def _word(self, closing: str) -> str:
        parts = [self._text_without(_SPECIAL)]
        while self._at < len(self._text):
            character = self._text[self._at]
            if character in _ENDS_A_WORD or character == closing:
                break
            if self._skips("'"):
                parts.append(self._text_before("'"))
                self._at += 1
            elif self._skips('"') or self._skips('$"'):
                parts.append(self._double_quoted())
            elif self._skips("$'"):
                parts.append(self._dollar_quoted())
            elif self._skips("\\"):
                parts.append(self._next_character().replace("\n", ""))
            else:
                parts.append(self._expansion())
            parts.append(self._text_without(_SPECIAL))
        return "".join(parts)

    def _double_quoted(self) -> str:
        parts = [self._text_without(_SPECIAL_IN_QUOTES)]
        while self._at < len(self._text) and not self._skips('"'):
            if not self._skips("\\"):
                parts.append(self._expansion())
            elif not self._skips("\n"):
                escaped = self._next_character()
                parts.append(escaped if escaped in _SPECIAL_IN_QUOTES else f"\\{escaped}")
            parts.append(self._text_without(_SPECIAL_IN_QUOTES))
        return "".join(parts)

    def _dollar_quoted(self) -> str:
        parts = []
        while self._at < len(self._text) and not self._skips("'"):
            character = self._next_character()
            if character == "\\":
                escaped = self._next_character()
                character = _ESCAPES.get(escaped, escaped)
            parts.append(character)
        return "".join(parts)

    def _expansion(self) -> str:
        """At a `$` or a backtick. What it would give cannot be known, so a `$` stands for it."""
        if self._skips("`"):
            return self._substitution("`")
        self._at += 1
        if self._sees("((") and self._is_arithmetic():
            self._read_data_in_brackets()
        elif self._skips("("):
            return self._substitution(")")
        return "$"

    def _substitution(self, closing: str) -> str:
        if self._depth >= DEEPEST:
            self.found.append(_marker(TOO_DEEP))
            return "$"
        self._depth += 1
        self.found.append(_marker(OPEN))
        self.read_until(closing)
        self.found.append(_marker(CLOSE, SUBSTITUTED))
        self._depth -= 1
        return "$"

    def _is_arithmetic(self) -> bool:
        """`((cd a; make) || true)` opens two subshells."""
        open_brackets = 0
        for at in range(self._at, min(len(self._text), self._at + 500)):
            open_brackets += {"(": 1, ")": -1}.get(self._text[at], 0)
            if open_brackets == 1 and at > self._at:
                return self._text.startswith("))", at)
        return False

    def _read_data_in_brackets(self) -> None:
        """Of arithmetic or an array, only the substitutions run."""
        open_brackets = 0
        while self._at < len(self._text):
            character = self._text[self._at]
            if character == "`" or (self._sees("$(") and not self._sees("$((")):
                self._expansion()
            elif character in "'\"":
                self._word("")
            else:
                self._at += 1
                open_brackets += {"(": 1, ")": -1}.get(character, 0)
                if not open_brackets:
                    return

    # Moving on

    def _sees(self, text: str) -> bool:
        return self._text.startswith(text, self._at)

    def _skips(self, text: str) -> bool:
        if not self._text.startswith(text, self._at):
            return False
        self._at += len(text)
        return True

    def _next_character(self) -> str:
        self._at += 1
        return self._text[self._at - 1 : self._at]

    def _text_before(self, ending: str) -> str:
        start = self._at
        end = self._text.find(ending, start)
        self._at = len(self._text) if end < 0 else end
        return self._text[start : self._at]

    def _text_without(self, special: frozenset[str]) -> str:
        text = self._text
        start = self._at
        end = start
        while end < len(text) and text[end] not in special:
            end += 1
        self._at = end
        return text[start:end]


def _empty() -> Simple:
    return Simple([], [], ";", [])
