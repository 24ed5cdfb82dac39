"""The read models, as a route gets them."""

from collections.abc import Iterator
from typing import Annotated

from fastapi import Depends, Request

from grantha_catalogue.queries.catalogue import Catalogue, PublicCatalogue
from grantha_contracts.topics import RECORDER
from grantha_runtime.storage.database import open_pool


class ReadModels:
    def __init__(self, database_url: str) -> None:
        self.read_models = open_pool(database_url, RECORDER, size=12)

    def close(self) -> None:
        self.read_models.close()


async def _models(request: Request) -> ReadModels:
    models: ReadModels = request.app.state.models
    return models


TheModels = Annotated[ReadModels, Depends(_models)]


def _catalogue(models: TheModels) -> Iterator[Catalogue]:
    with models.read_models.connection() as db:
        yield Catalogue(db)


TheCatalogue = Annotated[Catalogue, Depends(_catalogue, scope="function")]


def _canon(models: TheModels) -> Iterator[PublicCatalogue]:
    with models.read_models.connection() as db:
        yield PublicCatalogue(db)


TheCanon = Annotated[PublicCatalogue, Depends(_canon, scope="function")]
