"""Fifty krithis from a Latin book, a Devanagari book and a blog, through the command."""

import json
import os
import random
import subprocess
import sys
from dataclasses import dataclass

import pymupdf
import pytest

from grantha_carnatic.text.transliteration import SCHEMES, transliterate_all

WORDS = """kamala nayana śaṅkara bhakta vatsala gaurī ramaṇa nīla kaṇṭha karuṇā sāgara sundara vadana deva
    mahita pāda yugala candra śekhara maṅgala dāyaka vīṇā gāna lola tripura bhairava nāda rūpa sakala loka
    pālita muni hṛdaya vāsa kāñcī pura vihāra mohana veṣa pūjita ānanda bhava bhaya haraṇa mṛdu hāsa nata
    jana poṣaṇa giri tanaya mādhava sodarī ratna bhūṣaṇa kumāra janaka yogi vandita tāraka mantra"""
RAGAS = ["kalyāṇi", "toḍi", "bhairavi", "mohanam", "kāmbhoji", "sāveri", "ārabhi"]
HEADINGS = {"PALLAVI": "pallavi", "ANUPALLAVI": "anupallavi", "CHARANAM": "caraṇam"}
HARVARD_KYOTO = str.maketrans(dict(zip("āīūeoṛṭḍṇśṅñṁ", "AIUEORTDNSGJM", strict=True)) | {"ṣ": "sh"})


@dataclass
class Krithi:
    raga: str
    sections: list
    in_blog: list
    dissents: list

    @property
    def title(self):
        return " ".join(self.sections[0][1][0].split()[:3])


def compose(number):
    chance = random.Random(number)

    def stanza(kind, lines):
        return kind, [" ".join(chance.sample(WORDS.split(), 5)) for _ in range(lines)]

    charanams = [stanza("CHARANAM", 3) for _ in range(chance.randint(2, 3))]
    sections = [stanza("PALLAVI", 2), stanza("ANUPALLAVI", 2), *charanams]
    in_blog, dissents = {
        0: (sections[:1] + sections[2:], [("fewer", "lacks the anupallavi")]),
        1: (sections[:2] + sections[3:], [("fewer", "lacks the charanam 1")]),
        2: ([*sections[:3], stanza("CHARANAM", 3), *sections[3:]], [("more", "adds its charanam 2")]),
    }.get(number % 7, (sections, []))
    return Krithi(chance.choice(RAGAS), sections, in_blog, dissents)


KRITHIS = [compose(number) for number in range(50)]


def printed(krithi, sections):
    lines = [krithi.title, f"rāgaṁ: {krithi.raga}", "tāḷaṁ: ādi"]
    for kind, stanza in sections:
        lines += [HEADINGS[kind], *stanza]
    return lines


def write_book(path, spelt):
    with pymupdf.open() as book:
        for krithi in KRITHIS:
            title, *lines = spelt(printed(krithi, krithi.sections))
            page = book.new_page()
            page.insert_htmlbox(page.rect + (60, 60, -60, -60), f"<h1>{title}</h1>" + "<br>".join(lines))  # noqa: RUF005
        book.save(path, garbage=4)


def write_post(path, krithi):
    title, raga = (text.translate(HARVARD_KYOTO) for text in (krithi.title, krithi.raga))
    lines = [f"{title} - rAgaM {raga} - tALaM Adi", *printed(krithi, krithi.in_blog)[3:]]
    body = "<br />".join(line.translate(HARVARD_KYOTO) if n else line for n, line in enumerate(lines))
    path.write_text(
        f"<html><head><title>Dikshitar Kriti - {title} - Raga {raga}</title></head>"
        f"<body><div class='post-body'>{body}</div></body></html>"
    )


@pytest.fixture(scope="module")
def exported(tmp_path_factory, new_database):
    folder = tmp_path_factory.mktemp("sources")
    books = folder / "latin.pdf", folder / "devanagari.pdf"
    posts = [folder / f"post-{number}.html" for number in range(len(KRITHIS))]
    write_book(books[0], list)
    write_book(books[1], lambda lines: transliterate_all(lines, SCHEMES["iast"], "devanagari"))
    for path, krithi in zip(posts, KRITHIS, strict=True):
        write_post(path, krithi)
    environment = os.environ | {"GRANTHA_HOME": str(folder / "home"), "GRANTHA_DATABASE_URL": new_database()}

    def grantha(*arguments):
        command = [sys.executable, "-m", "grantha_cli", *arguments]
        return subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout

    grantha("import", "--source", "guru-guha.blogspot.com", *posts)
    grantha("import", "--source", "guruguha.org", *books)
    return [json.loads(line) for line in grantha("export", "--all").splitlines()]


@pytest.fixture
def pairs(exported):
    by_title = {record["title"]: record for record in exported}
    return [(krithi, by_title[krithi.title]) for krithi in KRITHIS]


def test_a_hundred_and_fifty_witnesses_make_fifty_krithis(exported):
    assert [len(record["witnesses"]) for record in exported] == [3] * 50


def test_each_has_the_structure_of_the_books_whether_the_blog_has_more_or_less(pairs):
    for krithi, record in pairs:
        assert [section["type"] for section in record["sections"]] == [kind for kind, _ in krithi.sections]
        assert record["vote"]["outcome"] == ("authority" if krithi.dissents else "unanimous")


def test_each_dissent_is_named(pairs):
    for krithi, record in pairs:
        dissents = record["vote"]["dissents"]
        assert [(each["kind"], each["description"].partition(",")[0]) for each in dissents] == krithi.dissents
        assert all(each["sourceName"] == "guru-guha.blogspot.com" for each in dissents)


def test_the_blogs_text_stands_beside_the_same_text_of_the_books_and_none_is_lost(pairs):
    def text(stanza):
        return "\n".join(stanza).translate(HARVARD_KYOTO)

    for krithi, record in pairs:
        (own,) = (each["id"] for each in record["witnesses"] if "blogspot" in each["sourceName"])
        blog = next(
            (each for each in record["lyricVariants"] if each["attribution"]["witnessId"] == own), None
        )
        if not blog:  # with no S, its sh may be ś, so it waits for a person
            assert not any("S" in text(stanza) for _, stanza in krithi.in_blog)
            continue
        assert {part["sectionOrder"]: part["text"] for part in blog["sections"]} == {
            order: text(section[1])
            for order, section in enumerate(krithi.sections, 1)
            if section in krithi.in_blog
        }
        assert blog["unplaced"] == [text(each[1]) for each in krithi.in_blog if each not in krithi.sections]


def test_three_spellings_of_one_text_make_no_apparatus(exported):
    assert [entry for record in exported for entry in record["apparatus"]] == []


def test_the_four_southern_scripts_are_generated_for_each(exported):
    generated = {tuple(each["script"] for each in record["generatedVariants"]) for record in exported}
    assert {scripts[-4:] for scripts in generated} == {("tamil", "telugu", "kannada", "malayalam")}
    assert {scripts[:-4] for scripts in generated} <= {(), ("latin",)}
