import pytest

from grantha_runtime.storage.arrays import ByteaArray, TextArray
from grantha_runtime.storage.database import connect


@pytest.mark.parametrize("texts", [[], [""], ["NULL", 'a,"b"}\\', "రామ\n"]])
def test_an_array_arrives_as_a_list_would(new_database, texts):
    encoded = [each.encode() for each in texts]
    binary = [b"\0\xff" + each for each in encoded]
    with connect(new_database()) as db:
        row = db.execute("SELECT %b, %b, %b", [TextArray(texts), TextArray(encoded), ByteaArray(binary)])
        assert row.fetchone() == (texts, texts, binary)
