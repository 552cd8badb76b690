"""Does an instruction file or a rule already say it? Then it is not offered as a second copy."""

import re
from functools import cached_property
from pathlib import Path

from mindforge_tui.assistants.instruction_files import with_imports
from mindforge_tui.assistants.registry import all_assistants
from mindforge_tui.config.config import Config
from mindforge_tui.rules.rule import Rule
from mindforge_tui.rules.rules import holds_in, personal_rules, project_rules
from mindforge_tui.suggestions.instructions import project_files
from mindforge_tui.suggestions.sentences import NOT, terms_in
from mindforge_tui.suggestions.suggestion import Suggestion
from mindforge_tui.system.files import text_or_empty

_LONGEST_FILE = 200_000
_MOST_OF_IT = 0.7


class Written:
    """What the person has written down, for each project."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._lines: dict[str, list[frozenset[str]]] = {}

    def rules_in(self, project: str) -> list[Rule]:
        config = self._config
        personal = [rule for rule in self._personal if holds_in(rule, Path(project), config.home)]
        return personal + project_rules(config, Path(project)).rules if project else personal

    def files_in(self, project: str) -> list[str]:
        """The text of each instruction file that is loaded there."""
        config = self._config
        files = [config.state / "always.txt", *(client.global_file(config) for client in all_assistants())]
        files = [*with_imports(files, config.home), *project_files(config, project)]
        return [text_or_empty(file)[:_LONGEST_FILE] for file in files]

    def holds(self, rule: Rule, project: str) -> bool:
        """Does a rule there already have this guard?"""
        rules = self.rules_in(project)
        guards = {guard for each in rules for guard in each.guards}
        denied = [pattern for each in rules for pattern in each.deny_commands]
        required = [pattern for each in rules for alternatives in each.checks for pattern in alternatives]
        for guard in set(rule.guards) - guards:
            from mindforge_tui.rules.shell.commands import commands_in
            from mindforge_tui.rules.shell.patterns import matching_pattern

            # A rule for `pytest` is one for `uv run pytest` too.
            patterns = denied if guard in rule.deny_commands else required
            if not guard.startswith("!") and not any(matching_pattern(each, patterns) for each in commands_in(guard)):
                return False
        return True

    def says(self, suggestion: Suggestion, project: str) -> bool:
        gist = set(suggestion.gist.split()) - {NOT}
        terms = set(terms_in(suggestion.text)) - {NOT}
        if not terms:
            return False
        for line in self._lines_in(project):
            shared = len(terms & line)
            # A long line has any two words by chance.
            has_the_gist = len(gist) > 1 and gist <= line and len(line) <= 6 * len(gist)
            if has_the_gist or (shared >= _MOST_OF_IT * len(terms) and len(line) <= 6 * shared):
                return True
        return False

    @cached_property
    def _personal(self) -> list[Rule]:
        return personal_rules(self._config).rules

    def _lines_in(self, project: str) -> list[frozenset[str]]:
        if project not in self._lines:
            texts = self.files_in(project)
            texts += [rule.text for rule in self.rules_in(project)]
            pieces = {piece for text in set(texts) for piece in re.split(r"\n|(?<=[.!?]) ", text)}
            self._lines[project] = [frozenset(terms_in(piece)) for piece in pieces]
        return self._lines[project]
