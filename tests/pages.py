"""The code blocks of a Markdown page."""

import re
import textwrap

_FENCE = re.compile(r"^( *)```(\w*)([^\n]*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)


def code_blocks(page):
    """Yield the language, the title if any, and the code of each fenced block."""
    for _, language, details, code in _FENCE.findall(page.read_text(encoding="utf-8")):
        title = re.search(r'title="([^"]+)"', details)
        yield language, title and title[1], textwrap.dedent(code)


def code_in(page, language):
    """Return the code of all the blocks of one language, joined."""
    return "\n".join(code for found, _, code in code_blocks(page) if found == language)
