"""What the terminal says of a document: its fit, and what moved since the results file that it replaces."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any


def summary(analyses: list[dict[str, Any]], prefix: str) -> list[str]:
    lines = []
    for analysis in analyses:
        share = "" if analysis["r_squared"] is None else f"R² ≈ {analysis['r_squared']:.3f}; "
        size = (
            f"{analysis['n']} of {analysis['rows_read']} rows used" if analysis["rows_read"] else f"n = {analysis['n']}"
        )
        lines.append(f"{prefix}{analysis['equation']}   ({share}{size})")
        if later := analysis.get("monitoring"):
            lines.append(_against_baseline(later))
        for part in (part for part in analysis["rows_left_out"] if part["reason"] != "scored"):
            rows = ", ".join(map(str, part["rows"][:10])) + ", …" * (part["count"] > 10)
            lines.append(
                f"  Left out {part['count']} ({part['reason'].replace('_', ' ')}): "
                f"source row{'s' * (part['count'] > 1)} {rows}"
            )
        if lacking := analysis.get("missing_by_column"):
            lines.append(f"  Missing values: {', '.join(f'{name} {count}' for name, count in lacking.items())}")
        for name, levels in analysis.get("levels_lost", {}).items():
            lines.append(f"  No row is left for {name}: {', '.join(levels[:10])}{', …' * (len(levels) > 10)}")
        if codes := [finding["code"] for finding in analysis["findings"]]:
            lines.append(f"  Findings: {', '.join(codes)}")
        lines += [f"  {each['message']}" for each in analysis["findings"] if each["code"] == "missed_season"]
    return lines


def _against_baseline(later: dict[str, Any]) -> str:
    line = f"  Outside the baseline: {later['n']} row{'s' * (later['n'] != 1)}"
    if later["n"]:
        line += f", in all {later['difference']:+,.5g} from what was expected"
    if later["difference_low"] is not None:
        line += f" ({later['difference_low']:+,.5g} to {later['difference_high']:+,.5g})"
    return line.replace(" -", " −").replace("(-", "(−")


def changes(earlier_file: Path, analyses: list[dict[str, Any]]) -> list[str]:
    lines = []
    with suppress(OSError, ValueError, KeyError, TypeError):  # an unreadable earlier file has nothing to tell
        for before, now in zip(json.loads(earlier_file.read_bytes())["analyses"], analyses, strict=True):
            if before["provenance"]["sha256"] != now["provenance"]["sha256"] or before["n"] != now["n"]:
                lines.append(
                    f"The data changed since the last build: {'; '.join(_moves(before, now)) or 'the fit is the same'}."
                )
    return lines


def _moves(before: dict[str, Any], now: dict[str, Any]) -> list[str]:
    def figures(analysis: dict[str, Any]) -> dict[str, float]:
        estimates = {each["term"]: each["estimate"] for each in analysis["coefficients"]}
        return {"rows": analysis["n"], **estimates, "R²": analysis["r_squared"]}

    old, new = figures(before), figures(now)
    moves = [f"{name} {_pair(old[name], value)}" for name, value in new.items() if name in old and old[name] != value]
    old_codes, new_codes = ({finding["code"] for finding in analysis["findings"]} for analysis in (before, now))
    moves += [f"new finding: {code}" for code in sorted(new_codes - old_codes)]
    return moves + [f"finding cleared: {code}" for code in sorted(old_codes - new_codes)]


def _pair(old: float, new: float) -> str:
    digits = next(digits for digits in range(4, 18) if f"{old:.{digits}g}" != f"{new:.{digits}g}")
    return f"{old} → {new}" if isinstance(new, int) else f"{old:.{digits}g} → {new:.{digits}g}"
