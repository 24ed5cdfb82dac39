import pytest

from services.resolver.tests.catalogue import Catalogue


@pytest.fixture
def catalogue(store):
    return Catalogue(store)
