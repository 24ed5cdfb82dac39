"""The packaged rules, and which source a document belongs to."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from shlex import quote
from urllib.parse import unquote, urlsplit

from grantha_contracts.rules import Rules, Source

UNKNOWN_SOURCE = "unknown"
INDEXES = {
    "karnatik.com": "https://www.karnatik.com/lyrics.shtml",
    "shivkumar.org": "https://www.shivkumar.org/music/index.html",
    "swathithirunalfestival.org": "https://swathithirunalfestival.org/swathi-thirunal/compositions",
    "guru-guha.blogspot.com": "https://guru-guha.blogspot.com/2009/04/dikshitar-kritis-alphabetical-list.html",
    "thyagaraja-vaibhavam.blogspot.com": (
        "https://thyagaraja-vaibhavam.blogspot.com/2009/03/tyagaraja-kritis-alphabetical-list.html"
    ),
    "syamakrishnavaibhavam.blogspot.com": (
        "https://syamakrishnavaibhavam.blogspot.com/2011/03/alphabetica-list-of-kritis.html"
    ),
}

_BLOGSPOT_COUNTRY = re.compile(r"\.blogspot(\.com?)?\.[a-z]{2}$")


@cache
def packaged_rules() -> Rules:
    text = files("grantha_carnatic").joinpath("data/rules.toml").read_text(encoding="utf-8")
    return Rules.model_validate(tomllib.loads(text))


def site_name(host: str) -> str:
    """One name for the hosts that serve one site: with `www.` or not, and Blogger's country domains.

    Every source's name goes through it, so `WWW.Guruguha.org/` is `guruguha.org`.
    """
    return _BLOGSPOT_COUNTRY.sub(".blogspot.com", host.strip().lower().removeprefix("www.").rstrip("/"))


def with_site_names(rules: Rules) -> Rules:
    """Stored rules may name a source as it was typed. One that is listed twice shows only what both allow."""
    sources: dict[str, Source] = {}
    for source in rules.sources:
        first = sources.get(name := site_name(source.name), source)
        sources[name] = first.but(name=name, public=tuple(filter(source.public.__contains__, first.public)))
    return rules if (*sources.values(),) == rules.sources else rules.but(sources=tuple(sources.values()))


def how_to_move(document: str, source: str) -> str:
    """The command that files a document under another source."""
    name = unquote(urlsplit(document).path) if document.startswith("file:") else document
    name = document if name.startswith("/uploads/") else name
    return f"`grantha retract --document {quote(name)} --move-to {quote(source)} --reason WHY`"


def source_of(rules: Rules, url: str, requested: str | None = None, canonical: str | None = None) -> Source:
    """The source of the document at `url`, whose page may declare a `canonical` link.

    A listed site that the document shows itself to be from outranks the `requested` name, so that
    one `--source` for a mixed folder can't lend its tier to a blog. Only a saved page is believed
    about its canonical link: a page on the web could claim any site.
    """
    own = _site_at(url) or _site_at(canonical or "")
    is_listed = own and any(source.name == own for source in rules.sources)
    return rules.source(own if is_listed else site_name(requested or "") or own or UNKNOWN_SOURCE)


def typed_source(rules: Rules, url: str, named: str) -> Source:
    """The source of a transcription. It may take a listed book's tier, but not that of a listed site."""
    source = source_of(rules, url, named)
    is_borrowed = "." in source.name and source.name != _site_at(url) and source in rules.sources
    return rules.source(f"typed-from-{source.name}") if is_borrowed else source


def _site_at(url: str) -> str:
    try:
        parts = urlsplit(url)
    except ValueError:
        return ""
    return site_name(parts.hostname or "") if parts.scheme != "file" else ""
