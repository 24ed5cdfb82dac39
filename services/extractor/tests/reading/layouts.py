"""Prints known songs in layouts that are drawn by lot."""

import csv
import io
import json
from html import escape
from typing import NamedTuple

import docx

from grantha_carnatic.text.transliteration import SCHEMES, transliterate_all


class Song(NamedTuple):
    title: str
    raga: str
    tala: str
    stanzas: list[str]
    """A pallavi, an anupallavi, and charanams."""


SONGS = [
    Song(
        "baṇṭu rīti", "haṁsanādaṁ", "ādi",
        [
            "baṇṭu rīti koluvu iyyavayya rāma",
            "tuṇṭa viṇṭi vāni modalaina madādula\nbaṭṭi nēla kūla jēyu nija",
            "rōmāñcamanē ghana kañcukamu\nrāma bhaktuḍanē mudra biḷḷayu\nrāma nāmamanē vara khaḍgamivi\n"
            "rājillunayya tyāgarājunikē",
        ],
    ),
    Song(
        "marugēlarā", "jayantaśrī", "dēśādi",
        [
            "marugēlarā ō rāghavā",
            "marugēla carācara rūpa\nparātpara sūrya sudhākara lōcana",
            "anni nīvanucu antaraṅgamuna\ntinnagā vetaki telusukoṇṭinayya\nninnē gāni madini ennajālanorula\n"
            "nannu brōvavayya tyāgarāja nuta",
        ],
    ),
    Song(
        "jagadōddhārana", "kāpi", "rūpaka",
        [
            "jagadōddhārana āḍisidaḷe yaśōdā",
            "jagadōddhārana maganendu tiḷiyuta\nsuguṇāntaraṅgana āḍisidaḷe",
            "nigamake silukada agaṇita mahimana\nmagugaḷa māṇikyana āḍisidaḷe\naṇōraṇīyana mahatō mahīyana\n"
            "apramēyana āḍisidaḷe yaśōdā",
            "parama puruṣana para vāsudēvana\npurandara viṭhalana āḍisidaḷe\nkaruṇā sāgarana kamala nābhana\n"
            "giridhara gōpana āḍisidaḷe yaśōdā",
        ],
    ),
]  # fmt: skip
SCRIPTS = ["latin", "devanagari", "telugu", "kannada", "malayalam"]

# Words in angle brackets are written in the song's script.
HEADERS = [
    "{title}\nRaga: {raga}\nTala: {tala}",
    "{title}\n<rāgaṁ> - {raga}. <tāḷaṁ> - {tala}",
    "{title}\n{raga} <rāgaḥ>\n{tala} <tāḷaḥ>",
    "{title}\n(<rāga> {raga}, {tala} <tāḷa>)",
    "{title} - {raga} - {tala}",
    "{title} ({tala} <tāḷaṁ>)\n<rāgaṁ>: {raga}",
    "{n}. {title}\n\nRagam : {raga} | Talam : {tala}\nLanguage: ?",
    "Song {n}\n{title}\nRaga:\n{raga}\nTala:\n{tala}",
]
LABELS = [
    ("<pallavi>\n{}", "<anupallavi>\n{}", "<caraṇaṁ> {n}\n{}"),
    ("Pallavi: {}", "Anupallavi: {}", "Charanam {n}: {}"),
    ("[Pallavi]\n{}", "[Anupallavi]\n{}", "{n}. {}"),
    ("<pa>|| {}", "<a>.<pa>|| {}", "<ca>{n}|| {}"),
    ("{} ||<pa>||", "{} ||<a>.<pa>||", "{} ||{n}||"),
    ("{} ॥ <pallavi> ॥", "{} ॥ <anupallavi> ॥", "{} ॥ {n} ॥"),
    ("{}", "{}", "{}"),
]
BEFORE = [
    "",
    "Home | About us | Contact\n\n",
    "Selected songs for beginners\nTyped from the edition of 1904.\n\n",
]
AFTER = [
    "",
    "\n\nShare this with your friends",
    "\n\nMeaning:\nO Lord, please keep me near you.",
    "\n\n© 2020",
]
BETWEEN = ["\n\n", "\n\n\n", "\n\n* * *\n\n", "\n\n-----\n\n", "\n\nBack to top\n\n"]


def written(texts, script):
    return list(texts) if script == "latin" else transliterate_all(list(texts), SCHEMES["iso"], script)


def in_script(song, script):
    title, raga, tala, *stanzas = written([*song[:3], *song.stanzas], script)
    return Song(title, raga, tala, stanzas)


def with_words(template, script):
    pieces = template.replace(">", "<").split("<")
    pieces[1::2] = written(pieces[1::2], script) if pieces[1:] else []
    return "".join(pieces)


def lyric_of(song, labels):
    return "\n\n".join(labels[min(at, 2)].format(text, n=at - 1) for at, text in enumerate(song.stanzas))


def printed(dice):
    """The songs, and a document that has them with its name."""
    script = dice.choice(SCRIPTS)
    songs = [in_script(song, script) for song in dice.sample(SONGS, dice.randint(1, 3))]
    labels = [with_words(each, script) for each in dice.choice(LABELS)]
    save = dice.choice([as_text, as_page, as_word, as_markdown, as_json, as_csv])
    if save in (as_json, as_csv):
        rows = [
            dict(zip(("Song", "Ragam", "Talam", "Lyrics"), (*s[:3], lyric_of(s, labels)), strict=True))
            for s in songs
        ]
        return songs, *save(rows, dice)
    header = with_words(dice.choice(HEADERS), script)
    each = [f"{header.format(n=n, **s._asdict())}\n\n{lyric_of(s, labels)}" for n, s in enumerate(songs, 1)]
    return songs, *save(dice.choice(BEFORE) + dice.choice(BETWEEN).join(each) + dice.choice(AFTER), dice)


def as_text(text, dice):
    return "songs.txt", text.replace("\n", dice.choice(["\n", "\r\n"])).encode(
        dice.choice(["utf-8", "utf-16"])
    )


def as_page(text, dice):
    blocks = escape(text).replace("\n\n\n", "\n\n").split("\n\n")
    body = dice.choice(
        [
            "".join(f"<p>{block.replace(chr(10), '<br>')}</p>" for block in blocks),
            "".join(f"<div>{line or '<br>'}</div>" for line in escape(text).split("\n")),
            "".join(f"<p>{line or '&nbsp;'}</p>" for line in escape(text).split("\n")),
            f"<pre>{escape(text)}</pre>",
        ]
    )
    return "songs.html", f"<html><body><ul><li><a href=a>All songs</a></ul>{body}</body></html>".encode()


def as_word(text, dice):
    word, file = docx.Document(), io.BytesIO()
    for line in text.split("\n"):
        word.add_paragraph(line)
    word.save(file)
    return "songs.docx", file.getvalue()


def as_markdown(text, dice):
    return "songs.md", text.replace("\n", dice.choice(["\n", "  \n"])).encode()


def as_json(rows, dice):
    lines = "\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
    return "songs.json", dice.choice([lines, json.dumps({"songs": rows}, indent=1)]).encode()


def as_csv(rows, dice):
    file = io.StringIO()
    csv.writer(file, delimiter=dice.choice(",;\t")).writerows([rows[0], *(row.values() for row in rows)])
    return "songs.csv", file.getvalue().encode("utf-8-sig")
