"""The desk and all seven services, in the test's process, behind a real socket."""

from contextlib import contextmanager
from functools import partial

import httpx

from grantha_application.deployment import Deployment
from grantha_application.replay import dry_run
from grantha_application.services import all_services
from grantha_catalogue.reports.impact import Impact
from grantha_desk.access import ROLES, User
from grantha_desk.serving import serving
from grantha_runtime.store.waiting import wait_until_done
from tests.support.command import SAMPLES

TOKENS = {role: f"{role}-token-0123456789" for role in ROLES}
USERS = [User(f"a {role}", role, token) for role, token in TOKENS.items()]
NO_IMPACT = Impact(added=0, changed=0, withdrawn=0, untouched=0, krithis=(), sources=())
"""For tests that have no time for a dry run."""
LYRIC = (
    "pallavi\nSrI varalakshmi namastubhyaM vasupradE\nanupallavi\nbhAvaja janaka prANa vallabhE suvarNAbhE"
)
OTHER_LYRIC = (
    "pallavi\nakhilANDESvari raksha mAM Agama sampradAya\nanupallavi\nnikhila lOka nityAtmikE vimalE"
)


class Client(httpx.Client):
    """As the admin, under /v1/admin."""

    def __init__(self, store, url):
        super().__init__(base_url=f"{url}/v1/admin", headers=bearer("admin"), timeout=120, trust_env=False)
        self.store, self.url = store, url

    def read(self, path, **query):
        return self.get(path, params=query).raise_for_status().json()

    def do(self, path, status=200, **body):
        response = self.post(path, json=body)
        assert response.status_code == status, response.text
        if status == 200:
            wait_until_done(self.store)
        return response.json()

    def settle(self):
        wait_until_done(self.store)

    def upload(self, source, **files):
        """The batch's id."""
        parts = [("files", (name.replace("_", "."), content)) for name, content in files.items()]
        receipt = self.post("imports/files", files=parts, data={"source": source}).raise_for_status().json()
        wait_until_done(self.store)
        return receipt["correlationId"]

    def upload_samples(self):
        return [
            self.upload(path.parent.name, **{path.name: path.read_bytes()})
            for path in sorted(SAMPLES.glob("*/*"))
        ]

    def krithi(self, words):
        return self.read(f"krithis/{self.read('krithis', q=words)['items'][0]['id']}")

    def decide(self, words, route="decisions", status=200, **body):
        krithi = self.krithi(words)
        return self.do(
            f"krithis/{krithi['id']}/{route}", status, **{"seenVersion": krithi["standingVersion"]} | body
        )


def bearer(role):
    return {"Authorization": f"Bearer {TOKENS[role]}"}


@contextmanager
def open_desk(store, without=None, trial=None):
    trial = trial or partial(dry_run, Deployment(store))
    with (
        store.running([kind for kind in all_services() if kind.name != without]),
        serving(store, trial, USERS, "127.0.0.1", 0) as port,
        Client(store, f"http://127.0.0.1:{port}") as client,
    ):
        yield client
