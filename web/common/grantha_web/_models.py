"""The read models, as a route gets them."""

from collections.abc import Iterator
from typing import Annotated

from fastapi import Depends, Request

from grantha_carnatic._reference import Reference
from grantha_catalogue._queries.catalogue import Catalogue
from grantha_contracts.topics import RECORDER
from grantha_runtime._database import open_pool


class ReadModels:
    def __init__(self, database_url: str) -> None:
        self.read_models = open_pool(database_url, RECORDER, size=12)
        self._reference: tuple[object, Reference] | None = None

    def close(self) -> None:
        self.read_models.close()

    def reference(self, catalogue: Catalogue) -> Reference:
        edition = catalogue.reference_edition()
        if not self._reference or self._reference[0] != edition:
            self._reference = edition, catalogue.reference()
        return self._reference[1]


async def _models(request: Request) -> ReadModels:
    models: ReadModels = request.app.state.models
    return models


TheModels = Annotated[ReadModels, Depends(_models)]


def _catalogue(models: TheModels) -> Iterator[Catalogue]:
    with models.read_models.connection() as db:
        yield Catalogue(db)


TheCatalogue = Annotated[Catalogue, Depends(_catalogue, scope="function")]
