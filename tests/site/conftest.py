from uuid import uuid4

import httpx
import pytest

from grantha_runtime.settings import Settings
from grantha_runtime.store.opening import open_store
from tests.support.desk import open_desk
from tests.support.pipeline import Pipeline

SHEET = """<h1>gaNanAtha dEvA</h1><p>Raga: mOhanam<br>Tala: Adi<br>Composer: Tyagaraja</p>
<p>pallavi<br>gaNanAtha dEvA karuNAlavAlA</p><p>anupallavi<br>praNavAkAra rUpa paramEshvara suta</p>
<p>caraNam<br>mUShika vAhana mOdaka hasta tyAgarAja vinuta</p>
<p>Meaning: O lord of the hosts, who are a reservoir of mercy and the son of the great god.</p>"""


def publish_samples(desk):
    """From files on the server, so that their paths could leak. `baNTu rIti` is left in review."""
    desk.store.submit(Pipeline(desk.store).sample_requests(), str(uuid4()))
    desk.settle()
    desk.upload("teacher.example", song_html=SHEET.encode())
    desk.decide("gananatha deva", action="accept")
    for words in ("maha ganapatim", "vatapi"):
        desk.decide(words, action="accept-enrichment")
    desk.public = httpx.Client(base_url=desk.url, trust_env=False, timeout=60)
    return desk


def set_rights(site, name, **rights):
    seen = site.read("sources")["version"]
    site.do(
        "sources", name=name, tier=1 if "guruguha" in name else 5, seenVersion=seen, reason="asked", **rights
    )


@pytest.fixture
def site(desk):
    return publish_samples(desk)


@pytest.fixture(scope="module")
def shared_site(new_database, tmp_path_factory):
    settings = Settings(home=tmp_path_factory.mktemp("site"), database_url=new_database.migrated())
    with open_store(settings) as store, open_desk(store) as desk:
        yield publish_samples(desk)
