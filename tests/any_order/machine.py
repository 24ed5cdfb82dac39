"""All that operators and curators can do, as the rules of a state machine."""

from contextlib import suppress

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from grantha_application.parting import splitting, unmerging
from grantha_application.proofreading import amending
from grantha_application.proofreading.opening import Proofroom
from grantha_application.requests import sampling
from grantha_application.requests.decisions import decision_on, judgements, overriding
from grantha_application.requests.editing import editing, on_the_screen
from grantha_application.requests.moving import moves
from grantha_application.requests.retracting import retraction
from grantha_application.requests.rulings import ruling
from grantha_application.requests.setting import setting
from grantha_carnatic.names.naming import define
from grantha_catalogue.queries import samples
from grantha_catalogue.queries.catalogue import Conflict, NotFound
from grantha_catalogue.queries.documents import ids_among
from grantha_catalogue.queries.listing import facets_for
from grantha_contracts.events.judgements import NameDefined, RulesChanged
from grantha_contracts.events.operations import ReplayRequested
from grantha_contracts.ids import document_id
from grantha_contracts.standing import Change
from tests.any_order.world import EDITIONS, SOURCES, UNKNOWN_RAGA, WORKS, Reader, url_of
from tests.support.builders import signature

STRUCTURES = (None, ("PALLAVI", "CHARANAM"), ("PALLAVI", "ANUPALLAVI", "CHARANAM", "CHARANAM"))

REARRANGEMENTS = (
    *("removeSection", "takeWitness", "addSection", "splitSection", "joinSection"),
    *("sectionType", "moveSection", "moveLines", "madhyamakala"),
)
MARKS = (("skip", -1), ("meaning", -1), ("charanam", -3), ("same-section", 11), ("no-song", 0))
"""A role, and the index of a work's line."""

any_one = st.integers(0, 20)
any_work, any_source = st.sampled_from(range(len(WORKS))), st.sampled_from(SOURCES)
documents = st.tuples(any_work, any_source, st.sampled_from([*EDITIONS]))


def says_it_leaves(krithi):
    return bool(krithi.standing.review and {"kept-out", "withdrawn"} & {*krithi.standing.review.causes})


def with_source(world, name, **changes):
    rules = world.catalogue.rules()
    sources = {each.name: each for each in (*rules.sources, rules.source(name).but(**changes))}
    return [RulesChanged(rules=rules.but(sources=tuple(sources.values())), signature=signature())]


class Doing(RuleBasedStateMachine):
    """A subclass has `world`, `ask` for a request that any store can be given, and `decide_on_krithis`."""

    @initialize(lot=st.integers(0, 999), first=st.lists(documents, min_size=3, max_size=6))
    def start(self, lot, first):
        Reader.is_faulty = False
        self.open(lot)
        self.import_or_reimport(first)

    def krithi(self, n, *, attested=False):
        found = [each for each in self.world.krithis() if each.proposal or not attested]
        return found[n % len(found)] if found else None

    def witnesses(self, n):
        krithi = self.krithi(n, attested=True)
        return [witness.id for witness in krithi.proposal.composition.witnesses] if krithi else []

    def edit(self, krithi, *changes):
        return self.decide_on_krithis([decision_on(krithi, "edit", signature(), changes=changes)])

    @rule(chosen=st.lists(documents, min_size=1, max_size=3))
    def import_or_reimport(self, chosen):
        self.ask(lambda world: world.imports(chosen))

    @rule(
        service=st.sampled_from(["extractor", "extractor", "resolver", "voter", "curator"]),
        is_faulty=st.booleans(),
    )
    def replay(self, service, is_faulty):
        Reader.is_faulty = is_faulty if service == "extractor" else Reader.is_faulty
        self.ask(lambda _: [ReplayRequested(service=service, signature=signature())])

    @rule(
        n=any_one,
        action=st.sampled_from(["accept", "accept", "accept-enrichment", "publish", "reject", "withdraw"]),
    )
    def decide(self, n, action):
        if krithi := self.krithi(n):
            may_withdraw = action in ("reject", "withdraw") or says_it_leaves(krithi)
            self.decide_on_krithis([decision_on(krithi, action, signature())], may_withdraw)

    @rule()
    def accept_all_that_waits(self):
        waiting = [each for each in self.world.krithis() if each.standing.review and not says_it_leaves(each)]
        self.decide_on_krithis([decision_on(it, "accept", signature()).but(is_bulk=True) for it in waiting])

    @rule(n=any_one, is_one_wrong=st.booleans())
    def accept_a_lot(self, n, is_one_wrong):
        catalogue = self.world.catalogue
        with suppress(Conflict, ZeroDivisionError):
            lots = samples.lots(catalogue)
            drawn = sampling.draw(catalogue, lots[n % len(lots)], signature(), seed=n)
            self.ask(lambda _: [drawn])
            sample = samples.sample(catalogue, drawn.sample_id)
            read = [
                it
                for at, each in enumerate(sample.draw.drawn)
                for it in sampling.verdict(
                    catalogue, sample, each, bool(at) or not is_one_wrong, signature(reason="a fault")
                )
            ]
            self.ask(lambda _: read)
            self.decide_on_krithis([sampling.accept(samples.sample(catalogue, sample.id), signature())])

    @rule(n=any_one, section=any_one, line=any_one)
    def correct_a_line(self, n, section, line):
        if not (krithi := self.krithi(n, attested=True)):
            return
        variant = next(each for each in on_the_screen(krithi).lyric_variants if each.primary)
        part = variant.sections[section % len(variant.sections)]
        lines, mark = part.text.split("\n"), f"mark{len(self.history.steps)}x"
        old, lines[line % len(lines)] = lines[line % len(lines)], f"{lines[line % len(lines)]} {mark}"
        change = Change(
            field="text", script="latin", section_order=part.section_order, value="\n".join(lines)
        )
        if step := self.edit(krithi, change):
            self.corrections[mark] = old.split()[:4], step

    @rule(n=any_one, m=any_one, section=any_one, kind=st.sampled_from(REARRANGEMENTS))
    def rearrange(self, n, m, section, kind):
        if not (krithi := self.krithi(n, attested=True)):
            return
        record = on_the_screen(krithi)
        asked = Change(
            field=kind,
            value=f"kamala nayana karuNa sadana {'ra' * len(self.history.steps)}"
            if kind == "addSection"
            else None,
            section_order=1 + section % len(record.sections),
            section_type="CHARANAM",
            line=2,
            to_section=1 + m % len(record.sections),
            witness_id=record.witnesses[m % len(record.witnesses)].id if kind == "takeWitness" else None,
        )
        if self.edit(krithi, editing(self.world.catalogue, krithi, asked)) and kind in REARRANGEMENTS[:2]:
            self.corrections.clear()  # the curator may have chosen to drop them

    @rule(n=any_one)
    def retitle(self, n):
        if krithi := self.krithi(n):
            self.edit(krithi, Change(field="title", value=f"Title {len(self.history.steps)}"))

    @rule(n=any_one, m=any_one)
    def revert_an_edit(self, n, m):
        edits = (
            [each for each in krithi.standing.edits if each.field in ("title", "musicalForm")]
            if (krithi := self.krithi(n))
            else []
        )
        if edits:
            self.edit(krithi, Change(**dict(edits[m % len(edits)]) | {"revert": True}))

    @rule(
        source=any_source,
        edit=st.sampled_from([("musicalForm", "varnam"), ("language", "te"), ("raga", "Todi")]),
    )
    def set_a_field_of_many(self, source, edit):
        with suppress(NotFound):
            facets = facets_for(self.world.catalogue, {"source": source})
            self.decide_on_krithis(setting(self.world.catalogue, facets, *edit, signature()))

    @rule(n=any_one, sections=st.sampled_from(STRUCTURES))
    def override(self, n, sections):
        if krithi := self.krithi(n):
            self.ask(
                lambda world: [overriding(world.catalogue, krithi.id, sections, signature())], not sections
            )

    @rule(source=any_source, tier=st.sampled_from([1, 2, 4]))
    def change_a_tier(self, source, tier):
        if self.world.catalogue.rules().source(source).tier != tier:
            self.ask(lambda world: with_source(world, source, tier=tier))

    @rule(source=any_source, public=st.sampled_from([(), ("meaning",), ("lyric", "meaning", "notation")]))
    def change_rights(self, source, public):
        if self.world.catalogue.rules().source(source).public != public:
            self.ask(lambda world: with_source(world, source, public=public))

    @rule(meaning=st.sampled_from(["Todi", "Kalyani"]))
    def define_a_name(self, meaning):
        meant = define(self.world.catalogue.reference(), "alias", "raga", UNKNOWN_RAGA, meaning=meaning)
        self.ask(lambda _: [NameDefined(**meant._asdict(), signature=signature())])

    @rule(source=any_source)
    def rule_on_a_heading(self, source):
        self.ask(lambda world: [ruling(world.catalogue, source, "ANUPALLAVI", "CHARANAM", None, signature())])

    @rule(work=any_work, source=any_source, is_whole=st.booleans(), undo=st.booleans())
    def retract_or_restore(self, work, source, is_whole, undo):
        chosen = (source, None, []) if is_whole else (None, None, [url_of(work, source)])
        with suppress(Conflict, NotFound):
            said = retraction(self.world.catalogue, *chosen, signature(), undo=undo)
            self.ask(lambda _: said, True)

    @rule(work=any_work, source=any_source, to=any_source)
    def move(self, work, source, to):
        with suppress(Conflict, NotFound):
            chosen = None, None, [url_of(work, source)]
            said, _ = moves(self.world.catalogue, self.world.store.blobs, *chosen, to, signature())
            self.ask(lambda _: said, True)

    @rule(n=any_one, kind=st.sampled_from(MARKS))
    def mark_a_line(self, n, kind):
        """It is given to every store as the same event, since a mark is tied to its line's words."""
        (role, at), catalogue = kind, self.world.catalogue
        held = [(work, source) for work in range(len(WORKS)) for source in SOURCES]
        held = [each for each in held if ids_among(catalogue, [document_id(url_of(*each))])]
        work, source = held[n % len(held)]
        step = amending.MarkByWords(f"{role}={(WORKS[work].title, *WORKS[work].lines)[at]}", teaches=False)
        with suppress(Conflict, NotFound):
            with Proofroom(self.world.store).open(catalogue, document_id(url_of(work, source))) as document:
                said = amending.saving(catalogue, document, amending.amended(document, [step]), signature())
            self.ask(lambda _: said, True)

    @rule(n=any_one, m=any_one, judgement=st.sampled_from(["same", "same", "different"]))
    def judge(self, n, m, judgement):
        if (sides := [self.witnesses(n), self.witnesses(m)])[0] != sides[1]:
            self.ask(lambda _: judgements(sides, judgement, signature()))

    @rule(n=any_one, m=any_one)
    def split(self, n, m):
        if len(members := self.witnesses(n)) > 1:
            at = 1 + m % (len(members) - 1)
            sides = (members[:at], members[at:])[:: 1 if m % 2 else -1]
            said = splitting(self.world.catalogue, self.krithi(n, attested=True).id, *sides, signature())
            self.ask(lambda _: said, True)

    @rule(n=any_one)
    def unmerge(self, n):
        catalogue = self.world.catalogue
        if merged := catalogue.db.execute("SELECT krithi_id FROM redirects ORDER BY 1").fetchall():
            with suppress(NotFound):
                self.take_back(
                    unmerging(self.world.store, catalogue, merged[n % len(merged)][0], signature())
                )
