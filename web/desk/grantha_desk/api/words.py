"""Proofreading the edited texts, a word at a time."""

from grantha_application.proofreading.words import BadRuling, language_code, ruling, withdrawal
from grantha_catalogue.queries.deciding.words import WordToProofread, doubtful
from grantha_catalogue.queries.listing import Page, page_of
from grantha_contracts.events.spelling import WordRuled
from grantha_desk.access import AsCurator
from grantha_desk.api.routing import admin_router
from grantha_desk.desk import Receipt, TheDesk
from grantha_web.inputs import Limit, Line, Name, Offset, Signed
from grantha_web.models import TheCatalogue
from grantha_web.problems import wrong_field

router = admin_router("review")


class WordRequest(Signed):
    word: Name
    """As the edited Latin text spells it."""
    spelling: Line = ""
    """In ISO 15919 or an Indic script. The word itself says that it is right as it is."""
    language: Line = ""
    """Needed only if several languages have the word. `und` is that of lyrics with none."""
    withdraw: bool = False


@router.get("/words")
def list_doubtful_words(
    catalogue: TheCatalogue, language: Line = "", offset: Offset = 0, limit: Limit = 50
) -> Page[WordToProofread]:
    """The doubtful words, those that most krithis have first."""
    try:
        return doubtful(catalogue, language and language_code(language), offset, limit)
    except BadRuling as why:
        raise wrong_field(why.field, str(why)) from why


@router.get("/words/rulings")
def list_word_rulings(catalogue: TheCatalogue, offset: Offset = 0, limit: Limit = 50) -> Page[WordRuled]:
    """The rulings in force, the latest first."""
    return page_of(catalogue.word_rulings(), offset, limit)


@router.post("/words/rulings")
def rule_on_word(user: AsCurator, desk: TheDesk, catalogue: TheCatalogue, body: WordRequest) -> Receipt:
    """Say how a word is spelt in every krithi of its language, now and later, or withdraw that."""
    signature = user.signs(body.reason)
    try:
        if body.withdraw:
            return desk.submit([withdrawal(catalogue, body.word, body.language, signature)])
        return desk.submit([ruling(catalogue, body.word, body.spelling, body.language, signature)])
    except BadRuling as why:
        raise wrong_field(why.field, str(why)) from why
