"""The one menu for passing a view on: its link, the code that embeds it, and its files."""

from collections.abc import Iterable, Mapping

from markupsafe import Markup

from .markup import div, fold, span, tag

OWN_DATA = "A link cannot carry what you added here, such as your own list, sheet or concept."


def left_out(shows_own_data: bool, too_long: Iterable[str]) -> str:
    """What a link to the view would lack, given the keys of the settings that are too long for one."""
    sentences = [OWN_DATA] if shows_own_data else []
    if names := " and ".join(key.replace("_", " ") for key in too_long):
        sentences.append(f"The link leaves out what is too long for one: {names}.")
    return " ".join(sentences)


def draw(downloads: Mapping[str, list[Markup]], lacking: str) -> Markup:
    """`downloads` are buttons under their headings. modules/core/sharing.js does the copying."""
    embed = "Copy the code that puts this view in slides"
    copies = div(
        "row",
        tag("button", "Copy link", css="action", type="button", id="ed-copy"),
        tag("button", "Embed", css="action", type="button", id="ed-embed", title=embed),
    )
    groups = [
        div("saves", span("", heading), span("", *buttons), role="group", aria_label=heading)
        for heading, buttons in downloads.items()
    ]
    sheet = div(
        "sheet",
        copies,
        tag("p", lacking, css="notice", id="ed-lacking") if lacking else "",
        span("side", "Download") if groups else "",
        *groups,
    )
    return fold("Share", sheet, css="menu share")
