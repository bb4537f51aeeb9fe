"""One Markdown template gives both the Markdown report and the self-contained page."""

import re
import shlex
from functools import cache
from typing import Any
from uuid import uuid4

from jinja2 import Environment, FileSystemBytecodeCache, PackageLoader, StrictUndefined
from markupsafe import Markup

from harness.errors import plural
from harness.plain_text import one_line
from harness.report.render.html import WIDTHS, contents_list, to_html
from harness.report.tables.table import Table, escape_markdown


class _Markdown(str):
    """Markdown that is inserted unchanged. Every other value in a template is escaped."""


def _finalise(value: object) -> str:
    if isinstance(value, _Markdown):
        return value
    return f"{value:,}" if isinstance(value, int) else escape_markdown(str(value))


def _captioned(table: Table, caption: str) -> _Markdown:
    """A table with its caption above, and the meaning of its marks below."""
    parts = [f"*{escape_markdown(caption)}*", table.to_text("pipe")]
    return _Markdown("\n\n".join([*parts, *map(escape_markdown, table.notes)]))


def _css_string(text: str) -> Markup:
    return Markup('"' + "".join(f"\\{ord(letter):06x}" for letter in text) + '"')


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _code(text: str) -> _Markdown:
    fence, space = _fence(text, 1), " " if "`" in text else ""
    return _Markdown(f"{fence}{space}{one_line(text)}{space}{fence}")


def _code_block(text: str, language: str = "") -> _Markdown:
    return _Markdown(f"{_fence(text, 3)}{language}\n{text}\n{_fence(text, 3)}")


@cache
def _templates(is_html: bool) -> Environment:
    environment = Environment(
        loader=PackageLoader("harness.report.render"),
        bytecode_cache=FileSystemBytecodeCache(),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        autoescape=is_html,
        finalize=None if is_html else _finalise,
    )
    environment.filters |= {"code": _code, "code_block": _code_block, "verbatim": _Markdown}
    environment.filters |= {"captioned": _captioned, "css_string": _css_string, "plural": plural}
    environment.filters["quoted"] = shlex.quote
    return environment


def render(template: str, context: dict[str, Any], plots: dict[str, bytes]) -> dict[str, str]:
    """Render a template to report.md and report.html, by their file names."""
    written = _templates(False).get_template(f"{template}.md.jinja")
    slot = uuid4().hex  # stands where more is put in later; no user's text can be the same
    markdown, for_the_page = (
        written.render(context, slot=slot, is_page=is_page) for is_page in (False, True)
    )
    contents = contents_list(markdown)
    body = to_html(for_the_page.replace(f"contents {slot}", contents), plots)
    page = _templates(True).get_template("page.html.jinja")
    html = page.render(
        context, widths=WIDTHS, parts=list(map(Markup, body.split(f"<p>{slot}</p>")))
    )
    markdown = re.sub(r"\n{3,}(?=[#*])", "\n\n", markdown.replace(f"contents {slot}", contents))
    return {"report.md": markdown, "report.html": html}
