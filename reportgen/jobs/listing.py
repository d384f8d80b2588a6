"""What the terminal says of the files of a set too large to list."""

from collections import Counter
from pathlib import Path

MOST_LISTED = 20  # files


def by_folder(verb: str, paths: list[Path]) -> list[str]:
    lines = []
    for folder in dict.fromkeys(path.parent for path in paths):
        inside = [path for path in paths if path.parent == folder]
        kinds = Counter(path.suffix.lstrip(".") for path in inside)
        counts = ", ".join(f"{count} {kind}" for kind, count in sorted(kinds.items()))
        lines.append(
            f"{verb} {inside[0]}" if len(inside) == 1 else f"{verb} {len(inside)} files in {folder} ({counts})"
        )
    return lines
