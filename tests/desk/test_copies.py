"""A copy of a file is no second witness, and no second voice."""

from tests.support.command import SAMPLES


def test_the_same_file_from_another_source_corroborates_nothing(desk):
    book = (SAMPLES / "guruguha.org/two-krithis.pdf").read_bytes()
    desk.upload("guruguha.org", book_pdf=book)
    desk.upload("karnatik.com", copy_pdf=book)
    vote = desk.krithi("vatapi")["proposal"]["vote"]
    assert (vote["copies"], vote["outcome"]) == ({"karnatik.com": "guruguha.org"}, "single-source")
    assert [each["corroborated"] for each in desk.read(f"{desk.url}/v1/krithis")["items"]] == [False, False]


def test_a_saved_page_that_names_its_site_is_one_document_whatever_source_its_copy_is_given(desk):
    site = "thyagaraja-vaibhavam.blogspot.com"
    link = f'<html><head><link rel="canonical" href="https://{site}/a.html"></head>'.encode()
    page = link + (SAMPLES / site / "bantu-riti.html").read_bytes().partition(b"</head>")[2]
    desk.upload(site, page_html=page)
    batch = desk.upload("other.example", copy_html=page)
    assert [each["outcome"] for each in desk.read(f"imports/{batch}/items")["items"]] == ["unchanged"]
    assert [each["sourceName"] for each in desk.krithi("bantu")["composition"]["witnesses"]] == [site]
