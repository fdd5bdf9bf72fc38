"""The exceptions that hvc-mt raises on purpose."""

import sys
from os import PathLike
from typing import Any


class Error(Exception):
    """The base of every error whose message is meant for the user."""


class InputError(Error):
    """A file cannot be used. Prints as ``path:line: problem``."""

    def __init__(self, problem: str, path: str | PathLike[str], line: int | None = None) -> None:
        self.problem = problem
        self.path = path
        self.line = line
        name = "<stdin>" if str(path) == "-" else str(path)
        super().__init__(f"{name}:{line}: {problem}" if line else f"{name}: {problem}")

    def __reduce__(self) -> tuple[Any, ...]:
        # Errors cross process boundaries in parallel builds.
        return InputError, (self.problem, self.path, self.line)


class OutputError(Error):
    """A result cannot be written. What was there before is still whole."""


class UsageError(Error):
    """The arguments of a call are wrong or do not go together."""


class MissingExtraError(Error):
    """A feature needs an optional dependency."""

    def __init__(self, feature: str, extra: str) -> None:
        # The running Python has hvc-mt already, so its pip adds only what the extra lacks.
        command = f'{sys.executable} -m pip install "hvc-mt[{extra}]"'
        super().__init__(f"{feature} needs the [{extra}] extra. To install it, run:\n  {command}")
