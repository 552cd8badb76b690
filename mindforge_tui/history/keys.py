"""A number that stands for a row or a file, and tells nothing of it."""

from hashlib import blake2b


def key_of(*parts: object) -> int:
    text = "\0".join(map(str, parts))
    digest = blake2b(text.encode("utf-8", "replace"), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)
