"""Office Math Markup Language (OMML), the notation of editable Word equations."""

from collections.abc import Callable

from stepkey.document.notations import GAP, MINUS, THIN, Notation, UnaryFormatter

_CHARACTERS = {MINUS: "−", GAP: "\u2003", THIN: "\u2009", ",": ",\u2009"}
# Any other sign is marked as literal, or LibreOffice would read it as its own syntax.
_OPERATORS = frozenset("+−×÷·±=≈<>≤≥≠∩∪∈")


def _make_element_formatter(tag: str, *child_tags: str, properties: str = "") -> Callable[..., str]:
    """Return a function that formats the element `tag`, with one argument per child tag."""
    children = "".join(f"<m:{child_tag}>{{}}</m:{child_tag}>" for child_tag in child_tags)
    return f"<m:{tag}>{properties}{children}</m:{tag}>".format


def create_omml_notation(escape_text: UnaryFormatter) -> Notation:
    """Return the OMML notation. `escape_text` escapes text for XML."""

    def format_run(text: str, style: str = "") -> str:
        properties = f"<m:rPr><m:{style}/></m:rPr>" if style else ""
        return f'<m:r>{properties}<m:t xml:space="preserve">{escape_text(text)}</m:t></m:r>'

    def format_sign(name: str) -> str:
        character = _CHARACTERS.get(name, name)
        return format_run(character, "" if character in _OPERATORS else "lit")

    no_degree = '<m:radPr><m:degHide m:val="1"/></m:radPr><m:deg/>'
    return Notation(
        number=format_run,
        variable=format_run,
        text=lambda text: format_run(text, "nor"),
        sign=format_sign,
        brackets=_make_element_formatter("d", "e"),
        square_root=_make_element_formatter("rad", "e", properties=no_degree),
        root=_make_element_formatter("rad", "deg", "e"),
        fraction=_make_element_formatter("f", "num", "den"),
        power=_make_element_formatter("sSup", "e", "sup"),
        subscript=_make_element_formatter("sSub", "e", "sub"),
        row="".join,
    )
