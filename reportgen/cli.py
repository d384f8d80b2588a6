"""The reportgen command. Imports wait until they are needed, so that help and errors come at once."""

import gc
import os
import sys
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from reportgen.about import VERSION
from reportgen.errors import OutputError, ReportgenError, explained

STARTERS = (
    *("handout", "slides", "exam", "quiz", "outliers", "interaction"),
    *("report", "calibration", "savings", "alarm", "gap", "forecast", "clusters", "compare"),
)
GUESSED_KEYS = ("response:", "predictors:", "time:", "by:", "baseline:", "focus:", "standard_errors:")
PATH = click.Path(path_type=Path)
_set_option = click.option(
    "--set", "settings", multiple=True, metavar="KEY=VALUE", help="Override a config key. Dots reach inner keys."
)
_as_of_option = click.option(
    "--as-of", type=click.DateTime(["%Y-%m-%d"]), metavar="DATE", help="The day to build for.  [default: today]"
)
_jobs_option = click.option(
    "--jobs", type=click.IntRange(1, 256), help="How many processes to use.  [default: one for each core]"
)


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise
        except Exception as error:
            from reportgen.terminal import echo

            known = explained(error)
            echo(f"Error: {known}", is_message=True)
            context.exit(known.status)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, prog_name="reportgen")
def main() -> None:
    """Regression reports that show their work.

    Exit status: 0 built; 1 the data, model or output failed; 2 wrong usage or config; 3 a check failed.
    """


@main.command()
@click.argument("configs", nargs=-1, required=True, type=PATH, metavar="CONFIG...")
@click.option("-o", "--output", type=PATH, default="output", show_default=True, help="The folder to write to.")
@click.option("--format", "formats", metavar="html,pdf,json", help="The formats to write, in place of the config's.")
@_set_option
@_as_of_option
@_jobs_option
@click.option(
    "--force", is_flag=True, help="Rebuild everything, and move aside files in the way that this config did not make."
)
@click.option("--watch", is_flag=True, help="Rebuild whenever an input is saved.")
@click.option("--strict", is_flag=True, help="Fail on a warning.")
@click.option("-q", "--quiet", is_flag=True, help="Print only warnings, failed checks and errors.")
def build(
    configs: tuple[Path, ...],
    output: Path,
    formats: str | None,
    settings: tuple[str, ...],
    as_of: datetime | None,
    jobs: int | None,
    force: bool,
    watch: bool,
    strict: bool,
    quiet: bool,
) -> None:
    """Build the documents that each CONFIG describes."""
    from reportgen.config.load import load_job
    from reportgen.jobs.fingerprint import file_digest
    from reportgen.jobs.outcome import Build, worst_status
    from reportgen.jobs.run import Run
    from reportgen.jobs.workers import usable_cores
    from reportgen.terminal import Terminal, echo, report

    settings += (f"formats=[{formats}]",) if formats is not None else ()
    terminal = Terminal()
    run = Run(
        output,
        processes=jobs or usable_cores(),
        force=force,
        strict=strict,
        listener=None if quiet else terminal,
        owns_process=True,
    )

    def build_all() -> list[Build]:
        loaded, builds = [], []
        for config in dict.fromkeys(configs):
            try:
                loaded.append(load_job(config, settings=settings, as_of=as_of and as_of.date()))
            except ReportgenError as error:
                # It may name a template that is yet to be saved beside it.
                builds.append(Build(errors=[error], inputs={config.parent: ""}))
        try:
            with closing(terminal):
                builds += run.build(loaded)
        except Exception as error:  # --watch must outlive any fault
            named = {path: file_digest(path) for job in loaded for path in job.named_files} if watch else {}
            builds.append(Build(errors=[explained(error)], inputs=named))
        for each in builds:
            report(each)
        return builds

    def build_and_wait() -> dict[Path, str]:
        inputs = {path: known for each in build_all() for path, known in each.inputs.items()}
        echo("Watching for changes. Press Ctrl-C to stop.", is_message=True)
        gc.collect()
        return inputs

    with closing(run):
        if not watch:
            click.get_current_context().exit(worst_status(build_all()))
        from reportgen.jobs.watch import watch as watch_files

        try:
            watch_files(set(configs), build_and_wait)
        except KeyboardInterrupt:
            return


@main.command()
@click.argument("config", type=PATH)
@click.argument("answers", type=PATH)
@click.option("-o", "--output", type=PATH, default="output", show_default=True, help="The folder that was built in.")
@click.option("--format", "formats", metavar="html,pdf", help="The formats of the feedback, in place of the config's.")
@_set_option
@_as_of_option
@_jobs_option
def mark(
    config: Path,
    answers: Path,
    output: Path,
    formats: str | None,
    settings: tuple[str, ...],
    as_of: datetime | None,
    jobs: int | None,
) -> None:
    """Mark the table of ANSWERS against the sheets that CONFIG built."""
    from reportgen.config.load import load_job

    settings += (f"formats=[{formats}]",) if formats is not None else ()
    job = load_job(config, settings=settings, as_of=as_of and as_of.date())
    from reportgen.jobs.mark import mark as mark_answers
    from reportgen.jobs.workers import usable_cores
    from reportgen.terminal import Terminal, report

    with closing(Terminal()) as terminal:
        marked = mark_answers(job, answers, output, terminal, jobs or usable_cores())
    report(marked)


@main.command()
@click.argument("data", type=click.Path(), required=False)
@click.option("--for", "job", type=click.Choice(STARTERS), default="report", metavar="JOB", help="Default: report.")
@click.option("--response", metavar="COLUMN", help="The column to explain.  [default: a guess]")
@click.option("--table", metavar="NAME", help="The table or view, if DATA is a SQLite database with several.")
def init(data: str | None, job: str, response: str | None, table: str | None) -> None:
    """Write a starter config.yaml for the table in DATA, a file or a SQLite database.

    \b
    To teach, JOB is one of these. All but the last make up data if given none.
      handout, slides  A straight line, worked step by step
      exam             30 papers from sums, with keys
      quiz             30 variants for Moodle
      outliers         A handout on residuals and unusual rows
      interaction      A line for each group, also in Word

    \b
    To analyse:
      report           One predictor, with tests and diagnostics
      calibration      Unknown samples, read from standards
      savings          Later rows against a baseline
      alarm            Fail when the newest row is off
      gap              Groups compared with other things held fixed, as in pay
      forecast         A trend and a season, carried forward
      clusters         Rows in groups, such as pupils in schools
      compare          Models side by side
    """
    from reportgen.jobs.starter import starter_config
    from reportgen.jobs.starter.database import file_named
    from reportgen.terminal import echo

    config, path = Path("config.yaml"), None if data is None else file_named(data)
    text = "" if os.path.lexists(config) else starter_config(path, config, job, response, table)
    try:
        with config.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise OutputError(
            f"{config}: not written: {error.strerror}. Move it away, or run this in another folder."
        ) from None
    echo(f"Wrote {config}, with:")
    for line in text.splitlines():
        if line.startswith(GUESSED_KEYS):
            echo(f"  {line}")
    guesses = "Check these guesses" if path else "Edit it if you like"
    echo(f"{guesses}, then run: reportgen build {config}")


@main.command()
@click.argument("config", type=PATH)
@_set_option
@_as_of_option
def check(config: Path, settings: tuple[str, ...], as_of: datetime | None) -> None:
    """Validate CONFIG, and show how its table is read."""
    from reportgen.config.load import load_job
    from reportgen.terminal import echo

    job = load_job(config, settings=settings, as_of=as_of and as_of.date())
    from reportgen.jobs.describe import describe

    for line in describe(job):
        echo(line)
    echo(f"{config} is valid.")


@main.command()
def schema() -> None:
    """Print the config's JSON Schema, for editors."""
    import json

    from reportgen.config.job import Config

    click.echo(
        json.dumps({"$schema": "https://json-schema.org/draft/2020-12/schema"} | Config.model_json_schema(), indent=2)
    )


def run() -> None:
    """The installed command. It owns its process, so it may tune it in ways that the Python API must not."""
    if sys.getfilesystemencoding() == "ascii" and not sys.flags.utf8_mode:
        # No accent could be typed or be in a file's name. Python can change that only as it starts.
        os.environ.setdefault("PYTHONIOENCODING", "ascii")
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    # Work is shared out by blocks and by documents; BLAS's own threads would only fight over the cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault(
        "PYDANTIC_DISABLE_PLUGINS", "true"
    )  # looking for them reads every installed package's metadata
    gc.set_threshold(200_000, 5, 5)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        main()
    finally:
        gc.freeze()  # spares a last collection, of objects that are all about to go
