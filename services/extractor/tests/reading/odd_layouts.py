"""Prints invented songs in layouts that the reader doesn't know, with the true roles of every line."""

import json
from html import escape
from typing import NamedTuple

from services.extractor.tests.reading.layouts import SCRIPTS, Song, in_script

SYLLABLES = [c + v for c in "k g c j t d n p b m y r l v s".split() for v in "a a ā i u ē ō".split()]
NAMES = [("tōḍi", "ādi"), ("kalyāṇi", "rūpaka"), ("sāvēri", "jhampa"), ("bēgaḍa", "tripuṭa")]

TITLES = ["{n}) {}", "No {n} / {}", "~ {} ~", "§{n} {}", "{}"]
FIELDS = [
    ("Melody ~ {}", "Beat ~ {}"),
    ("@tune {}", "@time {}"),
    ("[R] {}", "[T] {}"),
    ("Mode: {}", "Count: {}"),
]
HEADINGS = [
    ("$OPENING", "$BRIDGE", "$STAVE"),
    ("Burden:", "Link:", "Stave {n}:"),
    ("<< first >>", "<< second >>", "<< later {n} >>"),
    (None, None, None),
]
GLOSSES = ["» {}", "-> {}", "= {}"]
NOTES = ["{{ {} }}", "% {}", "sung thus ~ {}"]


class Printed(NamedTuple):
    text: str
    roles: tuple[str, ...]
    song: int
    opens_paragraph: bool = False
    value: str | None = None
    kind: str = ""


def words(dice, count):
    return " ".join("".join(dice.choices(SYLLABLES, k=dice.randint(2, 4))) for _ in range(count))


def invented(dice, script):
    sizes = [2, dice.choice([2, 4]), *[4] * dice.randint(1, 3)]
    stanzas = ["\n".join(words(dice, dice.randint(3, 5)) for _ in range(size)) for size in sizes]
    return in_script(Song(words(dice, 2), *dice.choice(NAMES), stanzas), script)


def printed(dice):
    """The songs, their lines, and a document that has them with its name."""
    script = dice.choice(SCRIPTS)
    songs = [invented(dice, script) for _ in range(dice.randint(5, 9))]
    save = dice.choice([as_text, as_text, as_page, as_json])
    title, fields, headings = (
        dice.choice(TITLES[:-1] if save is as_text else TITLES),
        *map(dice.choice, (FIELDS, HEADINGS)),
    )
    gloss, note = (
        dice.choice([None, "{}" if save is as_page else dice.choice(it)]) for it in (GLOSSES, NOTES)
    )
    lines = []

    def other_words():
        return in_script(Song(words(dice, 4), "", "", []), script).title

    for n, song in enumerate(songs):
        lines.append(
            Printed(title.format(song.title, n=n + 1), ("song", "title"), n, True, song.title, "name")
        )
        for role, form, name in zip(("raga", "tala"), fields, song[1:3], strict=True):
            lines.append(Printed(form.format(name), (role,), n, False, name, role))
        for at, stanza in enumerate(song.stanzas):
            opener, heading = ("pallavi", "anupallavi", "charanam")[min(at, 2)], headings[min(at, 2)]
            lines += [Printed(heading.format(n=at - 1), (opener, "skip"), n, True)] if heading else []
            for row, text in enumerate(stanza.split("\n")):
                opens = not (row or heading)
                lines.append(Printed(text, (opener, "lyric") if opens else ("lyric",), n, opens, kind="sung"))
            lines += [Printed(gloss.format(other_words()), ("meaning",), n, kind="sense")] if gloss else []
        lines += [Printed(note.format(other_words()), ("skip",), n, True, kind="aside")] if note else []
    return songs, *save(lines, songs)


def as_text(lines, _):
    return lines, "songs.txt", "".join("\n" * it.opens_paragraph + f"{it.text}\n" for it in lines)


def as_page(lines, _):
    rows = ("<br>" * it.opens_paragraph + f"<div class='x-{it.kind}'>{escape(it.text)}</div>" for it in lines)
    return lines, "songs.html", f"<html><body>{''.join(rows)}</body></html>"


def as_json(lines, songs):
    """Its keys are in no language that the reader knows."""
    kept = [it._replace(text=it.value or it.text, roles=it.roles[it.kind == "name" :]) for it in lines]
    kept = [it for it in kept if it.kind not in ("sense", "aside")]
    records = [
        {
            "nimi": song.title,
            "savel": song.raga,
            "tahti": song.tala,
            "sanat": as_text([it for it in kept if it.song == n and not it.value], None)[2],
        }
        for n, song in enumerate(songs)
    ]
    return kept, "songs.json", json.dumps(records)
