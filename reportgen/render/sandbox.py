"""The Jinja environment. A user's template runs sandboxed, and reads only what its config owns."""

import base64
import mimetypes
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from jinja2 import BaseLoader, Environment, StrictUndefined, TemplateNotFound, TemplateSyntaxError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from reportgen.about import TEMPLATES
from reportgen.config.job import Job
from reportgen.config.text import read_text
from reportgen.errors import ConfigError, ReportgenError

MOST_FILE_BYTES = 10_000_000
OWN = "./"  # marks a name as the user's file, even if a built-in template has the same name


class OwnFiles:
    """The files that a config's templates may read, and a record of those that they did."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.read: set[Path] = set()

    def find(self, name: str) -> Path:
        """In the config's folder, or else beside one of its templates."""
        beside = [self.job.locate(template).parent / name for template in self.job.config.template]
        return next((path for path in (self.job.locate(name), *beside) if path.is_file()), self.job.locate(name))

    def locate(self, name: str) -> Path:
        path = self.find(name).resolve()
        named = {file.resolve() for file in self.job.named_files}
        if path not in named and not path.is_relative_to(self.job.folder.resolve()):
            raise ConfigError(f"'{name}' is outside the config's folder, so a template may not read it.")
        if not path.is_file():
            raise ConfigError(f"{self.job.locate(name)}: there is no such file.")
        self.read.add(path)
        return path

    def text(self, name: str) -> str:
        return read_text(self.locate(name), MOST_FILE_BYTES)

    def data_url(self, name: str) -> str:
        path = self.locate(name)
        kind = mimetypes.guess_type(path.name)[0] or ""
        if (
            kind not in ("image/png", "image/jpeg", "image/gif", "image/svg+xml", "image/webp")
            or path.stat().st_size > MOST_FILE_BYTES
        ):
            raise ConfigError(
                f"{name}: give a PNG, JPEG, GIF, WebP or SVG picture of at most {MOST_FILE_BYTES // 10**6} MB."
            )
        return f"data:{kind};base64,{base64.b64encode(path.read_bytes()).decode()}"


class _Loader(BaseLoader):
    def __init__(self, files: OwnFiles | None) -> None:
        self.files = files

    def get_source(self, environment: Environment, template: str) -> tuple[str, str, Callable[[], bool]]:
        built_in = TEMPLATES / (template if template.endswith((".j2", ".css")) else f"{template}.html.j2")
        if not template.startswith((OWN, "/")) and ".." not in template and built_in.is_file():
            return built_in.read_text(encoding="utf-8"), str(built_in), lambda: True
        if self.files is None:
            raise TemplateNotFound(template)
        name = template.removeprefix(OWN)
        if not self.files.find(name).exists():
            raise TemplateNotFound(name)
        return self.files.text(name), str(self.files.locate(name)), lambda: True


def _environment(kind: type[Environment], files: OwnFiles | None) -> Environment:
    return kind(
        loader=_Loader(files),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )


@cache
def built_in_environment() -> Environment:
    return _environment(Environment, None)


def own_environment(files: OwnFiles) -> Environment:
    return _environment(ImmutableSandboxedEnvironment, files)


@contextmanager
def blaming_templates(files: OwnFiles) -> Iterator[None]:
    """Turn a fault in a user's template into a message with its file and line."""
    try:
        yield
    except TemplateSyntaxError as error:
        raise ConfigError(f"{error.filename}, line {error.lineno}: {error.message}") from None
    except Exception as error:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if Path(frame.filename) in files.read]
        if not frames:
            raise
        cause = str(error) if isinstance(error, ReportgenError) else f"{type(error).__name__}: {error}"
        raise ConfigError(f"{frames[-1].filename}, line {frames[-1].lineno}: {cause}") from None
