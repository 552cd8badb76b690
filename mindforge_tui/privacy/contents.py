"""What a command writes into a file is that file's contents, which we never keep."""

import re


def without_contents(command: str, *, readable: bool = False) -> str:
    """`readable` keeps it a command that the shell reader can take apart as it would the whole one."""
    prints = "echo " in command or "printf " in command
    redirects = ">" in command or "|" in command
    if (prints and redirects) or "<<" in command or "write" in command:
        command = _with_contents_cut(command, readable)
    return command.replace("\\\n", " ")


def _with_contents_cut(command: str, readable: bool) -> str:
    arguments = r"""(?:'[^']*(?:'|\Z)|"(?:[^"\\]|\\.)*(?:"|\Z)|[^'">|;&\n])+"""
    here_document = r"(?s)(<<-? *['\"\\]?(\w+)['\"]?[^\n]*)\n.*?(?:\n\s*\2\b|\Z)"
    # Unless it is sent on from there.
    to_the_screen = r"(?:&[12]| ?/dev/stderr) *(?:[;\n)}]|&&|\|\||\Z)"
    printed_text = rf"(?s)\b(echo|printf) (?>{arguments})(?=>(?!{to_the_screen})|\|(?!\|)|\Z)"
    script_that_writes = r"(?s)( -[ce] +['\"]).*write\w*\(.*"
    here_string = rf"(?s)<<< *(?>{arguments})"
    command = re.sub(here_document, r"\1\n[...]\n\2" if readable else r"\1 [...]", command)
    command = re.sub(printed_text, r"\1 [...] ", command)
    command = re.sub(script_that_writes, r"\1[...]", command)
    return re.sub(here_string, "<<< [...] ", command)
