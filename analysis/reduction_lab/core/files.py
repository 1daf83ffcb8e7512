"""Reading people's text, and writing files so that a reader never sees half of one."""

import contextlib
import hashlib
import os
import uuid
from pathlib import Path

import chardet


def write_atomically(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{path.name}.{uuid.uuid4().hex}.partial")
    try:
        with temporary.open("wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    except OSError as error:  # a failed write names no file, or else the temporary one
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()


def encoding_of(data: bytes) -> str:
    """Empty if the bytes are not text."""
    found = chardet.detect(data, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=10**9)
    return found["encoding"] or ""


def decode(data: bytes) -> str:
    """Empty if the bytes are not text."""
    return data.decode(encoding, errors="replace") if (encoding := encoding_of(data)) else ""


def digest(content: str | bytes) -> str:
    data = content.encode() if isinstance(content, str) else content
    return hashlib.sha256(data).hexdigest()[:16]
