"""Imports pathlib without `urllib.parse`. Import this first.

Before Python 3.13, pathlib pulls that in, and `ipaddress` with it, for `as_uri` alone. They cost a
hook an eighth of its time, so the one function is looked up when it is called instead.
"""

import sys
from importlib import import_module
from types import ModuleType


def _quote_from_bytes(*arguments: object) -> object:
    return import_module("urllib.parse").quote_from_bytes(*arguments)


if sys.version_info < (3, 13) and "urllib.parse" not in sys.modules:
    _stand_in = sys.modules["urllib.parse"] = ModuleType("urllib.parse")
    _stand_in.__dict__["quote_from_bytes"] = _quote_from_bytes
    try:
        import_module("pathlib")
    finally:
        del sys.modules["urllib.parse"]
