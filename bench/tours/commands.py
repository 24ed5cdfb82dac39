"""Every command. Each function is a leg of the tour, and stands alone."""

import json
import re

from bench.tours.tour import Tour, web_pages
from tests.support.invented import BOOK_SOURCE, PAGE_SOURCE
from tests.support.site import serving

WHY = ("--reason", "Timing")


def _named(kind: str, printed: str) -> str:
    return str(re.findall(rf"{kind} ([0-9a-f]{{8}})", printed)[0])


def looking(tour: Tour) -> None:
    krithi, [page] = tour.published(), tour.pages(1)
    assert krithi.composition
    for words in (
        *("--version", "status", "decisions", "rules show", "rulings list", "batch list", "failures list"),
        *("facts list", "facts show raga Sahana", "reference list raga", "temples list", "words ruled"),
        *("dead-letters list", "log tail canon --lines 5", "transliterate endarO --to telugu", "words list"),
    ):
        tour.run(words)
    tour.run("extract", page)
    tour.run("search", tour.line)
    tour.run("show", krithi.id)
    tour.run("show", krithi.composition.title)
    tour.run("show --as-of 2100-01-01", krithi.id)
    tour.run("review edits", krithi.id)
    tour.run("dead-letters show none", code=2)
    with tour.serving("site"):
        pass
    for words in (
        *("list", "review list", "review list --generated", "review causes", "review sample"),
        *("names list", "duplicates list", "temples list --proposed", "digest", "export", "export --all"),
        *("export --as-of 2100-01-01", "export --format csv", "export --format tei"),
    ):
        tour.run(words)
    tour.run("export --format sqlite --output", tour.scratch / "canon.sqlite")


def reviewing(tour: Tour) -> None:
    krithi = tour.waiting().id
    tour.run("review accept --dry-run", krithi)
    for words in ("accept", "withdraw", "publish", "undo"):
        printed = tour.run(f"review {words}", krithi, *WHY)
    tour.run("undo", _named("Decision", printed))
    tour.run("review reject", tour.waiting().id, *WHY)
    tour.run("review accept --generated", tour.enriched().id)
    tour.run("review edit", tour.published().id, "deity", "Rama", *WHY)
    tour.run("review override", tour.published().id, "pallavi", "anupallavi", "charanam", *WHY)
    for words in ("facts set raga Sahana mela 22", "facts withdraw raga Sahana mela"):
        tour.run(words, *WHY)
    tour.run("rulings add karnatik.com anupallavi samashti-charanam")
    tour.run("rulings withdraw karnatik.com anupallavi")
    word, language = tour.doubtful_word()
    tour.run(f"words rule --language {language}", word, f"{word}m")
    tour.run(f"words withdraw --language {language}", word)


def identifying(tour: Tour) -> None:
    first, second, joined = tour.published().id, tour.published().id, tour.published()
    assert joined.composition
    tour.run("merge", first, second)
    tour.run("unmerge", tour.merged(first, second))
    tour.run("split", joined.id, joined.composition.witnesses[0].id)
    for verdict in ("same", "different"):
        tour.run(f"duplicates {verdict}", tour.waiting().id, tour.waiting().id)
    tour.run("names alias raga", tour.unknown_raga(), "todi")
    tour.run("names new raga", tour.unknown_raga())
    tour.run("names choose raga Srimati srimati-8 --composer Tyagaraja")
    tour.run("reference import", tour.file("ragas.csv", "raga,mela\nSumanasam,69\n"))


def importing(tour: Tour) -> None:
    tour.run("demo")
    [page], source = tour.pages(1), "new.example"
    tour.run(f"import --source {source} --plan", page)
    batch = _named("Batch", tour.run(f"import --source {source}", page))
    for words in ("show", "report", "wait", "approve --include-low", "finalize"):
        tour.run(f"batch {words}", batch)
    tour.run("batch reject", _named("Batch", tour.grantha("import", *tour.pages(1)).stdout))
    tour.run("mark", page)
    tour.run("mark", page, "skip=Tala")
    tour.run(f"teach {source}", code=(0, 2))
    for options in ("--dry-run", "", "--undo"):
        tour.run(f"retract --source {source} {options}", *WHY)
    tour.run(f"replay extractor --source {source}")
    tour.run(f"replay voter --source {source}")
    failed = _named("Batch", tour.run("import", tour.file("empty.txt", "\n"), code=1))
    tour.run("batch retry", failed, code=1)
    tour.run("failures clear --all", *WHY)
    tour.run("dead-letters retry --all")
    with serving(web_pages(tour.pages(10))) as site:
        tour.run("harvest --source site.example", site.url)
        batch = tour.grantha("harvest", "--source", "site.example", "--no-wait", site.url).stdout.split()[0]
        for words in ("pause", "resume --no-wait", "cancel"):
            tour.run(f"batch {words}", batch)
        tour.run("reharvest site.example")
        tour.run("gaps site.example")


def in_bulk(tour: Tour) -> None:
    sample = json.loads(tour.run("review sample --json", f"{PAGE_SOURCE}, read by html"))
    tour.run("review verdict", sample["id"], *sample["draw"]["drawn"])
    tour.run("review accept-lot", sample["id"])
    tour.run("review undo-lot", sample["id"])
    tour.run("review accept --generated --all", code=(0, 1))
    tour.run("review set musicalForm varnam --raga Abheri")
    tour.run("names new-all raga")
    tour.run("temples import", tour.file("temples.csv", "name,place,deities\nNew Temple,Newtown,Rama\n"))
    word, language = tour.doubtful_word(is_commonest=True)
    tour.run(f"words rule --reason commonest --language {language}", word, f"{word}m")
    with tour.deployed.catalogue() as catalogue:
        rules = catalogue.rules()
    sources = [each.but(credit="A credit") if each.name == BOOK_SOURCE else each for each in rules.sources]
    tour.run("rules set", tour.file("rules.json", rules.but(sources=tuple(sources)).model_dump_json()), *WHY)


def operating(tour: Tour) -> None:
    tour.run("migrate")
    for words in ("audit", "doctor", "blobs verify", "blobs prune --dry-run", "enrich", "rebuild"):
        tour.run(words, code=(0, 1))
    tour.run(f"replay extractor --source {PAGE_SOURCE}")
    tour.run("log export", backup := tour.scratch / "backup")
    empty = type(tour.grantha)(tour.grantha.settings.embedded_in(tour.scratch / "empty"))
    with tour.timed("grantha log import"):
        empty("log", "import", backup)


LEGS = (looking, reviewing, identifying, importing, in_bulk, operating)
