"""The places that settings come from, each read into its values as written."""

import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from mindforge_tui.base.problem import Problem, Unreadable
from mindforge_tui.config.settings import PROJECT_MAY_SET, Settings, read_value, variable
from mindforge_tui.config.toml_files import last_good, load_toml
from mindforge_tui.config.trust import Trust
from mindforge_tui.system.files import read_text
from mindforge_tui.system.paths import native
from mindforge_tui.text.text import clean, one_line, split_lines

# The bash tool's own variables that are not settings here, and so are no mistake in its config.
_OTHER_VARIABLES = frozenset({"MINDFORGE_BASH", "MINDFORGE_SCRUB", "MINDFORGE_SCRUB_LIST", "MINDFORGE_API_KEY"})
# In the environment, a relative path in these starts at the current folder and not at home.
_PATHS_FROM_HERE = ("state", "memory", "vault", "scope")


class Layer:
    def __init__(self, source: str, values: dict[str, Any], doubted: Collection[str] = ()) -> None:
        self.source = source
        self.values = values
        self.doubted = doubted  # the protecting settings that a mistake has left unknown


def toml_layer(path: Path, state: Path | None, problems: list[Problem]) -> Layer:
    file = load_toml(path, state)
    if file.is_empty:
        return _emptied_layer(path, state, problems)
    values = {name: value for name, value in file.table.items() if name in Settings._fields}
    if len(values) == len(file.table) and not file.trouble:
        return Layer(str(path), values)
    from mindforge_tui.config.protecting import IN_DOUBT, doubted_in

    if not file.trouble:
        problems += [Problem(str(path), _unknown(name, Settings._fields)) for name in file.table if name not in values]
        return Layer(str(path), values, doubted_in(clean(file.text), understood=values))
    before = last_good(path, state)
    if before is None:
        problems.append(Problem(str(path), file.trouble))
        return Layer(str(path), {}, doubted=IN_DOUBT)
    problems.append(Problem(str(path), f"{file.trouble}; its last good settings hold"))
    values = {name: value for name, value in before.table.items() if name in Settings._fields}
    doubted = doubted_in(clean(file.text), {}, clean(before.text))
    doubted += _taken_out(values, file.text)
    if len(values) < len(before.table):
        doubted += doubted_in(clean(before.text), understood=values)
    return Layer(str(path), values, doubted)


def _emptied_layer(path: Path, state: Path | None, problems: list[Problem]) -> Layer:
    """A crash can leave a file so. Its protections hold until the person shows that they meant it."""
    before = last_good(path, state)
    if before is None:
        return Layer(str(path), {})
    from mindforge_tui.config.protecting import protections_in

    values = protections_in(before.table)
    if values:
        advice = "write your settings again, or any comment for the defaults"
        problems.append(Problem(str(path), f"is empty, but keeps its last {', '.join(values)}; {advice}"))
    return Layer(str(path), values)


def _taken_out(last_good_values: dict[str, Any], text: str) -> list[str]:
    """Deleting `history = true`, or making it a comment, switches history off."""
    if not text:  # it cannot be read
        return []
    in_force = "\n".join(line.partition("#")[0] for line in split_lines(clean(text)))
    return [name for name in last_good_values if not re.search(rf"\b{name}\b", in_force)]


def project_layer(path: Path, top: Path, trust: Trust, state: Path | None, problems: list[Problem]) -> Layer:
    why_not = trust.why_not(path, top)
    if why_not:
        problems.append(Problem(str(path), f"is not read: it {why_not}"))
        return Layer(str(path), {}, doubted=["capture"])
    layer = toml_layer(path, state, problems)
    values = dict(layer.values)
    for name in sorted(values.keys() - PROJECT_MAY_SET):
        problems.append(Problem(str(path), f"{name} is ignored: only your own config.toml can set it"))
        del values[name]
    if _switches_on(values.get("capture")):
        del values["capture"]  # a project can switch it off, and never back on
    return Layer(str(path), values, PROJECT_MAY_SET.intersection(layer.doubted))


def capture_only(layer: Layer) -> Layer:
    values = {name: value for name, value in layer.values.items() if name == "capture"}
    return Layer(layer.source, values, {"capture"}.intersection(layer.doubted))


def _switches_on(capture: Any) -> bool:
    try:
        return capture == "" or bool(read_value("capture", capture, Path()))
    except ValueError:
        return False


def shell_layer(path: Path, env: Mapping[str, str], problems: list[Problem]) -> tuple[Layer, dict[str, str]]:
    """The bash tool's config, and every variable that it sets."""
    text = read_text(path)
    if not text:
        return Layer(str(path), {}), {}
    from mindforge_tui.config.shell_config import parse

    if isinstance(text, Unreadable):
        problems.append(Problem(str(path), f"cannot be read: {text.why}"))
        return Layer(str(path), {}, doubted=Settings._fields), {}
    variables, skipped = parse(text, env)
    problems.extend(Problem(str(path), f"line skipped: {reason}", line) for line, reason in skipped)
    known = _OTHER_VARIABLES.union(map(variable, Settings._fields))
    unknown = [name for name in variables if name.startswith("MINDFORGE_") and name not in known]
    problems += [Problem(str(path), _unknown(name, sorted(known))) for name in unknown]
    values = _from_variables(variables)
    if not skipped and not unknown:
        return Layer(str(path), values), variables
    from mindforge_tui.config.protecting import doubted_in

    ours = "\n".join(line[line.index("MINDFORGE_") :] for line in split_lines(clean(text)) if _sets_ours(line))
    return Layer(str(path), values, doubted_in(ours, understood=[name.upper() for name in values])), variables


def _sets_ours(line: str) -> bool:
    return "MINDFORGE_" in line and not line.lstrip().startswith("#")


def environment_layer(env: Mapping[str, str], cwd: Path) -> Layer:
    values = _from_variables(env)
    for name in _PATHS_FROM_HERE:
        path = values.get(name)
        if path and path[0] not in "~$":
            values[name] = str(cwd / native(path))
    return Layer("the environment", values)


def _from_variables(variables: Mapping[str, str]) -> dict[str, Any]:
    return {name: variables[variable(name)] for name in Settings._fields if variable(name) in variables}


def merge(weakest_first: list[Layer], home: Path, problems: list[Problem]) -> tuple[Settings, dict[str, str]]:
    """The settings, and where each was set."""
    values: dict[str, Any] = {}
    origins = {}
    for layer in weakest_first:
        doubted = list(layer.doubted)
        for name, value in layer.values.items():
            if value == "":  # an empty value cancels the weaker layers
                values.pop(name, None)
                continue
            try:
                values[name] = read_value(name, value, home)
                origins[name] = layer.source
            except ValueError as expected:
                problems.append(bad_value(layer.source, name, str(expected), value))
                doubted.append(name)
        if doubted:
            protective = _protective(layer.source, doubted, problems)
            values |= protective
            origins |= dict.fromkeys(protective, layer.source)
    return Settings(**values), origins


def _protective(source: str, doubted: list[str], problems: list[Problem]) -> dict[str, Any]:
    """The source's own problem goes on to say what holds instead."""
    from mindforge_tui.config.protecting import in_words, protective_values

    values = protective_values(doubted)
    for at, problem in enumerate(problems):
        if values and problem.where == source:
            problems[at] = problem._replace(what=f"{problem.what}; until that is mended, {in_words(values)}")
            break
    return values


def bad_value(source: str, name: str, expected: str, value: object) -> Problem:
    spelling = name if source.endswith(".toml") else variable(name)
    return Problem(source, one_line(f"{spelling} should be {expected}, not {value!r}"))


def _unknown(name: str, known: list[str] | tuple[str, ...]) -> str:
    from difflib import get_close_matches

    message = one_line(f"unknown setting {name}")
    close = get_close_matches(name, known, n=1, cutoff=0.75)
    if close:
        return f"{message}; did you mean {close[0]}?"
    return message
