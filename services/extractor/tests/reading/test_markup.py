"""Each format gives the lines that a person sees, and none of its markup."""

import io

import docx
import odfdo
import pytest
from docx.oxml.ns import nsdecls
from docx.oxml.parser import parse_xml
from ebooklib import epub

from grantha_carnatic.documents.sources import packaged_rules
from grantha_contracts.marks import Marking
from grantha_extractor.draft import draft_of
from grantha_extractor.formats.document import Document, Unreadable
from grantha_extractor.settings import ExtractorSettings
from services.extractor.tests.reading.helpers import (
    ANUPALLAVI,
    CHARANAM,
    KRITHI,
    LYRIC,
    PALLAVI,
    THREE,
    WHOLE,
    broken,
    kinds,
    proofreader,
    texts,
)
from services.extractor.tests.reading.test_data_sets import read as read_saved
from services.extractor.tests.reading.test_formats import saved

SECTIONS = list(zip(("pallavi", "anupallavi", "charanam"), WHOLE, strict=True))


def read(name, content):
    return read_saved((name, content if isinstance(content, bytes) else content.encode()))


def lines(name, content):
    data = content if isinstance(content, bytes) else content.encode()
    return draft_of(Document(data, f"file:///{name}"), packaged_rules(), ExtractorSettings()).lines


def each_section(form, line="{}\n"):
    return "".join(form.format(label, "".join(map(line.format, it.split("\n")))) for label, it in SECTIONS)


def tei(body):
    return (
        '<?xml version="1.0"?><TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt>'
        "<title>vAtApi gaNapatim</title><author>Dikshitar</author></titleStmt><publicationStmt><p>Free to all"
        '</p></publicationStmt></fileDesc><profileDesc><textClass><keywords><term type="raga">Hamsadhvani'
        f"</term></keywords></textClass></profileDesc></teiHeader><text><body>{body}</body></text></TEI>"
    )


def as_odt(text):
    document = odfdo.Document("text")
    document.body.clear()
    for row in text.split("\n"):
        document.body.append(paragraph := odfdo.Paragraph(row))
        if "kumbha" in row:
            paragraph.insert_note(after="kumbha", note_id="n", citation="1", body="kalaSa")
            paragraph.insert_annotation(after="muni", body="Check this", creator="Reader")
    document.save(file := io.BytesIO())
    return file.getvalue()


def as_epub(*pages):
    book = epub.EpubBook()
    book.add_author("Muthuswami Dikshitar")
    chapters = [epub.EpubHtml(file_name=f"{at}.xhtml", content=page) for at, page in enumerate(pages)]
    for item in (*reversed(chapters), epub.EpubNcx(), epub.EpubNav()):
        book.add_item(item)
    book.spine = ["nav", *chapters]
    epub.write_epub(file := io.BytesIO(), book)
    return file.getvalue()


HEAD = "vAtApi gaNapatim\nRaga: Hamsadhvani\n"
FRONT = "---\ntitle: vAtApi gaNapatim\nauthor: A Blogger\nparams:\n  ragam_en: Hamsadhvani\n---\n"
SAMPLES = {
    "typed.xml": tei(each_section('<lg type="{}">\n{}</lg>', "<l>\n {}</l>")),
    "headed.xml": tei(each_section("<div><head>{}</head><p>{}</p></div>", "{}<lb/>\n<fw>12</fw>")),
    "records.xml": '<songs><song raga="Hamsadhvani"><title>vAtApi gaNapatim</title>'
    + each_section("<{0}>{1}</{0}>", "<line>{}</line>")
    + "</song></songs>",
    "other.xml": f'<?xml version="1.0"?><a><b>{broken(HEAD)}</b><c>{LYRIC}</c></a>',
    "a.toml": f'title = "vAtApi gaNapatim"\nraga = "Hamsadhvani"\nlyrics = """\n{LYRIC}"""',
    "a.odt": as_odt(KRITHI),
    "a.epub": as_epub(f"<p>{broken(HEAD)}</p>", f"<p>{broken(LYRIC)}</p>"),
    "plain.tex": "\\documentclass{book}\\usepackage[a4paper]{geometry}\n\\begin{document}\n"
    "\\section*{vAtApi gaNapatim}\\label{v} % to do\n\\textbf{Raga:} Hamsadhvani\\\\[2pt]\n\n"
    + each_section("\\subsection{{{}}}\n\\begin{{verse}}\n{}\\end{{verse}}\n", "{} \\\\\n")
    + "\\end{document}",
    "named.tex": "\\title{vAtApi gaNapatim}\\author{A Typist}\\begin{document}\\maketitle\\ragam{Hamsadhvani}"
    + each_section("\\begin{{{0}}}\n{1}\\end{{{0}}}\n", "\\sung{{{}}}\n"),
    "defined.tex": "\\newcommand{\\song}[2]{\\section{#1}\\textit{Raga: #2}\\par}\n"
    "\\def\\hd#1{{\\bf #1}\\\\}\n"
    "\\begin{document}\n\\song{vAtApi gaNapatim}{Hamsadhvani}\n" + each_section("\\hd{{{}}}\n{}\n"),
    "a.lrc": "[ti:vAtApi gaNapatim]\n[ar:A Singer]\n[raga:Hamsadhvani]\n[00:00.00]♪ Music ♪\n"
    + "".join(reversed([f"[01:{at:02}.50]<01:00.1>{it}\n" for at, it in enumerate(LYRIC.split("\n"))])),
    "a.srt": "".join(
        f"{at}\n00:00:{at:02},000 --> 00:00:{at:02},900\n<i>{it}</i>\n\n"
        for at, it in enumerate(filter(None, KRITHI.split("\n")), 1)
    ),
    "under.abc": "X:1\nT:vAtApi gaNapatim\nN:Raga: Hamsadhvani\nK:C\n"
    + each_section("P:{}\n{}", "G2 E D | C4 |\nw: {} _ % sung\n").replace("kumbha", "kum-bha"),
    "below.abc": "X:1\nT:vAtApi gaNapatim\nR:Raga: Hamsadhvani\nK:C\nG2 E D |\nw:vA-tA-pi\n"
    + each_section("W:{}\n{}W:\n", "W:{}\n"),
    "a.mdx": f"{FRONT}import Tabs from '@theme/Tabs';\n\n{{/* to do */}}\n\n<Player at={{3}} />\n\n"
    + each_section("## {0} {{#{0}}}\n:::verse\n{1}:::\n"),
    "hugo.md": FRONT + each_section("<details open><summary>{}</summary>\n\n{{{{< a >}}}}\n{}</details>\n\n"),
    "given.mdx": 'vAtApi gaNapatim\n===\n<Audio src="a" at={{ a: 1 }} />\n{{< about ragam="Hamsadhvani" >}}\n'
    + each_section("<Part\n  {}={{`{}`}}\n/>\n"),
    "raw.md": f"{FRONT}<p>" + each_section("{}\n{}") + "</p>",
    "front.md": FRONT[:-4] + each_section("{}: |\n{}", "  {}\n") + "---\n",
    "styled.html": f"<style>div.song, x {{ white-space: pre-line }}</style><div class=song>{KRITHI}</div>",
    "tangled.html": f"<p>{broken(HEAD)}<a@b.in><table><tr><td>{broken(LYRIC)}<i class=sr-only>Share</i>",
}


@pytest.mark.parametrize("name", SAMPLES)
def test_a_song_reads_alike_in_every_format(name):
    (record,) = read(name, SAMPLES[name])
    assert (record.title, [raga.name for raga in record.ragas]) == ("vAtApi gaNapatim", ["Hamsadhvani"])
    assert (kinds(record), texts(record)) == (THREE, WHOLE)
    assert record.composer in (None, "Dikshitar", "Muthuswami Dikshitar")


@pytest.mark.parametrize("name", SAMPLES)
def test_marks_are_obeyed_in_every_format(name):
    reader, (first, second) = proofreader(SAMPLES[name], name), CHARANAM.split("\n")
    line = next(each for each in reader.draft.lines if each.text == second)
    (record,) = reader.proof(Marking(marks=[reader.mark(Marking(), line.at, "charanam")])).records
    assert (record.title, texts(record)) == ("vAtApi gaNapatim", [PALLAVI, ANUPALLAVI, first, second])


@pytest.mark.parametrize("name", ["typed.xml", "a.odt", "a.epub", "plain.tex", "a.lrc", "under.abc"])
def test_the_content_tells_the_format(name):
    assert [texts(each) for each in read("download", SAMPLES[name])] == [WHOLE]


NOTED = {
    "app.xml": SAMPLES["typed.xml"].replace("kumbha", "<app><lem>kumbha</lem><rdg>kalaSa</rdg></app>"),
    "note.xml": SAMPLES["typed.xml"].replace(
        "kumbha", "<choice><sic>kubha</sic> <corr>kumbha</corr></choice><note>kalaSa</note>"
    ),
    "a.odt": SAMPLES["a.odt"],
    "a.tex": SAMPLES["plain.tex"].replace("kumbha", "kumbha\\footnote{\\emph{kalaSa}}"),
    "a.md": KRITHI.replace("kumbha", "kumbha[^a]") + "\n[^a]: kalaSa\n",
    "a.epub": as_epub(
        f'<p>{broken(KRITHI)}</p><aside id="n">kalaSa</aside>'.replace(
            "kumbha", 'kumbha<a role="doc-noteref" href="#n">a</a>'
        )
    ),
}


@pytest.mark.parametrize("name", NOTED)
def test_a_note_is_a_variant_reading_and_no_lyric(name):
    (record,) = read(name, NOTED[name])
    assert texts(record) == WHOLE
    assert [(it.lemma, it.text, it.section_order) for it in record.variant_readings] == [
        ("kumbha", "kalaSa", 3)
    ]


def test_each_song_of_a_tei_book_has_its_own_title_and_the_books_author():
    stanzas = each_section('<lg type="{}">{}</lg>', "<l>{}</l>")
    other = stanzas.replace("vAtApi gaNapatiM bhajEhaM", "baNTu rIti koluvu").replace(
        "vAraNAsyaM", "iyyavayya"
    )
    records = read(
        "a.xml", tei(f"<div><head>vAtApi</head>{stanzas}</div><div><head>baNTu rIti</head>{other}</div>")
    )
    assert [(it.title, it.composer) for it in records] == [
        ("vAtApi", "Dikshitar"),
        ("baNTu rIti", "Dikshitar"),
    ]


def test_a_latex_macro_names_its_line_and_accents_are_letters():
    (line,) = lines("a.tex", "\\sahityaline{v\\={a}t\\=api ga\\d{n}apati\\d m}")
    assert (line.text, line.markup) == ("vātāpi gaṇapatiṃ", ("pre", "span.sahityaline"))


def test_a_page_is_parsed_as_a_browser_parses_it():
    found = lines("a.html", "<b><p>one</p></b><table><tr><td>three</td></tr>two</table></html>four</br>five")
    assert [(it.text, it.bold) for it in found] == [
        (word, word == "one") for word in ("one", "two", "three", "four", "five")
    ]


def test_a_footnotes_mark_inside_other_elements_is_no_lyric():
    page = broken(KRITHI).replace("kumbha", "kumbha<sup><span><a href=#n>4a</a></span></sup>")
    assert [texts(each) for each in read("a.html", page)] == [WHOLE]


def word_of(*paragraphs):
    word = docx.Document()
    for markup in paragraphs:
        word.element.body.sectPr.addprevious(parse_xml(f"<w:p {nsdecls('w')}>{markup}</w:p>"))
    return saved(word)


def run(text, form=""):
    return f"<w:r><w:rPr>{form}</w:rPr><w:t xml:space='preserve'>{text}</w:t></w:r>"


def test_words_tracked_changes_count_as_accepted():
    joined = "<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>"
    data = word_of(
        f"{joined}<w:moveFrom>{run('two')}</w:moveFrom>",
        f"{joined}{run('o')}<w:del><w:r><w:br/><w:delText>x</w:delText></w:r></w:del>",
        f"<w:ins>{run('ne')}</w:ins>",
        f"<w:moveTo>{run('two')}</w:moveTo>",
    )
    assert [(it.text, it.after_gap) for it in lines("a.docx", data)] == [("one", False), ("two", False)]


def test_word_sets_a_line_by_its_styles_and_its_script():
    complex_only = "<w:bCs/><w:szCs w:val='36'/>"
    data = word_of(
        run("கணபதி", complex_only),
        run("gaNapati", complex_only),
        f"<w:pPr><w:pStyle w:val='Heading1'/></w:pPr>{run('heading')}",
        run("strong", "<w:rStyle w:val='Strong'/>"),
    )
    styles = [(it.size, it.bold) for it in lines("a.docx", data)]
    assert styles == [(18, True), (11, False), (14, True), (11, True)]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.xml", SAMPLES["typed.xml"][:-20], "not well-formed XML"),
        ("a.odt", SAMPLES["a.odt"][:900], "truncated or damaged"),
        ("a.epub", SAMPLES["a.epub"].replace(b"content.opf", b"content.opx"), "EPUB is truncated or damaged"),
        ("a.tex", "{" * 5000, "nested too deeply"),
        ("a.tex", "\\def\\a{\\b}\\def\\b{\\a}\\def\\one{\\two}\\def\\two{\\one}\\one", "nested too deeply"),
        ("a.abc", "X:1\nT:A tune\nK:C\nG2 E D |", "ABC notation with no words"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_a_file_that_cannot_be_read_is_refused_with_its_cause(name, content, cause):
    with pytest.raises(Unreadable, match=cause):
        read(name, content)
