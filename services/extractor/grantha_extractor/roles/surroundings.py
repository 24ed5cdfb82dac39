"""What a line's style, place and neighbours show of its role."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from rapidfuzz.fuzz import partial_ratio

from grantha_carnatic.text.english import is_english
from grantha_carnatic.text.prosody import rhyme_of
from grantha_carnatic.text.scripts import script_of, sound
from grantha_extractor.headers.naming import opens_with
from grantha_extractor.headers.statements import told_in
from grantha_extractor.roles import weights as sign
from grantha_extractor.roles.signs import label_of, signs_in
from grantha_extractor.sections.outline import DIRECTION, RESUMES
from grantha_extractor.text.lines import Line
from grantha_extractor.text.swaras import is_in_syllables, is_solfa

_HEADER_LINES = 16
_FULL_LINE, _LONGEST_SONG = 40, 3000
_SENTENCE_END = re.compile(r"[^\s.]{3}[.?] [^\s.]")
_TYPED_RULE = re.compile(r"([*=_~^#+━─═—–-]) ?(?:\1 ?){3,}")
_SUNG = {sign.VERSE, sign.BARRED, sign.CLOSING_LABEL, sign.LONG}
_LEADING_NUMBER = re.compile(r"\d{1,4}(?=[.)]? \S)")
_OF_A_HEADER = {sign.FIELD, sign.KNOWN_NAME, sign.BARE_NAME, sign.WEAK_FIELD, sign.CAPTION, sign.SERIAL}
_OPENS_A_SONG = {sign.ECHOED, sign.TITLE_AND_FIELD, sign.SERIAL}
_UNSUNG = {
    sign.ENGLISH,
    sign.NOTICE,
    sign.OTHER_LABEL,
    sign.WORDLESS,
    sign.BRACKETED,
    sign.SWARAS,
    sign.RHYTHM,
    sign.PROSE,
}
_NO_TITLE = _OF_A_HEADER - {sign.BARE_NAME, sign.WEAK_FIELD} | {
    sign.PALLAVI,
    sign.SECTION,
    sign.LONG,
    sign.CLOSING_LABEL,
    sign.SWARAS,
    sign.WORDLESS,
}


def signs_of(lines: Sequence[Line]) -> list[set[str]]:
    own = [signs_in(line.text) for line in lines]
    sizes = Counter[float]()
    for line in lines:
        sizes[line.size] += len(line.text)
    usual_size = sizes.most_common(1)[0][0]
    signs = [
        {*own[at], *_style(lines, at, usual_size), *_neighbours(lines, own, at)} for at in range(len(lines))
    ]
    for at, each in enumerate(signs):
        if sign.WEAK_FIELD in each and _is_stated_nearby(lines, own, at):
            each.remove(sign.WEAK_FIELD)
        if at and sign.ECHOED in each and lines[at - 1].text.endswith(lines[at].text):
            signs[at - 1].add(sign.ECHOED)  # a heading, and then the same title displayed
        if (
            at
            and sign.PROSE in signs[at - 1]
            and _runs_on(lines[at - 1], lines[at])
            and each.isdisjoint(_NO_TITLE - {sign.LONG})
        ):
            each -= {sign.VERSE, sign.RHYME}
            each.add(sign.PROSE)
        if sign.LISTED in each:
            each -= {sign.VERSE, sign.RHYME}
        if sign.BRACKETED in each and at and _is_cue(lines[at].text, own[at], own[at - 1]):
            signs[at] = each - {sign.BRACKETED, sign.BARE_NAME, sign.UNDER_SWARAS} | {sign.BARRED}
    _spread_font_code(lines, signs)
    _mark_ends(lines, signs)
    _mark_resumptions(lines, signs)
    _mark_translations(lines, signs)
    _spread_solfa(lines, signs)
    signs[0].add(sign.FIRST)
    return signs


def _runs_on(above: Line, line: Line) -> bool:
    """Whether the line continues the wrapped prose above it, though it is too short to look like prose."""
    if line.after_gap:
        return len(line.text) > _FULL_LINE and bool(_SENTENCE_END.search(line.text))
    is_full = len(above.text) > _FULL_LINE and not above.text.endswith(("|", "।", "॥", ")"))
    return is_full or line.text.endswith(".")


def _is_cue(text: str, own: frozenset[str], above: frozenset[str]) -> bool:
    return (
        text.count(" ") < 4
        and " - " not in text
        and own.isdisjoint({sign.ENGLISH, DIRECTION})
        and bool(above & {sign.VERSE, sign.BARRED, sign.SWARAS})
    )


def _mark_ends(lines: Sequence[Line], signs: list[set[str]]) -> None:
    """Marks the lines that stand between two songs: a signature, a blessing, or the raga of the next."""
    for at, (line, own) in enumerate(zip(lines, signs, strict=True)):
        below = signs[at + 1] if at + 1 < len(lines) else None
        opens_another = below is not None and bool(below & _OPENS_A_SONG) and lines[at + 1].after_gap
        if not (below is None or opens_another or below & {sign.NOTICE, sign.LINK}) or sign.ECHOED in own:
            continue
        named = told_in(line.text).values.keys()
        is_signature = line.text[0] in "-–—" or (line.text[0] == "(" and " " in line.text)
        if (named == {"composer"} and is_signature) or (
            named == {"raga"} and opens_another and sign.BARE_NAME in own
        ):
            signs[at] = own - {sign.BARRED, sign.VERSE, sign.BARE_NAME} | {sign.KNOWN_NAME}
        elif at > 1 and line.text.count(" ") < 3 and sign.VERSE in own:
            is_below_stanza = line.after_gap and sign.VERSE in signs[at - 1] and not lines[at - 1].after_gap
            if (is_below_stanza or sign.NOTICE in signs[at - 1]) and own.isdisjoint(
                {sign.BARRED, sign.CLOSING_LABEL, sign.LARGER, sign.BOLD}
            ):
                own.add(sign.SIGN_OFF)


def _mark_resumptions(lines: Sequence[Line], signs: list[set[str]]) -> None:
    """Marks a stanza that follows the meaning of the one before. A meaning's quotations have been sung."""
    sung, script, is_in_aside = "", None, False
    for at, (line, own) in enumerate(zip(lines, signs, strict=True)):
        is_in_aside = sign.ASIDE in own or (is_in_aside and own.isdisjoint(_OPENS_A_SONG | {sign.SECTION}))
        if sign.VERSE not in own:
            continue
        if is_in_aside and line.after_gap and script_of(line.text) == script:
            above = next(it for it in reversed(range(at)) if sign.WORDLESS not in signs[it])
            is_verse = any(it & {sign.RHYME, sign.CLOSING_LABEL} for it in signs[at : at + 2])
            is_stanza = at + 1 < len(lines) and sign.VERSE in signs[at + 1] and not lines[at + 1].after_gap
            is_below_prose = sign.PROSE in signs[above] or script_of(lines[above].text) != script
            is_below_prose |= sign.ENGLISH in signs[above] or len(lines[above].text) > 2 * _FULL_LINE
            if (
                is_verse + is_stanza + is_below_prose > 1
                and partial_ratio(sound(line.text), sound(sung)) < 75
            ):
                own.add(RESUMES)
                is_in_aside = False
        if not is_in_aside:
            sung, script = sung[-_LONGEST_SONG:] + line.text, script_of(line.text)


def _mark_translations(lines: Sequence[Line], signs: list[set[str]]) -> None:
    """Marks the sentences that follow verse, if some stand between two stanzas and not just at the end."""
    after_verse = [
        at
        for at, (above, own) in enumerate(pairwise(signs), 1)
        if sign.VERSE in above
        and own & {sign.ENGLISH, sign.PROSE}
        and own.isdisjoint({sign.NOTICE, sign.LINK})
        if lines[at].text.count(" ") > 3
    ]
    if any(sign.VERSE in below for at in after_verse for below in signs[at + 1 : at + 2]):
        for at in after_verse:
            signs[at].add(sign.TRANSLATES)


def _spread_solfa(lines: Sequence[Line], signs: list[set[str]]) -> None:
    """One short line of the swaras' names may be words, but three running are not."""
    runs = groupby(range(len(lines)), lambda at: len(lines[at].text) < 40 and is_solfa(lines[at].text))
    for run in (list(run) for is_so, run in runs if is_so):
        for at in run if len(run) > 2 else ():
            signs[at] = signs[at] - {sign.VERSE, sign.RHYME, sign.RUNS_INTO_VERSE} | {sign.SWARAS}


def _spread_font_code(lines: Sequence[Line], signs: list[set[str]]) -> None:
    """Marks the neighbours of lines in a legacy font's code, as a short line of it can pass for words."""
    coded = {at for at, each in enumerate(signs) if sign.FONT_CODE in each}
    beside = {each + step for each in coded for step in (-1, 1)} & {*range(len(lines))}
    for at in beside if len(coded) > 1 else ():
        if script_of(lines[at].text) == "latin" and signs[at].isdisjoint(_NO_TITLE | {sign.ENGLISH}):
            signs[at] = signs[at] - {sign.VERSE, sign.RHYME} | {sign.FONT_CODE}


def _is_spaced_out(below: Sequence[Line]) -> bool:
    """Whether each of the next three lines follows a gap, so that a gap there sets nothing off."""
    return len(below) == 3 and below[0].after_gap and below[1].after_gap and below[2].after_gap


def _style(lines: Sequence[Line], at: int, usual_size: float) -> Iterator[str]:
    line, below = lines[at], lines[at + 1 : at + 4]
    is_spaced_out = _is_spaced_out(below)
    if line.after_wide_gap or (line.after_gap and not (is_spaced_out and lines[at - 1].after_gap)):
        yield sign.AFTER_GAP
    if (
        (line.after_gap or not at)
        and below
        and below[0].after_gap
        and (below[0].after_wide_gap or not is_spaced_out)
    ):
        yield sign.ALONE
    is_under_rule = line.after_rule or (at and _TYPED_RULE.fullmatch(lines[at - 1].text))
    if is_under_rule and not _is_underlined(lines, at - 2):
        yield sign.UNDER_RULE
    if _is_underlined(lines, at) or (
        line.size > 1.12 * usual_size and any(line.size > it.size for it in below)
    ):
        yield sign.LARGER
    elif line.bold and not any(each.bold for each in below[1:2]):
        yield sign.BOLD
    is_whole_cell = line.markup not in [it.markup for it in (lines[at - 1], *below[:1])]
    if is_whole_cell and "".join(line.markup).startswith("the column") and not is_english(line.text):
        yield sign.FILLS_A_CELL
    if line.is_link and not line.size:
        yield sign.LINK


def _is_underlined(lines: Sequence[Line], at: int) -> bool:
    """Whether a row of one sign stands just below a line that opens a paragraph, as typists set a title."""
    if (
        not 0 <= at < len(lines) - 1
        or lines[at + 1].after_gap
        or not _TYPED_RULE.fullmatch(lines[at + 1].text)
    ):
        return False
    return not at or lines[at].after_gap or bool(_TYPED_RULE.fullmatch(lines[at - 1].text))


def _runs_into_verse(lines: Sequence[Line], own: Sequence[frozenset[str]], at: int) -> bool:
    """Whether nothing sets a first line of verse off from the next. A title may be just its first words."""
    line, below = lines[at], lines[at + 1 : at + 4]
    if not below or own[at].isdisjoint(_SUNG) or own[at + 1].isdisjoint(_SUNG) or not own[at + 1] <= _SUNG:
        return False
    if at and not line.after_gap and sign.VERSE in own[at - 1]:
        return False
    is_spaced_out = _is_spaced_out(below)
    is_parted = below[0].after_wide_gap or below[0].after_rule or (below[0].after_gap and not is_spaced_out)
    is_alike = (line.size, line.bold, script_of(line.text)) == (
        below[0].size,
        below[0].bold,
        script_of(below[0].text),
    )
    scripts = [script_of(each.text) for each in (line, *below)]
    if scripts[:2] == scripts[2:] and scripts[0] != scripts[1] and not below[0].after_gap:
        return not opens_with(below[1].text, line.text)  # each line is given in two scripts
    is_shorter = len(line.text) < 0.8 * len(below[0].text) or line.text[0].isdigit()
    is_shorter = is_shorter or (not at and line.text == below[0].text)
    return is_alike and not is_parted and not (is_shorter and opens_with(below[0].text, line.text))


def _neighbours(lines: Sequence[Line], own: Sequence[frozenset[str]], at: int) -> Iterator[str]:
    near = [other for other in (at - 1, at + 1) if 0 <= other < len(lines)]
    if at and sign.SWARAS not in own[at] and any(sign.SWARAS in it for it in own[max(0, at - 2) : at]):
        is_attached = sign.SWARAS in own[at - 1] and not lines[at].after_gap
        yield from [sign.UNDER_SWARAS] * (is_attached or is_in_syllables(lines[at].text))
    if _runs_into_verse(lines, own, at):
        yield sign.RUNS_INTO_VERSE
    if _is_listed(lines, own, at):
        yield sign.LISTED
    if sign.VERSE in own[at] and (rhyme := rhyme_of(lines[at].text)):
        in_stanza = (other for other in near if not lines[max(at, other)].after_gap)
        if any(sign.VERSE in own[other] and rhyme_of(lines[other].text) == rhyme for other in in_stanza):
            yield sign.RHYME
    if own[at].isdisjoint(_NO_TITLE) and (opening := _opening_below(lines, own, at)):
        is_displayed = bool(lines[at].size or lines[at].bold or lines[at].after_gap or not at)
        if opens_with(opening, told_in(lines[at].text).lead or lines[at].text, anywhere=is_displayed):
            yield sign.ECHOED


def _is_listed(lines: Sequence[Line], own: Sequence[frozenset[str]], at: int) -> bool:
    """Whether the line is in an index, where every line names a raga, or the numbers don't run in order."""
    near = range(max(0, at - 1), min(len(lines), at + 2))
    if len(near) < 3 or not (sign.MENTION in own[at] or lines[at].text[0].isdecimal()):
        return False
    if all(sign.MENTION in own[other] for other in near):
        return True
    numbers = [int(found[0]) for other in near if (found := _LEADING_NUMBER.match(lines[other].text))]
    return len(numbers) == 3 and numbers[2] - numbers[0] != 2


def _opening_below(lines: Sequence[Line], own: Sequence[frozenset[str]], at: int) -> str | None:
    """The first sung line below line `at`, if a change of type, a header, a heading or a gap parts them."""
    is_parted = not at or any(
        lines[at].size > each.size or lines[at].bold > each.bold for each in lines[at + 1 : at + 2]
    )
    for other in range(at + 1, min(len(lines), at + _HEADER_LINES)):
        signs, line = own[other], lines[other]
        if sign.SECTION in signs or sign.ASIDE in signs:
            return None
        if signs & {sign.PALLAVI, sign.MAYBE_PALLAVI} and (label := label_of(line.text)):
            if label.rest:
                return label.rest
            is_parted = True
        elif signs & _OF_A_HEADER or signs & _UNSUNG or sign.TITLE_AND_FIELD in signs:
            is_parted = is_parted or bool(signs & _OF_A_HEADER)
        else:
            return line.text if is_parted or (line.after_gap and lines[at].after_gap) else None
    return None


def _is_stated_nearby(lines: Sequence[Line], own: Sequence[frozenset[str]], at: int) -> bool:
    """Whether a line nearby states this field. Beside `Raga: Todi`, `rAga ratna mAlikacE` names no raga."""
    fields = told_in(lines[at].text).values.keys()
    near = range(max(0, at - 6), min(len(lines), at + 7))
    return any(
        own[other] & {sign.FIELD, sign.KNOWN_NAME} and fields & told_in(lines[other].text).values.keys()
        for other in near
    )
