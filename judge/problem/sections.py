"""The parts of a Markdown text under its second-level headings."""

import itertools


def sections(text: str) -> dict[str, str]:
    """By heading, in order. A line in a code block is no heading."""
    from markdown_it import MarkdownIt  # it is slow to import

    lines = text.splitlines()
    starts = [
        (title.content.strip("`"), opening.map[0], opening.map[1])
        for opening, title in itertools.pairwise(MarkdownIt().parse("\n".join(lines)))
        if (opening.type, opening.tag, opening.level) == ("heading_open", "h2", 0) and opening.map
    ]
    ends = [start for _, start, _ in starts[1:]] + [len(lines)]
    return {
        title: "\n".join(lines[body:end]).strip("\n")
        for (title, _, body), end in zip(starts, ends, strict=False)
    }
