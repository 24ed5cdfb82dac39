"""The formats that are ZIP archives. The slow libraries of each are imported only when needed."""

from io import BytesIO
from zipfile import BadZipFile, ZipFile

from grantha_extractor.formats.data_sets import read_songs, without_songs
from grantha_extractor.formats.document import Document, Unreadable, refuse_past
from grantha_extractor.settings import ExtractorSettings
from grantha_extractor.text.lines import Passage
from grantha_tables.data_sets import any_rows, songs_in_workbook


def read_archive(document: Document, settings: ExtractorSettings) -> list[Passage]:
    data = document.data
    try:
        sizes = {each.filename: each.file_size for each in ZipFile(BytesIO(data)).infolist()}
    except (BadZipFile, ValueError, NotImplementedError) as error:
        raise Unreadable(f"the document or workbook is truncated or damaged ({error})") from error
    if "xl/workbook.xml" in sizes:
        songs = songs_in_workbook(data, document.columns)
        return read_songs(songs) if songs else without_songs(any_rows(data))
    markup = sum(size for name, size in sizes.items() if name.endswith(("ml", ".htm")))
    refuse_past(settings, "max_unzipped_bytes", sum(sizes.values()), "bytes when unzipped")
    refuse_past(settings, "max_text_bytes", markup, "bytes of markup")
    if any(name.startswith("word/") for name in sizes):
        from grantha_extractor.formats.word import read_docx

        return read_docx(data)
    if "META-INF/container.xml" in sizes:
        from grantha_extractor.formats.xml.epub import read_epub

        return read_epub(data)
    if b"opendocument.spreadsheet" in data[:200]:
        raise Unreadable("it is an OpenDocument spreadsheet; save it as .xlsx or CSV")
    if "content.xml" in sizes:
        from grantha_extractor.formats.xml.odt import read_odt

        return read_odt(data)
    raise Unreadable("it is a ZIP archive but no Word document, workbook, ODT or EPUB; unpack it")
