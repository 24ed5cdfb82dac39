"""The read models, as a route gets them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from fastapi import Depends, Request

from grantha_carnatic.names.reference import Reference
from grantha_catalogue.queries.catalogue import Catalogue, PublicCatalogue
from grantha_contracts.topics import RECORDER
from grantha_runtime.storage.database import open_pool


class ReadModels:
    def __init__(self, database_url: str) -> None:
        self.read_models = open_pool(database_url, RECORDER, size=12)
        self._references: dict[object, Reference] = {}

    def close(self) -> None:
        self.read_models.close()

    @contextmanager
    def catalogue(self) -> Iterator[Catalogue]:
        with self.read_models.connection() as db:
            yield Catalogue(db)

    def reference(self, catalogue: Catalogue) -> Reference:
        if not (reference := self._references.get(edition := catalogue.reference_edition())):
            self._references.clear()
            reference = self._references[edition] = catalogue.reference()
        return reference


async def _models(request: Request) -> ReadModels:
    models: ReadModels = request.app.state.models
    return models


TheModels = Annotated[ReadModels, Depends(_models)]


def _catalogue(models: TheModels) -> Iterator[Catalogue]:
    with models.catalogue() as catalogue:
        yield catalogue


TheCatalogue = Annotated[Catalogue, Depends(_catalogue, scope="function")]


def _canon(models: TheModels) -> Iterator[PublicCatalogue]:
    with models.read_models.connection() as db:
        yield PublicCatalogue(db)


TheCanon = Annotated[PublicCatalogue, Depends(_canon, scope="function")]
