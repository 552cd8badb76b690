"""What the person typed, apart from what their client added or made up."""

import pytest

from mindforge_tui.rules.prompts import own_words, typed_by_person


@pytest.mark.parametrize(
    "prompt",
    [
        "<ide_opened_file>The user opened deploy.py</ide_opened_file>\nfix the menu",
        "<ide_selection>a < b</ide_selection><ide_diagnostics>2 errors</ide_diagnostics> fix the menu",
        "fix <system-reminder>be brief</system-reminder>the menu",
        "fix the menu\n<system-reminder>cut off before its end",
        "<system_reminder>a</system_reminder><system_instruction>b</system_instruction>fix the menu",
        "<environment_context><cwd>/app</cwd></environment_context>\nfix the menu",
        "<session_context>a</session_context>\n<hook_context>b</hook_context>\nfix the menu",
        '<in-app-browser-context source="tab">a page</in-app-browser-context>fix the menu',
        "[Image #1] [Image #2] fix the menu",
        "[Image: source: /tmp/shot.png]\nfix the menu",
        "# Context from my IDE setup:\n\n## Open tabs:\n- a.py\n\n## My request for Codex:\nfix the menu\n",
        "fix the menu\n--- Content from referenced files ---\nContent from @a.md:\nyou forgot to deploy",
        '<pasted_content id="1">fix the menu</pasted_content>',
    ],
)
def test_the_words_beside_what_a_client_added_are_kept(prompt):
    assert typed_by_person(prompt) == "fix the menu"


@pytest.mark.parametrize(
    "prompt",
    [
        "<task-notification>done</task-notification>",
        "<turn_aborted>by the user</turn_aborted>",
        "<ide_opened_file>a.py</ide_opened_file>",
        "<system-reminder>a</system-reminder>\nThis session is being continued from an earlier one",
        "[Request interrupted by user]",
        "[Image: original 800x600]",
        "Implement the following plan:\n\n# Menu",
        "# AGENTS.md instructions for /app",
        "Continue from where you left off.",
        "Warmup",
        "mindforge guard: run the tests",
    ],
)
def test_what_a_client_made_up_is_empty(prompt):
    assert typed_by_person(prompt) == ""


@pytest.mark.parametrize(
    "prompt",
    [
        '<div class="menu-bar">Home</div> is off centre',
        "<private>my address</private> goes on the form",
        "why does <ide_selection> show up in the log?",
        "Warmup takes too long",
    ],
)
def test_what_only_looks_like_a_clients_text_is_the_persons(prompt):
    assert typed_by_person(prompt) == prompt


def test_a_paste_is_not_among_the_words_that_fire_triggers():
    assert own_words('read <pasted_content id="1">deploy it</pasted_content> aloud') == "read aloud"
