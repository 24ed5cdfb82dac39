import pymupdf
import pytest

from grantha_extractor.formats.pdf.drawing import Drawing


def places(traces):
    return [
        (chr(code), *(round(at, 2) for at in (*origin, *box)))
        for trace in traces
        for code, _, origin, box in trace["chars"]
    ]


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_drawing_has_what_pymupdf_finds_in_two_passes_even_once_its_document_is_closed(rotation):
    with pymupdf.open() as pdf:
        page = pdf.new_page()
        for left, text in ((72, "S R"), (90, " "), (93, "G M")):
            page.insert_text((left, 100), text)
        page.draw_line((72, 102), (90, 102), width=3)
        page.draw_rect((93, 102, 120, 102.5), color=None, fill=0)
        page.set_cropbox((20, 30, 500, 700))
        page.set_rotation(rotation)
        traces, paths = page.get_texttrace(), page.get_cdrawings()
        drawing = Drawing(page)
    assert "".join(letter for letter, *_ in places(drawing.traces)) == "S R G M"
    assert places(drawing.traces) == places(traces)
    assert drawing.besides_glyphs().paths == [pytest.approx(path["rect"]) for path in paths]
    assert len(paths) == 2


def test_a_drawing_says_whether_the_page_spells_out_its_glyphs():
    pdf = pymupdf.open()
    page = pdf.new_page()
    page.insert_text((72, 100), "S")
    assert not Drawing(page).besides_glyphs().has_actual_text
    pdf.update_stream(page.get_contents()[0], b"/Span <</ActualText (R)>> BDC %s EMC" % page.read_contents())
    assert Drawing(page).besides_glyphs().has_actual_text
