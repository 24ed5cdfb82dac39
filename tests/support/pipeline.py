"""The embedded pipeline inside the test's process, where a service can be swapped for a faulty one."""

from grantha_application.deployment import Deployment
from grantha_application.services import all_services, service_class
from grantha_catalogue.exports.lines import all_lines
from grantha_catalogue.reports.digest import digest
from grantha_contracts.events.fetching import ImportRequested
from grantha_contracts.events.review import DecisionSubmitted
from grantha_contracts.ids import document_id
from tests.support.builders import signature
from tests.support.command import SAMPLES


class Pipeline:
    def __init__(self, store, *instead):
        self.store = store
        swapped = {kind.name: kind for kind in instead}
        self.deployed = Deployment(store, lambda: [swapped.get(kind.name, kind) for kind in all_services()])
        store.service(service_class("projector"))

    def sample_requests(self, *sources):
        return [
            ImportRequested(
                document_id=document_id(path.as_uri()),
                url=path.as_uri(),
                source_name=path.parent.name,
                upload=self.store.blobs.put(path.read_bytes()),
            )
            for path in sorted(SAMPLES.glob("*/*"))
            if path.parent.name in sources or not sources
        ]

    def import_samples(self, *sources):
        return self.deployed.carry_out(self.sample_requests(*sources))

    def krithi(self, name):
        with self.deployed.catalogue() as catalogue:
            return catalogue.krithi(catalogue.find(name))

    def decide(self, name, action, **more):
        krithi = self.krithi(name)
        seen = {"krithi_id": krithi.id, "seen_version": krithi.standing_version}
        self.deployed.carry_out([DecisionSubmitted(**seen, action=action, signature=signature(), **more)])

    def rows(self, query):
        with self.deployed.catalogue() as catalogue:
            return catalogue.db.execute(query).fetchall()

    def export(self):
        with self.deployed.catalogue() as catalogue:
            return list(all_lines(catalogue))

    def digest(self):
        with self.deployed.catalogue() as catalogue:
            return digest(catalogue)

    def logged(self, *topics):
        return [message.value for message in self.store.log.read(topics)]
