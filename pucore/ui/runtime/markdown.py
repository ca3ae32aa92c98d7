"""Keeping text from files, lists and links from being read as Markdown."""

import re


def plain(text: object) -> str:
    """Escape `text` for anything that renders Markdown: labels, captions, titles and alerts."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(str(text).split()))
    # Addresses, emoji codes and icons are picked out after unescaping; a word joiner stops that.
    return re.sub(r"(\\[:@](?=\S)|(?i:www))", "\\1\u2060", escaped)
