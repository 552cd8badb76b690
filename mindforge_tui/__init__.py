"""mindforge: a working agreement with AI coding assistants that does not decay."""

__version__ = "0.4.0"
