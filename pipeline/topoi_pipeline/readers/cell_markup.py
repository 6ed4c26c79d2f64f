"""The HTML that databases and web archives leave in a table's cells."""

import re
from html import unescape
from html.entities import html5

from lxml import etree

from topoi_pipeline.readers.html import html_text
from topoi_pipeline.readers.markup import html_tree

_AROUND_TEXT = (
    "a|article|b|big|blockquote|body|center|cite|dd|del|div|dl|dt|em|figcaption|figure|font|footer|h[1-6]"
    "|header|html|i|ins|li|mark|nav|ol|p|pre|section|small|span|strong|sub|sup|table|tbody|td|th|thead|tr|u|ul"
)
_NAMES = f"{_AROUND_TEXT}|br|head|hr|img|link|meta|script|style|title"
# <I> alone may be an editor's addition or a ticker symbol, and a text may quote a script.
_MARKUP = re.compile(rf"</(?:{_AROUND_TEXT})\s*>|<br\s*/?>|\A\s*<p>", re.I)
# The angle brackets of <sic> or <ida@example.org> belong to the text.
_NO_TAG = re.compile(
    rf"<(?!(?:{_NAMES})(?:\s*/?>|\s+[\w-]+=)|[!?/])(?=([^\s<>]*>?))(?![^<>]*=[\"']|[^<>]*/>)", re.I
)
_ENTITY = re.compile(r"&(#\d{1,7};|#x[0-9a-fA-F]{1,6};|\w{2,30};)")
# Trove makes a span of each printed line.
_LINE_END = re.compile(r"(?<=[-¬⸗])\s*</span>\s*(?=<span)")


def without_markup(text: str) -> str:
    if "<" in text and _MARKUP.search(text):
        closed = {f"{name.lower()}>" for name in re.findall(r"</([\w:-]+)", text)}
        text = _NO_TAG.sub(lambda start: "<" if start[1].lower() in closed else "&lt;", text)
        root = html_tree(
            _LINE_END.sub("</span><br>", re.sub(r"(?<=[-¬⸗])\n", "<br>", text).replace("\n\n", "<p>"))
        )
        etree.strip_elements(root, "head", "script", "style", "nav", "del", with_tail=False)
        return html_text(root)
    if "&" in text:
        return _ENTITY.sub(
            lambda one: unescape(one[0]) if one[1][0] == "#" or one[1] in html5 else one[0], text
        )
    return text
