import pytest
from aksharamukha.transliterate import process

from grantha_extractor.formats.document import Unreadable
from services.extractor.tests.reading.helpers import (
    ANUPALLAVI,
    CHARANAM,
    HEADER,
    IN_SCRIPTS,
    KRITHI,
    LYRIC,
    PALLAVI,
    THREE,
    WHOLE,
    broken,
    kinds,
    read,
    read_all,
    scripts,
    texts,
    warned,
)


def post(title, body, blog="thyagaraja-vaibhavam"):
    return f"""<html><head><link rel='canonical' href='http://{blog}.blogspot.com/2008/01/a.html'/></head>
    <body>
        <h3 class='post-title'>{title}</h3><div class='post-body entry-content'>{broken(body)}</div>
        <div class='post-footer'>Posted by someone</div><div class='sidebar'>Alphabetical List</div></body>
        </html>"""


def lines(script):
    seconds = [process("HK", script.title(), stanza.split("\n")[1]) for stanza in WHOLE]
    return "\n".join(
        map("\n".join, zip(IN_SCRIPTS[script][::2], IN_SCRIPTS[script][1::2], seconds, strict=True))
    )


def test_a_blog_post_gives_its_header_scripts_meanings_and_readings():
    record = read(
        post(
            "Thyagaraja Kriti - Vatapi - Raga Hamsadhvani",
            "Transliteration–Sanskrit\na A i I u U\n(e – short)\nk kh g gh\n\n<b>vAtApi-haMsadhvani</b>\n\n"
            "In this svara jati ‘vAtApi gaNapatim’ "
            "– rAga haMsadhvani (tALa miSra cApu), he praises the Lord.\n\n"
            f"<span>P</span> <sup>1</sup>{PALLAVI}\n\n<span>A</span> {ANUPALLAVI}\n\n"
            f"<span>C</span> {CHARANAM}\n\n"
            "<b>Gist</b>\nI worship the Lord.\nWord-by-word Meaning\nP I worship (bhajE) the Lord.\n\n"
            "A His feet are served.\n"
            "Notes –\nVariations –\n<sup>1</sup> – vAtApi – vAtApI.\nReferences –\npurANa vacanam\n"
            f"Devanagari\nए,के.. - E,kE..(long);\n{lines('devanagari')}\n<hr>Word Division\n"
            f"{lines('devanagari')}\n"
            f"Telugu\n{lines('telugu')}\nUpdated on 1 Jan 2009",
        )
    )
    assert (record.title, record.alternate_title, record.composer) == ("vAtApi", "Vatapi", "Thyagaraja")
    assert (record.ragas[0].name, record.tala, record.musical_form) == (
        "haMsadhvani",
        "miSra cApu",
        "SWARAJATHI",
    )
    assert (record.source_name, record.reader) == ("thyagaraja-vaibhavam.blogspot.com", "vaibhavam-blog")
    assert (texts(record), scripts(record), warned(record)) == (WHOLE, ["latin", "devanagari", "telugu"], {})
    assert [meaning.section_order for meaning in record.meanings] == [None, None, 1, 2]
    assert [(v.section_order, v.lemma, v.text) for v in record.variant_readings] == [(1, "vAtApi", "vAtApI")]


def test_a_dikshitar_post_repeats_its_header_in_each_script():
    record = read(
        post(
            "Dikshitar Kriti - Vatapi Ganapatim - Raga Hamsa Dhvani",
            "<a href='#e'>English</a> <a href='#d'>Devanagari</a>\n"
            "vAtApi gaNapatim - rAgaM haMsa dhvani - tALaM Adi\n\n"
            f"English\n{LYRIC}\nvariations -\nmuni vara - munivarya\nkshEtra - tiruvArUr\n"
            f"<a href='#top'>Back</a>\n"
            f"English - Word Division\n{LYRIC}\nDevanagari\nवातापि गणपतिम् - रागं हंस ध्वनि - ताळं आदि\n"
            f"{lines('devanagari')}\n"
            "variations -\nमुनि वर - मुनिवर्य\nBack",
            "guru-guha",
        )
    )
    assert (record.title, record.ragas[0].name, record.tala) == ("vAtApi gaNapatim", "haMsa dhvani", "Adi")
    assert (texts(record), scripts(record), warned(record)) == (WHOLE, ["latin", "devanagari"], {})
    assert record.temple == "tiruvArUr"
    assert [(v.script, v.section_order) for v in record.variant_readings] == [("latin", 3), ("devanagari", 3)]


def test_a_post_of_one_unheaded_stanza_has_all_its_scripts():
    body = "Sakti sahita - rAgaM SankarAbharaNam - tALaM Ekam\nSakti sahita gaNapatiM\n"
    body += "Telugu\nశక్తి సహిత - రాగం శంకరాభరణం - తాళం ఏకం\nశక్తి సహిత గణపతిం"
    record = read(post("Dikshitar Kriti - Sakti Sahita", body, "guru-guha"))
    assert (texts(record), texts(record, "telugu")) == (["Sakti sahita gaNapatiM"], ["శక్తి సహిత గణపతిం"])


def test_a_post_that_names_its_krithi_only_in_its_title_still_has_a_header():
    record = read(post("Syama Sastry Kriti - Vatapi - Todi Raga", LYRIC, "syamakrishnavaibhavam"))
    assert (record.title, record.ragas[0].name, record.musical_form) == ("Vatapi", "Todi", "KRITHI")


@pytest.mark.parametrize(
    "title", ["Thyagaraja Kritis - Alphabetical List", "Thyagaraja Kriti - Vatapi - Raga Todi"]
)
def test_a_blog_post_without_a_lyric_has_no_record(title):
    with pytest.raises(Unreadable, match="no composition"):
        read(
            post(
                title,
                "A\nabhimAnamu - kunjari\nADa mODi - cArukESi\nC\ncakkani rAja - kharaharapriya\nP\n"
                "pAhi rAma - tODi",
            )
        )


KARNATIK = f"""<html><head><title>Carnatic Songs - vatapi</title></head><body>karnATik</body></html>
    <table><tr><td><a href=i.shtml>Home</a><select><option>Jump to:<option>Ragas</select></td><td><b>
    </body></html>
    Song:
    <a href=x>vaataapi (varNam)</a> - Click to listen (A Singer)!</b><p><hr>vathapi<br>
    raagam: <a href=r>hamsadwani</a><br><p><i>29 dheera shankaraabharaNam janya<br>Aa:S R2 G3 P N3 S<br>
    Av: S N3 P G3 R2 S</i><p>taaLam: aadi<br>Composer: <a href=c>Muttuswaamee Dikshitar</a><br>Language: <p>
    {broken(LYRIC)}<hr><b>Meaning:</b><br>pallavi: I worship the lord.<p><hr>
    <b>Tamil transliteration:</b><pre>{lines("tamil")}</pre><hr><b>Other information:</b>
    <br>Typed by a friend.<hr>
    <a href=a>first</a> | <a href=b>previous</a> | <a href=c>next</a><p>Contact us</td></tr></table></body>
    </html>"""


@pytest.mark.parametrize("source", ["karnatik.com", None])
def test_a_karnatik_page_is_read_past_its_early_end_and_without_its_navigation(source):
    record = read(KARNATIK, source)
    assert (record.title, record.alternate_title, record.musical_form) == ("vaataapi", "vathapi", "VARNAM")
    assert (record.composer, record.tala, record.reader) == ("Muttuswaamee Dikshitar", "aadi", "karnatik")
    assert (record.ragas[0].mela, record.ragas[0].arohanam) == (29, "S R2 G3 P N3 S")
    assert (texts(record), scripts(record), warned(record)) == (WHOLE, ["latin", "tamil"], {})


def test_a_page_of_another_layout_goes_to_the_general_reader():
    assert read(f"<p>{broken(KRITHI)}", "karnatik.com").reader == "html"


def test_words_html_has_one_heading_for_split_tags_and_one_line_for_a_paragraph():
    record = read(
        "<html xmlns:o='urn:o'><body><p><b>Vatapi</b></p><p>Ragam: Hamsadhwani<o:p></o:p></p>"
        "<p>Version: A Singer</p>"
        "<p><b>Pal</b><b>lavi</b><o:p></o:p></p><p>Vaataapi\n"
        "Ganapatim<![if !supportEmptyParas]>&nbsp;<![endif]></p>"
        "<p><o:p>&nbsp;</o:p></p><p>Charanam:</p><p>Puraa Kumbha</p><p>Meaning: I worship the lord.</p>"
        "<p>Pallavi:</p><p>Vaataapi Ganapatim</p><p>G ; R ; | <u>s n</u> P ||</p><p>Vaa taa</p>"
        "</body></html>",
        "shivkumar.org",
    )
    assert (record.title, record.reader, warned(record)) == ("Vatapi", "shivkumar-html", {})
    assert texts(record) == ["Vaataapi Ganapatim", "Puraa Kumbha"]
    assert [meaning.text for meaning in record.meanings] == ["I worship the lord."]


def test_a_swathi_thirunal_page_gives_scale_two_scripts_and_meaning():
    record = read(
        f"""<html><body><header><a href=/>Festival</a></header><h1>Vatapi</h1><table>
        <tr><th>Raga</th><td>Hamsadhvani</td></tr><tr><th>Arohanam</th><td>S R2 G3 P N3 S</td></tr>
        <tr><th>Avarohanam</th><td>S N3 P G3 R2 S</td></tr><tr><th>Tala</th><td>Adi</td></tr></table>
        <h3>Lyrics (Sanskrit)</h3>{broken(lines("devanagari"))}<h3>Meaning</h3><p>I worship the lord.</p>
        <h3>Malayalam Lyrics</h3>{broken(lines("malayalam"))}<footer>Festival office</footer></body>
        </html>""",
        "swathithirunalfestival.org",
    )
    assert (record.title, record.composer, record.tala) == ("Vatapi", "Swathi Thirunal", "Adi")
    assert (record.ragas[0].avarohanam, scripts(record)) == ("S N3 P G3 R2 S", ["devanagari", "malayalam"])
    assert ([meaning.text for meaning in record.meanings], warned(record)) == (["I worship the lord."], {})


@pytest.mark.parametrize("content", ["<article>{}</article>", "<div class='has-sidebar'>{}</div>", "{}"])
def test_any_page_is_read_without_its_furniture(content):
    body = content.format(
        f"<h2>Vatapi</h2><p>Raga: Hamsadhvani</p><p>{broken(LYRIC)}</p><script>var a;</script>"
    )
    record = read(
        f"""<html><body><h1>Songs Corner</h1><nav>Home</nav><ul><li><a href=/a>Archive</a></ul>{body}
        <div id=comments>pallavi super</div><div class=site-footer>Made in Chennai</div>
        <p><a href=/p>Previous</a> | <a href=/n>Next</a></p></body></html>"""
    )
    assert (record.title, texts(record), warned(record)) == ("Vatapi", WHOLE, {})


def test_a_page_may_name_its_krithi_only_in_its_title():
    assert (
        read(f"<title>Vatapi Lyrics | Songs Corner</title><p>Raga: Todi<p>{broken(LYRIC)}").title == "Vatapi"
    )


def test_a_page_of_several_krithis_gives_a_record_for_each():
    other = "<h2>mahA gaNapatim</h2>pallavi<br>mahA gaNapatim manasA smarAmi"
    assert [record.title for record in read_all(f"<p>{broken(KRITHI)}{other}")] == [
        "vAtApi gaNapatim",
        "mahA gaNapatim",
    ]


@pytest.mark.parametrize(
    ("head", "encoding", "content_type"),
    [
        ("", "cp1252", None),
        ("", "utf-8", None),
        ("", "utf-16", None),
        ("<meta charset=iso-8859-1>", "cp1252", None),
        ("<meta charset=utf-8>", "cp1252", "text/html; charset=windows-1252"),
    ],
)
def test_a_page_is_read_whole_in_any_encoding(head, encoding, content_type):
    page = f"<html><head>{head}</head><body>pallavi<br>bhajé’ham – srî</body></html>"
    assert texts(read(page.encode(encoding), content_type=content_type)) == ["bhajé’ham – srî"]


def test_tamil_superscripts_stay_and_footnote_marks_go():
    assert texts(read("<p>பல்லவி<br>பா<sup>4</sup>வயாமி"), "tamil") == ["பா⁴வயாமி"]
    assert texts(read("<p>pallavi<br>bhAvayAmi <sup>12</sup> raghu")) == ["bhAvayAmi raghu"]


def test_unclosed_tags_lose_nothing_however_deep_they_nest():
    assert kinds(read(f"<p>{broken(HEADER)}{'<font>' * 500}{broken(LYRIC)}")) == THREE
    assert kinds(read(f"<p>{broken(HEADER)}{'<div>' * 3000}{broken(LYRIC)}")) == THREE


def test_a_page_that_stops_short_says_so():
    record = read(f"<html><body>{broken(KRITHI)}"[:-40])
    assert (list(warned(record)), record.confidence_level) == (["cut-short"], "LOW")


@pytest.mark.parametrize("stray", ["<hr>Rendered: Mr. Rao<br>O Rama!", "<p>Tags: Ganesha<p>Share this:"])
def test_what_follows_a_rule_or_a_sites_label_is_not_sung(stray):
    record = read(f"<p>{broken(KRITHI)}{stray}")
    assert texts(record) == WHOLE
    assert ("O Rama!" in stray) == ("O Rama!" in warned(record).get("unplaced-text", ""))


def test_rules_may_part_sections_scripts_and_a_heading_from_its_lines():
    sections = broken(LYRIC.replace("\n\n", "<hr>").replace("pallavi\n", "pallavi<hr>"))
    record = read(f"<p>{broken(HEADER)}<hr>{sections}<hr>{broken(lines('telugu'))}")
    assert (texts(record), scripts(record), warned(record)) == (WHOLE, ["latin", "telugu"], {})


def test_a_meaning_may_name_its_author():
    record = read(f"<p>{broken(KRITHI)}Meaning by Mr. Rao<br>O Ganapati!")
    assert (texts(record), [meaning.text for meaning in record.meanings]) == (WHOLE, ["O Ganapati!"])


def test_copies_with_diacritics_and_in_scripts_beyond_the_six_are_passed_over():
    copies = "English with Special Characters\npa. vātāpi gaṇapatiṃ\nBengali\nপ. বাতাপি গণপতিং\n"
    record = read(post("", f"{KRITHI}Meaning of Kriti-1\n{copies}Telugu\n{lines('telugu')}"))
    assert (texts(record), scripts(record), warned(record)) == (WHOLE, ["latin", "telugu"], {})
