"""The SQLite file for what the hooks observe. Nothing that a person wrote lives only here."""

from mindforge_tui.storage.database import Database
from mindforge_tui.storage.schema import MIGRATIONS

NAME = "mindforge.db"
# Looking must stay quick even while someone else holds the lock.
LOOKING_WAIT_S = 0.5


class Journal(Database):
    name = NAME
    title = "journal"
    damage_note = "nothing you wrote was in it"
    migrations = MIGRATIONS
