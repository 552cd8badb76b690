"""A line of shell as words and redirections."""

DEEPEST = 8
SHELLS = frozenset({"sh", "bash", "zsh", "dash", "ksh"})


def bare(program: str) -> str:
    return program.replace("\\", "/").rpartition("/")[2].removesuffix(".exe")


class Reader:
    """Splits at operators and takes quotes off. Substitutions are commands too; comments and here-documents are not."""

    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0
        self.found: list[tuple[list[str], list[str]]] = []
        self.here_documents: list[tuple[str, bool]] = []  # its ending, and whether a shell reads it
        self.scripts: list[str] = []

    def read(self, closing: str = "", depth: int = 0) -> list[tuple[list[str], list[str]]]:
        words: list[str] = []
        targets: list[str] = []
        open_brackets, line_start = 0, len(self.found)
        while self.at < len(self.text):
            character = self.text[self.at]
            if character == closing and (closing == "`" or not open_brackets):
                self.at += 1
                break
            if character in " \t\r" or self.text.startswith("\\\n", self.at):
                self.at += 1 + (character == "\\")
            elif character == "#":
                self._skip_to("\n")
            elif character in "<>" or self.text.startswith("&>", self.at):
                if words and words[-1].isdigit() and self.text[self.at - 1].isdigit():
                    words.pop()  # the 2 of 2>&1
                targets += self._redirection(closing, depth, to_shell=bool(words) and bare(words[-1]) in SHELLS)
            elif self.text.startswith("((", self.at) and not words:
                self._skip_arithmetic()
            elif character == "(" and self.text[self.at - 1 : self.at] == "=":
                self._skip_to(")")  # an array
                self.at += 1
            elif character == ")" and not open_brackets:  # these words were the labels of a `case`
                del self.found[line_start:]
                words, self.at = [], self.at + 1
            elif character in ";&|()\n":
                open_brackets = max(0, open_brackets + (character == "(") - (character == ")"))
                self.at += 1
                self.found += [(words, targets)] * bool(words or targets)
                self.found += [([character], [])] * (character in "()")
                words, targets = [], []
                line_start = line_start if character == "|" else len(self.found)
                if character == "\n":
                    self._skip_here_documents()
            else:
                words.append(self._word(closing, depth))
        self.found += [(words, targets)] * bool(words or targets)
        return self.found

    def _skip_arithmetic(self) -> None:
        self._skip_to("))")
        self.at += 2

    def _skip_to(self, ending: str) -> str:
        start, end = self.at, self.text.find(ending, self.at)
        self.at = len(self.text) if end < 0 else end
        return self.text[start : self.at]

    def _redirection(self, closing: str, depth: int, *, to_shell: bool) -> list[str]:
        start = self.at
        while self.at < len(self.text) and self.text[self.at] in "<>&|":
            self.at += 1
        operator = self.text[start : self.at]
        self.at += operator == "<<" and self.text.startswith("-", self.at)
        while self.text[self.at : self.at + 1] in (" ", "\t"):
            self.at += 1
        word = self._word(closing, depth)
        if operator == "<<":
            self.here_documents.append((word, to_shell))
        elif operator == "<<<" and to_shell:
            self.scripts.append(word)
        return [word] if word and ">" in operator and not operator.endswith("&") else []

    def _skip_here_documents(self) -> None:
        for ending, to_shell in self.here_documents:
            start = self.at
            while self.at < len(self.text):
                line = self._skip_to("\n")
                self.at += 1
                if line.strip() == ending:
                    break
            self.scripts += [self.text[start : self.at]] * to_shell
        self.here_documents = []

    def _word(self, closing: str, depth: int) -> str:
        parts, quoted = [], False
        while self.at < len(self.text):
            character = self.text[self.at]
            if not quoted and (character in " \t\r\n;&|()<>" or character == closing):
                break
            self.at += 1
            if character == '"':
                quoted = not quoted
            elif character == "'" and not quoted:
                parts.append(self._skip_to("'"))
                self.at += 1
            elif character == "\\":
                following = self.text[self.at : self.at + 1]
                parts.append(
                    "" if following == "\n" else following if not quoted or following in '$`"\\' else f"\\{following}"
                )
                self.at += 1
            elif character == "$" and self.text.startswith("((", self.at):
                self._skip_arithmetic()
            elif depth < DEEPEST and (character == "`" or (character == "$" and self.text.startswith("(", self.at))):
                self.at += character == "$"
                self.found.append((["("], []))
                self.read("`" if character == "`" else ")", depth + 1)
                self.found.append(([")"], []))
                parts.append("$")
            else:
                parts.append(character)
        return "".join(parts)
