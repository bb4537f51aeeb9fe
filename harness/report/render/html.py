"""From a report's Markdown to the body of its page, whose tables fit any width."""

import re
from collections import Counter
from collections.abc import Container, Iterator
from itertools import cycle
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import escape

from harness.report.tables.table import escape_markdown

WIDTHS = range(16, 64, 4)  # in ems; style.css stacks a table's cells where it has less room
_LONG_WORD = 16  # characters; a longer one may be broken
_SHORT_WORD = 7  # a longer one may be broken in a table that keeps its shape
_LETTER, _PADDING = 0.6, 1.1  # in ems
_FEWEST_FOR_CONTENTS = 4


def contents_list(markdown: str) -> str:
    """A list with a link to each section, unless there are few."""
    without_code = re.sub(r"(?ms)^(`{3,}).*?^\1", "", markdown)
    tokens = _parser().parse("\n".join(re.findall("(?m)^#.*", without_code)))
    sections = [pair for token, *pair in _headings(tokens) if token.tag == "h2"]
    if len(sections) < _FEWEST_FOR_CONTENTS:
        return ""
    links = (f"- [{escape_markdown(title)}](#{anchor})" for title, anchor in sections)
    return "\n".join(["**Contents**", "", *links])


def to_html(markdown: str, grids: Container[str]) -> str:
    """The body of the page. The tables with the captions in `grids` are never stacked."""
    parser = _parser()
    parser.add_render_rule("image", _name_image)
    parser.add_render_rule("link_open", _open_link)
    parser.add_render_rule("table_open", _open_table)
    parser.add_render_rule("table_close", lambda *_: "</table></div>\n")
    tokens = parser.parse(markdown)
    for token, _, anchor in _headings(tokens):
        token.attrs["id"] = anchor
    for index, token in enumerate(tokens):
        if token.type == "table_open":
            _take_caption(tokens, index)
            _label_cells(tokens, index)
            if token.meta.get("caption") in grids:
                token.meta["class"] = "grid"
        elif token.type == "bullet_list_open" and tokens[index - 2].content == "**Contents**":
            token.attrs["class"] = "contents"
    html = parser.renderer.render(tokens, parser.options, {})
    return re.sub(r"(\([\d.]+–[\d.]+\))</td>", r'<span class="interval">\1</span></td>', html)


def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark", {"html": False}).enable("table")


def _text(inline: Token) -> str:
    return "".join(child.content for child in inline.children or ())


def _headings(tokens: list[Token]) -> Iterator[tuple[Token, str, str]]:
    """Each heading, its text, and the anchor that GitHub would give it."""
    seen: Counter[str] = Counter()
    for index, token in enumerate(tokens):
        if token.type == "heading_open":
            title = _text(tokens[index + 1])
            anchor = re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
            yield token, title, f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
            seen[anchor] += 1


def _take_caption(tokens: list[Token], table: int) -> None:
    """A paragraph in italics just above a table is its caption."""
    if table >= 3 and tokens[table - 1].type == "paragraph_close":
        opening, inline, closing = tokens[table - 3 : table]
        if re.fullmatch(r"\*[^*].*\*", inline.content):
            tokens[table].meta["caption"] = _text(inline)
            opening.hidden, closing.hidden, inline.children = True, True, []


def _label_cells(tokens: list[Token], table: int) -> None:
    """Give each cell its column's heading, for when it is stacked, and the table its width."""
    end = next(n for n in range(table, len(tokens)) if tokens[n].type == "table_close")
    cells = [
        (tokens[n], _text(tokens[n + 1]))
        for n in range(table, end)
        if tokens[n].type in ("th_open", "td_open")
    ]
    headings = [text for cell, text in cells if cell.tag == "th"]
    longest = [0] * len(headings)
    for (cell, text), column in zip(cells, cycle(range(len(headings)))):
        length = max(map(len, text.split()), default=0)
        longest[column] = max(longest[column], min(length, _LONG_WORD))
        if cell.tag == "td":
            cell.attrs["data-label"] = headings[column]
        if length > _LONG_WORD or len(text) > 2 * _LONG_WORD:
            cell.attrs["class"] = "long"
        elif length > _SHORT_WORD:
            cell.attrs["class"] = "breakable"
    needed = _LETTER * sum(longest) + _PADDING * len(longest)
    width = next((width for width in WIDTHS if width >= needed), "more")
    tokens[table].meta["class"] = f"needs-{width}"


def _name_image(_: Any, tokens: list[Token], index: int, *__: Any) -> str:
    """The page loads nothing, so a picture in notes.md is only named."""
    return str(escape(f"[{tokens[index].content}: {tokens[index].attrs['src']}]"))


def _open_table(_: Any, tokens: list[Token], index: int, *__: Any) -> str:
    meta = tokens[index].meta
    caption = escape(meta.get("caption", ""))
    caption_element = f"<caption>{caption}</caption>" if caption else ""
    return (
        f'<div class="table" role="region" tabindex="0" aria-label="{caption or "Table"}">'
        f'<table class="{meta["class"]}">{caption_element}\n'
    )


def _open_link(renderer: Any, tokens: list[Token], index: int, *rest: Any) -> str:
    """Render a link. One to a quoted sentence gets an id, so that the sentence can link back."""
    target = str(tokens[index].attrs["href"])
    if target.startswith("#quoted-"):
        tokens[index].attrs["id"] = f"from-{target[1:]}"
    return str(renderer.renderToken(tokens, index, *rest))
