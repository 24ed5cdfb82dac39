"""Witnesses and events for the resolver's tests. The lyrics are in the public domain."""

from datetime import UTC, datetime, timedelta
from itertools import count

from grantha_contracts.events.extraction import ExtractionCompleted, KrithiExtracted
from grantha_contracts.events.fetching import Blob
from grantha_contracts.events.judgements import NameDefined, Signature, WitnessesJudged
from grantha_contracts.events.operations import ReplayRequested
from grantha_contracts.record import ExtractionRecord, LyricVariant, Raga, Section, SectionText, Witness

VATAPI = """vātāpi gaṇapatiṁ bhaje'haṁ vāraṇāsyaṁ varapradaṁ śrī
bhūtādi saṁsevita caraṇaṁ bhūta bhautika prapañca bharaṇaṁ vītarāgiṇaṁ vinata yoginaṁ viśvakāraṇaṁ
purā kumbhasambhava munivara prapūjitaṁ trikoṇa madhyagataṁ murāri pramukhādyupāsitaṁ"""
VATAPI_CASUAL = """Vaathaapi Ganapathim Bhajeham Vaaranaasyam Vara Pradham Shree
Bhoothaadhi Samsevitha Charanam Bhoota Bhautika Prapancha Bharanam Veetharaaginam Vinutha Yoginam (Vaathaapi)
Puraa Kumbha Sambhava Munivara Prapoojitham Trikona Madhya Gatham Muraari Pramukhaadhyupaasitham"""
VATAPI_DEVANAGARI = """वातापि गणपतिं भजेऽहं वारणास्यं वरप्रदं श्री
भूतादि संसेवित चरणं भूत भौतिक प्रपञ्च भरणं वीतरागिणं विनत योगिनं विश्वकारणं
पुरा कुम्भसम्भव मुनिवर प्रपूजितं त्रिकोण मध्यगतं मुरारि प्रमुखाद्युपासितं"""
NAGUMOMU = """nagumOmu ganalEni nA jAli telisi nanu brOvaga rAdA SrI raghuvara nI
nagarAja dhara nIdu parivArulella ogi bOdhana jEsEvAralu gArE iTuluNDudurE
khagarAju nI yAnati vini vEga canalEdO gaganAnikilaku bahu dUrambaninADO"""
SAMAJA = """sAmaja vara gamana sAdhu hRt sArasAbja pAla kAlAtIta vikhyAta
sAma nigamaja sudhAmaya gAna vicakshaNa guNaSIla dayAlavAla mAM pAlaya
vEda SirO mAtRja sapta svara nAdAcala dIpa svIkRta yAdava kula muraLI vAdana vinOda"""

_START = datetime(2025, 1, 1, tzinfo=UTC)
_MINUTES = count()


def witness(name, lyric=VATAPI, *, ragas=("Hamsadhvani",), composer="Dikshitar", tier=4, **fields):
    """A witness whose id, document and source are all `name`. Each line of its lyric is a section."""
    lines = list(enumerate(lyric.splitlines(), 1))
    variant = LyricVariant(
        language=None, script="latin", sections=[SectionText(section_order=n, text=text) for n, text in lines]
    )
    record = {
        "title": " ".join(lyric.split()[:2]),
        "composer": composer,
        "ragas": [Raga(name=raga, order=order) for order, raga in enumerate(ragas, 1)],
        "tala": "Adi",
        "sections": [Section(type="CHARANAM" if n > 1 else "PALLAVI", order=n) for n, _ in lines],
        "lyric_variants": [variant] if lines else [],
        "source_url": f"https://{name}.example/",
        "source_name": f"{name}.example",
        "source_tier": tier,
        "extraction_method": "HTML",
        "extraction_timestamp": _START,
        "checksum": name,
        "reader": "test",
        "reader_version": "1",
        "confidence": 0.8,
        "confidence_level": "MEDIUM",
    }
    return Witness(id=name, document_id=name, ordinal=1, record=ExtractionRecord(**record | fields))


def extracted(name, lyric=VATAPI, *, version=1, **fields):
    return KrithiExtracted(document_id=name, version=version, witness=witness(name, lyric, **fields))


def withdrawn(name, version=2):
    return ExtractionCompleted(
        document_id=name,
        version=version,
        url=f"https://{name}.example/",
        source_name=f"{name}.example",
        blob=Blob(checksum="0" * 64, size=1),
        witness_ids=(),
        withdrawn_ids=(name,),
    )


def signature():
    """Each is later than the last."""
    return Signature(author="curator", decided_at=_START + timedelta(minutes=next(_MINUTES)))


def judged(first, judgement, second):
    return WitnessesJudged(witness_ids=(first, second), judgement=judgement, signature=signature())


def defined(name, entity, composer_id=None):
    return NameDefined(name=name, entity=entity, composer_id=composer_id, signature=signature())


def replay(*document_ids):
    return ReplayRequested(service="resolver", document_ids=document_ids or None, signature=signature())
