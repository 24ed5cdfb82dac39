"""Links and remarks that the margin broke, whose ends would otherwise pass for lines of lyric."""

import re

from grantha_carnatic.text.english import is_english
from grantha_extractor.formats.pages.page import Row

_ENDS_IN_LINK = re.compile(r"https?://\S+(?: \S+-)?$")
_LINK_END = re.compile(r"(?=\S*(?:[0-9./=_]\w|[a-z][A-Z]{2}| \)))[!-9;-~]+(?: ?\))?:?")
_OPEN_REMARK = re.compile(r"[(\[][^()\[\]]*")
_REMARK_END = re.compile(r"[^()\[\]]*[)\]]\.?")


def unwrapped(rows: list[Row]) -> list[Row]:
    whole = rows[:1]
    for row in rows[1:]:
        above = whole[-1].text
        if "//" in above and _ENDS_IN_LINK.search(above) and _LINK_END.fullmatch(row.text):
            whole[-1] = whole[-1]._replace(text=above + row.text, baseline=row.baseline)
        elif above[0] in "([" and _OPEN_REMARK.fullmatch(above) and _ends_remark(above, row.text):
            whole[-1] = whole[-1]._replace(text=f"{above} {row.text}", baseline=row.baseline)
        else:
            whole.append(row)
    return whole


def _ends_remark(start: str, text: str) -> bool:
    return bool(_REMARK_END.fullmatch(text)) and is_english(start)
