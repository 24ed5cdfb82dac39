"""Brings facts from public lists into the reference tables, and names each row's sources.

Usage: python tools/build_reference.py FOLDER, where the folder has the lists that the tables' README credits.
It only adds and checks, so a second run changes nothing.
"""

import csv
import json
import math
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from rapidfuzz import fuzz, process

from grantha_carnatic.music.melas import scale_of
from grantha_carnatic.names.keys import blurred, name_key, skeleton
from grantha_carnatic.names.reference import Reference
from grantha_carnatic.text.keys import match_key

DATA = Path(__file__).parents[1] / "libs/carnatic/grantha_carnatic/data"
RAGA_COLUMNS = ("id", "name", "mela", "aliases", "arohanam", "avarohanam", "source", "is_rare")
COMPOSER_COLUMNS = ("id", "name", "aliases", "born", "died", "languages", "signatures", "deity_id")
OWN, INDEX = "model-written", "kutcheri-log"
SITES = {
    "Karnatik.com": "karnatik.com",
    "Shivkumar.org": "shivkumar.org",
    "SwathiThirunal.in": "swathithirunal.in",
    "Thyagaraja": "thyagaraja-vaibhavam.blogspot.com",
    "Guru": "guru-guha.blogspot.com",
}
TOWNS = ("Tanjore",)
"""What an index gives as a composer, and is only where one lived."""
RESPELT, SLIP = 85, 88
NEAR_KM = 2
Row = dict[str, str]


class Claim(NamedTuple):
    source: str
    name: str
    mela: str
    up: str
    down: str

    @property
    def is_in_its_mela(self) -> bool:
        return {*self.up.split(), *self.down.split()} <= set(scale_of(int(self.mela)))


def read(path: Path) -> list[Row]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def save(name: str, rows: list[Row], columns: tuple[str, ...]) -> None:
    with (DATA / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, columns, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def names_of(row: Row) -> list[str]:
    return [row["name"], *filter(None, row["aliases"].split("; "))]


@cache
def key(name: str) -> str:
    return blurred(name_key("raga", name))


def claims(folder: Path) -> Iterator[Claim]:
    lists = (
        ("PyCarnatic", "pycarnatic-ragas.csv", ("Name", "mELakartha", "Aroganam", "Avaroganam")),
        ("Wikipedia", "wikipedia-janya-ragas.csv", ("name", "parent", "arohanam", "avarohanam")),
    )
    for source, file, columns in lists:
        for row in read(folder / file):
            name, mela, up, down = (" ".join(row[each].replace("^", "").split()) for each in columns)
            mela = mela or row.get("melakarta", "")
            if (
                mela.isdigit()
                and re.fullmatch(r"((S|P|[RGDN][123]|M[12]) ?)+", f"{up} {down}")
                and up
                and down
            ):
                yield Claim(source, re.sub(r"\s*[-({].*", "", name).title(), mela, up, down)


def dunya(path: Path, kind: str) -> list[list[str]]:
    """The names of each entity."""
    names = defaultdict(list)
    for each in json.loads(path.read_text("utf-8")):
        if each["model"] == f"carnatic.{kind}":
            names[each["pk"]][:0] = [each["fields"]["common_name"].title(), each["fields"]["name"]]
        elif each["model"] == f"carnatic.{kind}alias":
            names[each["fields"][kind]].append(each["fields"]["name"].title())
    return list(names.values())


def rows_for(claim: Claim, rows: list[Row]) -> list[Row]:
    """A name that is only like a row's must come with its mela."""
    name = key(claim.name)
    if named := [row for row in rows if name in map(key, names_of(row))]:
        return named
    for row in (each for each in rows if each["mela"] == claim.mela):
        keys = map(key, names_of(row))
        if any(fuzz.ratio(name, each) >= RESPELT or skeleton(name) == skeleton(each) for each in keys):
            return [row]
    return []


def with_facts(row: Row, said: list[Claim], is_in_dunya: bool) -> Row:
    """The scale is the one that most lists give under its mela. One list alone must keep to the mela."""
    agreeing = [each for each in said if each.mela == row["mela"]]
    if not agreeing and row["mela"] and "(" not in row["name"]:  # schools file one scale under several melas
        agreeing = [each for each in said if each._replace(mela=row["mela"]).is_in_its_mela]
    votes = Counter((up, down) for _, up, down in dict.fromkeys((c.source, c.up, c.down) for c in agreeing))
    sound = [each for each in agreeing if votes[each.up, each.down] > 1 or each.is_in_its_mela]
    sound = sound or (
        agreeing if len({each.source for each in agreeing}) > 1 else []
    )  # both take a foreign note
    best = max(sound, key=lambda each: votes[each.up, each.down], default=None)
    sources = [*dict.fromkeys(each.source for each in agreeing), *["Dunya"] * is_in_dunya]
    scale = {"arohanam": best.up, "avarohanam": best.down} if best else {}
    return row | scale | {"source": "; ".join(sources) or OWN}


def ragas(folder: Path) -> None:
    melakartas, janyas = read(DATA / "melakartas.csv"), read(DATA / "janyas.csv")
    said: dict[str, list[Claim]] = defaultdict(list)
    everything, spellings = list(claims(folder)), dunya(folder / "dunya-raaga.json", "raaga")
    with_aliases([*melakartas, *janyas], spellings, "raga")
    for claim in everything:
        melas = {each.mela for each in everything if each.name == claim.name}
        if claim.is_in_its_mela and len(melas) == 1 and not rows_for(claim, [*melakartas, *janyas]):
            slug = "-".join(claim.name.lower().split())
            janyas.append(
                {"id": slug, "name": claim.name, "mela": claim.mela, "aliases": "", "is_rare": "yes"}
            )
    for claim in everything:
        for row in rows_for(claim, [*melakartas, *janyas]):
            said[row["id"]].append(claim)
    in_dunya = with_aliases([*melakartas, *janyas], spellings, "raga")
    for row in melakartas:
        up = " ".join([*scale_of(int(row["mela"])), "S"])
        facts = with_facts(row, said[row["id"]], row["id"] in in_dunya)
        row |= facts | {"arohanam": up, "avarohanam": " ".join(reversed(up.split()))}
    save("melakartas", melakartas, RAGA_COLUMNS[:-1])
    janyas = [with_facts(row, said[row["id"]], row["id"] in in_dunya) for row in janyas]
    save("janyas", sorted(janyas, key=lambda row: int(row["mela"] or 99)), RAGA_COLUMNS)


def with_aliases(rows: list[Row], entities: list[list[str]], kind: str) -> set[str]:
    """Adds the spellings that no row has and that are like a row's own. Returns the rows that are listed."""
    owners = defaultdict(list)
    for row in rows:
        for each in {name_key(kind, name) for name in names_of(row)}:
            owners[each].append(row)
    listed = set()
    for names in entities:
        found = next(filter(None, (owners.get(name_key(kind, name)) for name in names)), [])
        if len(found) == 1:
            (row,) = found
            listed.add(row["id"])
            for name in names:
                spelt = name_key(kind, name)
                is_like = any(fuzz.ratio(spelt, name_key(kind, own)) >= RESPELT for own in names_of(row))
                if is_like and spelt not in owners:
                    owners[spelt].append(row)
                    row["aliases"] = "; ".join([*names_of(row)[1:], name])
    return listed


def talas(folder: Path) -> None:
    rows = read(DATA / "talas.csv")
    listed = with_aliases(rows, dunya(folder / "dunya-taala.json", "taala"), "tala")
    rows = [row | {"source": "Dunya" if row["id"] in listed else OWN} for row in rows]
    save("talas", rows, ("id", "name", "aliases", "source"))


def credits(folder: Path) -> Iterator[tuple[str, list[str], str]]:
    """For each song of the two indexes: its composer as printed, the sites that have it, and its opening."""
    for song in json.loads((folder / "five-site-index.json").read_text("utf-8")):
        sites = [SITES[link["label"].split()[0]] for link in song["links"]]
        yield song["composer"] or "", sites, song.get("pallavi") or ""
    for song in json.loads((folder / "shivkumar-index.json").read_text("utf-8"))["items"]:
        yield song.get("composer") or "", [SITES["Shivkumar.org"]], ""


def composers(folder: Path) -> None:
    """Adds each person whom an index credits and no row names. The indexes give no fact but the name.

    Two spellings are one person only if the resolver takes them so. A name that merely resembles a row's
    is reported and left out, since it may be a slip or may be somebody else.
    """
    rows, known = read(DATA / "composers.csv"), Reference()
    owners = {name_key("composer", name): row for row in rows for name in names_of(row)}
    sites: dict[str, set[str]] = defaultdict(set)
    sung: set[str] = set()
    for printed, listing, opening in credits(folder):
        sung.update(map(match_key, opening.split()))
        name = " ".join(re.sub(r"\b([A-Z])\b\.?", r"\1. ", printed.partition(". Learnt")[0]).split())
        meant = known.resolve("composer", name).entity
        spelt = name_key("composer", meant.name if meant else name)
        if not name or name in TOWNS or known.resolve("raga", name).entity:
            continue
        if spelt not in owners:
            if like := process.extractOne(spelt, list(owners), scorer=fuzz.ratio, score_cutoff=SLIP):
                print(f"Left out {name}, which is like {owners[like[0]]['name']}", file=sys.stderr)
                continue
            slug = "-".join(re.findall("[a-z]+", name.lower()))
            rows.append(owners.setdefault(spelt, {"id": slug, "name": name, "aliases": "", "source": ""}))
        if len(set(listing)) == 1:  # a row that joins several sites doesn't say whose credit it gives
            sites[owners[spelt]["id"]].update(listing)
    for row in (each for each in rows if each["source"] != OWN):
        row["source"] = "; ".join(sorted(sites[row["id"]])) or row["source"] or INDEX
        row["is_rare"] = "yes" if any(may_be_sung(name, sung) for name in names_of(row)) else ""
    save("composers", rows, (*COMPOSER_COLUMNS, "source", "is_rare"))


def may_be_sung(name: str, sung: set[str]) -> bool:
    """Whether a line of lyric could be this name: it is one word, or each of its words is in some pallavi."""
    words = name.removesuffix(" Swami").split()
    return len(words) == 1 or ("." not in name and all(match_key(word) in sung for word in words))


def temples(folder: Path) -> None:
    """A position is taken where the list has the temple in its town, close to the one that the row had.

    The list gives some temples the centre of their state, so a position that several share is none.
    """
    listed = json.loads((folder / "temples.json").read_text("utf-8"))
    uses = Counter((each["lat"], each["lng"]) for each in listed)
    rows = read(DATA / "temples.csv")
    for row in rows:
        names = [
            key(name)[:6]
            for name in (row["name"], *row["names"].split("; "), *row["murtis"].split("; "))
            if name
        ]
        near = [
            each
            for each in listed
            if row["latitude"]
            and uses[each["lat"], each["lng"]] == 1
            and 111 * math.dist((each["lat"], each["lng"]), (float(row["latitude"]), float(row["longitude"])))
            < NEAR_KM
            and any(
                name in key(f"{each['name']} {each['perumal']} {each['thaayaar']}")
                for name in names
                if name != key(row["place"])[:6]
            )
        ]
        best = max(near, key=lambda each: bool(each.get("wikidata_qid")), default=None)
        position = (
            {"latitude": str(best["lat"]), "longitude": str(best["lng"])}
            if best
            else {"latitude": "", "longitude": ""}
        )
        row |= position | {"source": f"{OWN}; position from divyadesam" if best else OWN}
    save("temples", rows, tuple(rows[0]))


if __name__ == "__main__":
    for build in (ragas, talas, composers, temples):
        build(Path(sys.argv[1]))
