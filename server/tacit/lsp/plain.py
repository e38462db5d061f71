"""Our Markdown as plain text, for a client that did not ask for Markdown."""


def plain_text(markdown: str) -> str:
    from markdown_it import MarkdownIt

    parser = MarkdownIt()
    parser.validateLink = lambda url: True  # type: ignore[method-assign]  # It would leave a file: link as it is.
    text, depth = "", 0
    for token in parser.parse(markdown):
        if token.type.endswith(("list_open", "list_close")):
            depth += token.nesting
        if token.level == 0 and token.nesting >= 0 and text:
            text += "\n"
        if token.type == "list_item_open":
            text += "  " * (depth - 1) + "- "
        elif token.type == "inline":
            text += (
                "".join("\n" if each.type.endswith("break") else each.content for each in token.children or ()) + "\n"
            )
        else:
            text += token.content
    return text.strip()
