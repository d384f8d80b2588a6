"""`by`: a table cut into groups, and the index that compares them."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from reportgen.config.job import Job
from reportgen.data.table import Integers, Labels, Table
from reportgen.document.compose import Composer
from reportgen.document.index import Entry, index_document, overview
from reportgen.errors import DataError, ReportgenError, quoted
from reportgen.fitting.result import Result, analyse
from reportgen.i18n.text import Words, joined
from reportgen.i18n.wording import Wording
from reportgen.jobs.folder import Content, mark_of
from reportgen.jobs.ledger import Record
from reportgen.jobs.naming import Edition, file_stems
from reportgen.jobs.sources import Sourced, content_digest
from reportgen.jobs.task import Inputs, Made, Task
from reportgen.writers import html
from reportgen.writers.order import Order
from reportgen.writers.spreadsheet import inert, spreadsheet

MOST_GROUPS = 10_000
Key = tuple[str, ...]
_NO_ROWS = np.empty(0, dtype=np.int64)


def _rows_by_key(table: Table, names: tuple[str, ...]) -> dict[Key, Integers]:
    if not len(table):
        return {}
    columns = [table.labels[name] for name in names]
    order = np.lexsort([column.codes for column in reversed(columns)])
    starts = np.flatnonzero(np.logical_or.reduce([np.diff(column.codes[order]) != 0 for column in columns])) + 1
    if len(starts) >= MOST_GROUPS:
        raise DataError(
            f"by: {table.source} has more than the limit of {MOST_GROUPS:,} groups. Choose a column with fewer values."
        )
    return {tuple(column.text(int(rows[0])) for column in columns): rows for rows in np.split(order, starts)}


class Groups:
    def __init__(self, job: Job, edition: Edition, sources: list[Sourced]) -> None:
        self.job, self.edition, self.sources = job, edition, sources
        self.words = Wording(job.config.language)
        by = job.config.by
        self._rows = [_rows_by_key(selection.table, by) for selection, _ in sources]
        self.warnings: list[str] = []
        self._points = [self._points_by_key(selection.table, points) for selection, points in sources]
        self._unknowns = [self._points_by_key(selection.table, selection.table.unknowns) for selection, _ in sources]
        self.sizes: dict[Key, int] = {}
        for place, (selection, _) in enumerate(sources):
            for key, rows in self._rows[place].items():
                if key not in self.sizes and selection.is_wanted(rows):
                    self.sizes[key] = min(self._used(other, key) for other in range(len(sources)))
        self.stems = file_stems(list(self.sizes))
        self.kept = [key for key, size in self.sizes.items() if size >= job.config.skip_groups_under]

    def _points_by_key(self, table: Table, points: Table | None) -> dict[Key, Integers] | None:
        """The rows of a file of points or readings by group, with its values spelt as the data spells them."""
        names = tuple(name for name in self.job.config.by if points and name in points.labels)
        if not points or not names:
            return None
        found: dict[Key, Integers] = {}
        for values, rows in _rows_by_key(points, names).items():
            codes = [table.labels[name].find(value) if value else -1 for name, value in zip(names, values, strict=True)]
            if None in codes:
                self.warnings.append(
                    f"{points.source}: the data has no group {quoted(values)}, so its rows are not used."
                )
                continue
            key = tuple((*table.labels[name].levels, "")[code or 0] for name, code in zip(names, codes, strict=True))
            found[key] = np.union1d(found.get(key, _NO_ROWS), rows)
        return found

    def _used(self, place: int, key: Key) -> int:
        return int(np.count_nonzero(self.sources[place][0].fates[self._rows[place].get(key, _NO_ROWS)] == 0))

    def name(self, key: Key) -> str:
        return ", ".join(value or self.words.plain("(blank)") for value in key)

    def stem(self, key: Key) -> str:
        return f"{self.edition.name}/{self.stems[key]}"

    def task(self, key: Key) -> Task:
        """An error here, such as a cell that cannot be read, is this group's alone."""
        config, stem, inputs = self.job.config, self.stem(key), []
        for place, (selection, points) in enumerate(self.sources):
            part = selection.part(self._rows[place].get(key, _NO_ROWS))
            unknowns = self._own(part.table.unknowns, self._unknowns[place], key)
            table = replace(part.used(), digest=content_digest(part.table), unknowns=unknowns)
            inputs.append(Inputs(table, self._own(points, self._points[place], key)))
        checks = config.checks
        groups = len(self.kept) if checks.forbid or checks.coefficients or checks.newest_as_expected else 1
        key_stem = self.edition.key_stem(stem)
        return Task(self.job, self.edition, stem, tuple(inputs), key_stem, self.name(key), groups=groups)

    def _own(self, points: Table | None, by_key: dict[Key, Integers] | None, key: Key) -> Table | None:
        if points is None or by_key is None:
            return points
        wanted = tuple(value for name, value in zip(self.job.config.by, key, strict=True) if name in points.labels)
        return replace(points.take(by_key.get(wanted, _NO_ROWS)), left_out=())

    def _vanished(self) -> list[Words]:
        names = Labels(_NO_ROWS, tuple(self.name(key) for key in self.kept))
        return [
            joined(
                self.words.say("The check “{key}” failed.", key="groups"),
                self.words.say("The group {group} is missing or too small.", group=wanted),
            )
            for wanted in self.job.config.checks.groups
            if names.find(wanted) is None and not any(key[0] == wanted for key in self.kept)
        ]

    def _pooled(self) -> list[Result]:
        only_the_fit = {"compare": (), "forecast": None, "calibrate": ()}
        try:
            return [
                analyse(analysis.model_copy(update=only_the_fit), selection.used())
                for analysis, (selection, _) in zip(self.job.config.each_analysis, self.sources, strict=True)
            ]
        except ReportgenError:
            return []

    def _title(self, pooled: list[Result]) -> str | None:
        """That of each group's own document."""
        if len(pooled) != 1:
            return None
        (asked,) = self.job.config.each_analysis
        return Composer(self.job).subject(pooled[0], is_plain=self.edition.kind == "report", asked=asked)

    def _entry(self, key: Key, records: dict[str, Record], errors: dict[str, str]) -> Entry:
        stem, name = self.stem(key), self.name(key)
        if record := records.get(stem):
            pages = (page for page in (f"{stem}.html", f"{stem}.pdf", *record.files) if page in record.files)
            link = next(pages).removeprefix(f"{self.edition.name}/")
            state = "check_failed" if record.failed_checks else "built"
            return Entry(name, state, link, " ".join(record.failed_checks), record.overview)
        if stem in errors:
            return Entry(name, "failed", message=errors[stem])
        size = self.words.say_count(
            "It has only {count} usable row.", "It has only {count} usable rows.", self.sizes[key]
        )
        return Entry(name, "skipped", message=str(size))

    def index(self, records: dict[str, Record], errors: dict[str, str]) -> Made:
        job, alerts, results, mark = self.job, self._vanished(), self._pooled(), mark_of(self.job)
        analyses = [overview(result, self.words) for result in results]
        pooled = [Entry(self.words.plain("All groups pooled"), "pooled", analyses=analyses)] if results else []
        entries = {key: self._entry(key, records, errors) for key in self.sizes}
        order = Order(job, mark)
        page = html.page(index_document(job, [*entries.values(), *pooled], alerts, self._title(results)), order)
        keyed = [*entries.items(), *((("",) * len(job.config.by), entry) for entry in pooled)]
        rows = [row for key, entry in keyed for row in self._summary_rows(key, entry)]
        name = self.edition.name
        files: dict[str, Content] = {
            f"{name}/index.html": page.encode(),
            f"{name}/summary.csv": spreadsheet(rows, mark),
        }
        return Made(files, failed_checks=list(map(str, alerts)), templates=order.own_files.seen)

    def _summary_rows(self, key: Key, entry: Entry) -> Iterator[dict[str, object]]:
        config = self.job.config
        for number, values in enumerate(entry.analyses or [{}], 1):
            row: dict[str, object] = {"status": entry.state, "file": inert(entry.link)}
            if config.analyses:
                row["analysis"] = number
            row |= {
                "n": values.get("n"),
                "r_squared": values.get("r_squared"),
                "findings": " ".join(values.get("findings", ())),
                "message": inert(entry.message),
            }
            row |= {f"monitoring {name}": value for name, value in (values.get("monitoring") or {}).items()}
            for each in values.get("coefficients", ()):
                row |= {f"{each['term']} {part}": each[part] for part in ("estimate", "conf_low", "conf_high")}
            yield {
                f"{name} (group)" if name in row else name: inert(value)
                for name, value in zip(config.by, key, strict=True)
            } | row
