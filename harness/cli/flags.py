"""Turns the options that `harness.options` declares into a command's flags."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer

from harness.options import Declaration, Kind, Options, ReadOptions, RunOptions, declarations, flag

_PANELS = _DATA, _READING, _RUNNING = "Data", "Reading files", "Running"
_TYPES = {Kind.NUMBER: int, Kind.SWITCH: bool}

Command = Callable[..., None]


def shared_flags(*only: str, without: tuple[str, ...] = ()) -> Callable[[Command], Command]:
    """Give a command these flags (by default, all). It receives them together, as `options`."""
    declared = {name: d for name, d in declarations().items() if d.kind is not Kind.CALLBACK}
    names = [name for name in only or declared if name not in without]
    names.sort(key=lambda name: _PANELS.index(_panel(name)))

    def decorate(command: Command) -> Command:
        @wraps(command)
        def with_flags(**given: Any) -> None:
            options = Options.of({name: given.pop(name) for name in names})
            command(options=options, **given)

        own = [p for p in inspect.signature(command).parameters.values() if p.name != "options"]
        parameters = [*own, *(_parameter(name, declared[name]) for name in names)]
        with_flags.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        with_flags.__annotations__ = {p.name: p.annotation for p in parameters}
        return with_flags

    return decorate


def _panel(name: str) -> str:
    if name in declarations(ReadOptions):
        return _READING
    return _RUNNING if name in declarations(RunOptions) else _DATA


def _parameter(name: str, declared: Declaration) -> inspect.Parameter:
    option = typer.Option(
        f"{flag(name)}/{declared.opposite}" if declared.opposite else flag(name),
        metavar=declared.metavar or None,
        help=declared.help,
        rich_help_panel=_panel(name),
    )
    value_type = list[str] if declared.repeats else _TYPES.get(declared.kind, str)
    annotation: Any = Annotated[value_type | None, option]
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )
