"""The words of the edited texts that a curator should look at."""

from grantha_catalogue.queries.catalogue import Catalogue
from grantha_catalogue.queries.listing import Page
from grantha_catalogue.queries.rows import counts, select
from grantha_contracts.model import Model

_EXAMPLES = 3
_ASKED = "FROM doubtful_words WHERE (%(language)s = '' OR coalesce(language, 'und') = %(language)s)"
_DOUBTS = f"""
    SELECT language, word, krithis, is_ill_formed,
           (SELECT suggestions FROM doubtful_words WHERE (krithi_id, word) = (ids[1], found.word))
               AS suggestions,
           (SELECT jsonb_agg(jsonb_build_object(
                       'krithiId', krithi_id, 'title', coalesce(uniform_title, title), 'line', line)
                   ORDER BY krithi_id)
            FROM doubtful_words JOIN cards ON id = krithi_id
            WHERE krithi_id = ANY(ids) AND word = found.word) AS examples
    FROM (SELECT language, word, count(*) AS krithis, bool_or(is_ill_formed) AS is_ill_formed,
                 (array_agg(krithi_id ORDER BY cardinality(suggestions) DESC, krithi_id))[:{_EXAMPLES}] AS ids
          {_ASKED} GROUP BY language, word ORDER BY 3 DESC, 4 DESC, word, language
          OFFSET %(offset)s LIMIT %(limit)s) AS found
    ORDER BY krithis DESC, is_ill_formed DESC, word, language"""


class WordInContext(Model):
    krithi_id: str
    title: str | None
    line: str


class WordToProofread(Model):
    language: str | None
    word: str
    krithis: int
    is_ill_formed: bool
    """Whether some script can't write it."""
    suggestions: list[str]
    examples: list[WordInContext]


def doubtful(
    catalogue: Catalogue, language: str = "", offset: int = 0, limit: int = 50
) -> Page[WordToProofread]:
    """Those that most krithis have come first. The language `und` is that of lyrics with none."""
    asked = {"language": language, "offset": offset, "limit": limit}
    [(total,)] = catalogue.db.execute(f"SELECT count(DISTINCT (language, word)) {_ASKED}", asked)
    return Page(
        items=select(catalogue.db, WordToProofread, _DOUBTS, asked), total=total, offset=offset, limit=limit
    )


def doubts_by_language(catalogue: Catalogue) -> dict[str, int]:
    query = """SELECT coalesce(language, 'und'), count(DISTINCT word) FROM doubtful_words
               GROUP BY 1 ORDER BY 2 DESC, 1"""
    return counts(catalogue.db, query)


def languages_with(catalogue: Catalogue, word: str) -> list[str | None]:
    """The languages in which some edited text has the word."""
    query = """SELECT DISTINCT edition ->> 'language'
               FROM (SELECT body #> '{standing,edition}' AS edition FROM standings) AS s
               WHERE edition -> 'words' ? %s ORDER BY 1"""
    return [language for (language,) in catalogue.db.execute(query, [word])]
