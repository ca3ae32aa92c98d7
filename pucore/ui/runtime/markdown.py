"""Keeping text from files, lists and links from being read as Markdown."""

import re

#: A message names the command line's way in brackets, which a page leaves out.
_COMMAND_LINE = re.compile(r" \((?:(?:pucore (?:build|embed)|--[a-z])[\w =,-]*|run: .*)\)")


def plain(text: object) -> str:
    """Escape `text` for anything that renders Markdown: labels, captions, titles and alerts."""
    words = " ".join(str(text).split())
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", words)
    # Addresses, emoji codes and icons are picked out after unescaping; a word joiner stops that.
    return re.sub(r"(\\[:@](?=\S)|(?i:www))", "\\1\u2060", escaped)


def message(text: object) -> str:
    """`plain`, for an error or a note that the commands give too."""
    return plain(_COMMAND_LINE.sub("", str(text)))
