"""One Markdown template gives both the Markdown report and the self-contained page."""

import base64
import re
import shlex
from collections import Counter
from functools import cache
from typing import Any
from urllib.parse import quote
from uuid import uuid4

from jinja2 import (
    Environment,
    FileSystemBytecodeCache,
    PackageLoader,
    StrictUndefined,
    pass_context,
)
from markupsafe import Markup

from harness.errors import plural
from harness.plain_text import one_line
from harness.report.render.html import WIDTHS, contents_list, to_html
from harness.report.tables.table import Table, escape_markdown
from harness.storage.hashing import code_version


class _Markdown(str):
    """Markdown that is inserted unchanged. Every other value in a template is escaped."""


def _finalise(value: object) -> str:
    if isinstance(value, _Markdown):
        return value
    return f"{value:,}" if isinstance(value, int) else escape_markdown(str(value))


class _Document:
    """One pass over a template, for report.md or for the page. It numbers tables and figures."""

    def __init__(self, context: dict[str, Any], is_page: bool) -> None:
        self._context, self._is_page = context, is_page
        self._numbers = Counter[str]()
        self.grids: set[str] = set()  # the captions of tables that keep their shape on a phone
        self.embedded: dict[str, str] = {}  # HTML, by the word that stands for it in the Markdown

    def render(self, template: str) -> str:
        """The Markdown of a template."""
        values = self._context | {"document": self, "is_page": self._is_page}
        return _templates(False).get_template(f"{template}.md.jinja").render(values)

    def numbered(self, kind: str, caption: str) -> str:
        """A caption with the next number of a table or a figure."""
        self._numbers[kind] += 1
        return f"{kind} {self._numbers[kind]}. {caption}"

    def caption(self, text: str, is_grid: bool = False) -> _Markdown:
        """The caption of the table that follows."""
        numbered = self.numbered("Table", text)
        if is_grid:
            self.grids.add(one_line(numbered))
        return _Markdown(f"*{escape_markdown(numbered)}*")

    def figure(self, path: str, caption: str) -> _Markdown:
        """A plot with its caption."""
        numbered = self.numbered("Figure", caption)
        if self._is_page:
            data = base64.b64encode(self._context["plots"][path].svg).decode()
            return self.html("figure", data=data, description=caption, caption=numbered)
        return _Markdown(f"![{escape_markdown(caption)}]({path})\n\n*{escape_markdown(numbered)}*")

    def link(self, text: str, folder: str) -> _Markdown:
        """A link to the report in another folder."""
        file = "report.html" if self._is_page else "report.md"
        return _Markdown(f"[{escape_markdown(text)}]({quote(folder)}/{file})")

    def html(self, template: str, **values: object) -> _Markdown:
        """A part of the page that Markdown cannot express."""
        word = uuid4().hex  # no user's text can be the same
        written = _templates(True).get_template(f"{template}.html.jinja")
        self.embedded[word] = written.render(self._context | values)
        return _Markdown(word)


@pass_context
def _captioned(context: Any, table: Table, caption: str, is_grid: bool = False) -> _Markdown:
    """A table with its caption above, and the meaning of its marks below."""
    parts = [context["document"].caption(caption, is_grid), table.to_text("pipe")]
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
        # A compiled template depends on the filters too, so other code must not reuse it.
        bytecode_cache=FileSystemBytecodeCache(pattern=f"{code_version()[:16]}-%s.cache"),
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


def render(template: str, context: dict[str, Any]) -> dict[str, str]:
    """Render a template to report.md and report.html, by their file names."""
    slot = uuid4().hex  # stands for the list of contents
    context = context | {"contents": slot}
    markdown, document = (
        _Document(context, is_page=False).render(template),
        _Document(context, True),
    )
    contents = contents_list(markdown)
    body = to_html(document.render(template).replace(slot, contents), document.grids)
    for word, html in document.embedded.items():
        body = body.replace(f"<p>{word}</p>", html)
    page = _templates(True).get_template("page.html.jinja")
    return {
        "report.md": re.sub(r"\n{3,}(?=[#*])", "\n\n", markdown.replace(slot, contents)),
        "report.html": page.render(context, widths=WIDTHS, body=Markup(body)),
    }
