"""Doubtful words, and the rulings on words."""

from fastapi import APIRouter, Request, Response

from grantha_catalogue.queries.deciding.words import doubts_by_language
from grantha_desk.api import words
from grantha_desk.pages.rendering import render
from grantha_web.inputs import Line, Offset
from grantha_web.models import TheCatalogue

router = APIRouter()


@router.get("/words")
def doubtful(request: Request, catalogue: TheCatalogue, language: Line = "", offset: Offset = 0) -> Response:
    page = words.list_doubtful_words(catalogue, language, offset, 25)
    return render(
        request, "words.html", page=page, language=language, languages=doubts_by_language(catalogue)
    )


@router.get("/words/ruled")
def ruled(request: Request, catalogue: TheCatalogue, offset: Offset = 0) -> Response:
    return render(request, "ruled_words.html", page=words.list_word_rulings(catalogue, offset))
