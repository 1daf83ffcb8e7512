"""A working file has its digest beside it, so that a damaged one is never used."""

from pathlib import Path

from reduction_lab.core.files import digest, write_atomically


def _seal(path: Path) -> Path:
    return path.with_name(f".{path.name}.digest")


def write(path: Path, content: str | bytes) -> None:
    write_atomically(_seal(path), digest(content))
    write_atomically(path, content)


def is_whole(path: Path) -> bool:
    try:
        return _seal(path).read_bytes() == digest(path.read_bytes()).encode()
    except OSError:
        return False


def is_damaged(path: Path) -> bool:
    return path.exists() and _seal(path).exists() and not is_whole(path)
