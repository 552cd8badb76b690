"""A wrap's work grows in step with the notes in flight."""

import builtins

from world import DAY


def test_a_wrap_reads_each_of_a_thousand_notes_only_a_few_times(world, monkeypatch):
    repo = world.repo("shop")
    for number in range(1000):
        world.write(world.state / f"wip/old{number}.md", f"half done\n# project: {repo}\n", ago=9 * DAY)
    opened = []
    real_open = builtins.open

    def counted_open(file, *args, **options):
        opened.append(file)
        assert len(opened) < 5000
        return real_open(file, *args, **options)

    monkeypatch.setattr(builtins, "open", counted_open)
    world.run("wrap", "tidied up", cwd=repo)
    assert list((world.state / "wip").iterdir()) == []
