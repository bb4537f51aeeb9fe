"""One Markdown template gives both the Markdown report and the self-contained page."""

import base64
import re
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup, escape

from harness.plain_text import one_line
from harness.report.misses import Review
from harness.report.table import Table, escape_markdown
from harness.store import digest

_SHADES = 3


class _Markdown(str):
    """Is put in as it is. Every other value in a Markdown template is escaped."""


def _finalise(value: object) -> str:
    if isinstance(value, Table):
        return value.to_text("pipe")
    if isinstance(value, _Markdown):
        return value
    return f"{value:,}" if isinstance(value, int) else escape_markdown(str(value))


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _code(text: str) -> _Markdown:
    fence, space = _fence(text, 1), " " * ("`" in text)
    return _Markdown(f"{fence}{space}{one_line(text)}{space}{fence}")


def _code_block(text: str) -> _Markdown:
    return _Markdown(f"{_fence(text, 3)}\n{text}\n{_fence(text, 3)}")


@cache
def _templates(is_html: bool) -> Environment:
    environment = Environment(
        loader=PackageLoader("harness.report"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        autoescape=is_html,
        finalize=None if is_html else _finalise,
    )
    environment.filters |= {"code": _code, "code_block": _code_block, "verbatim": _Markdown}
    return environment


def render(
    template: str,
    context: dict[str, Any],
    plots: dict[str, bytes],
    missed: list[Review],
    weights: dict[str, float],
) -> dict[str, str]:
    """On the page, the table of missed reviews gives way to reviews that open."""
    written = _templates(False).get_template(f"{template}.md.jinja")
    markdown = written.render(context, reviews_go_here=None)
    place = digest(markdown)  # no text in the report can be its own digest
    body = _to_html(written.render(context, reviews_go_here=place), plots)
    before, _, after = body.partition(f"<p>{place}</p>")
    page = _templates(True).get_template("page.html.jinja")
    strongest = max(map(abs, weights.values()), default=0) or 1
    shades = {word: _shade(weight / strongest) for word, weight in weights.items()}
    html = page.render(
        title=context["title"],
        before=Markup(before),
        after=Markup(after),
        missed=missed,
        shades=shades,
    )
    return {"report.md": re.sub(r"\n{3,}(?=#)", "\n\n", markdown), "report.html": html}


def _shade(strength: float) -> str:
    """A CSS class, or nothing for a weight too slight to show."""
    level = min(_SHADES, int(2 * _SHADES * abs(strength)))
    return f"{'pos' if strength > 0 else 'neg'}{level}" if level else ""


def _to_html(markdown: str, plots: dict[str, bytes]) -> str:
    def image(_: Any, tokens: Any, index: int, *__: Any) -> str:
        source, description = tokens[index].attrs["src"], tokens[index].content
        if source not in plots:  # the page loads nothing, so a picture in notes.md is only named
            return str(escape(f"[{description}: {source}]"))
        data = base64.b64encode(plots[source]).decode()
        return f'<img alt="{escape(description)}" src="data:image/svg+xml;base64,{data}">'

    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    parser.add_render_rule("image", image)
    parser.add_render_rule("table_open", lambda *_: '<div class="table"><table>\n')
    parser.add_render_rule("table_close", lambda *_: "</table></div>\n")
    return str(parser.render(markdown))
