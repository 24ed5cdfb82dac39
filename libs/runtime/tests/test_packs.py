import hashlib
import random
from importlib.resources import files

import pytest

from grantha_runtime.log import Message
from grantha_runtime.log.embedded import EmbeddedLog
from grantha_runtime.log.packs import Pack, packs_of


def test_packs_and_the_released_rows_read_alike_from_any_position(store):
    chance, sent = random.Random(1), [Message("votes", "old", b"as release 1 wrote it")]
    with store.connect("log") as db:
        db.execute("INSERT INTO messages (position, topic, key, body) VALUES (5, %s, %s, %s)", sent[0][:3])
    log = EmbeddedLog(store.settings.model_copy(update={"batch_size": 7}), store.database_url)
    for _ in range(6):
        sizes = chance.choices([0, 10, 100_000], k=chance.randint(1, 20))
        part = [Message(chance.choice(["votes", "canon"]), f"k{n}", chance.randbytes(n)) for n in sizes]
        log.append(part)
        sent += part
    read = list(log.read(["votes", "canon"]))
    assert [each.offset for each in read] == list(range(5, 5 + len(sent)))
    for topic in ("votes", "canon"):
        own = [each for each in read if each.topic == topic]
        assert [each[:3] for each in own] == [each[:3] for each in sent if each.topic == topic]
        for at, message in enumerate(own):
            assert list(log.read([topic], {(topic, 0): message.offset})) == own[at:]
    log.close()


def test_a_pack_gives_back_any_keys_and_bytes():
    sent = [
        Message("votes", 'a\n"ā', "రామ\n".encode()),
        Message("votes", "", b"\xfd\xe0"),
        Message("votes", "c", b""),
    ]
    for given in (sent, sent[:1]):
        (pack,) = packs_of(given)
        assert [each[:3] for each in pack.messages(9)] == [each[:3] for each in given]


@pytest.mark.parametrize(
    ("value", "released"),
    [
        (
            "rāma राम రామ ராம ರಾಮ രാമ राम".encode(),
            "28b52ffd2051550100e05b2261225d0a72c4816d6120e0a4b0e0a4bee0a4ae20fdb0aeb2b4a40500a00830070c"
            "034670a38c01",
        ),
        (b"\xfd\xb0\xe0\xa4\xb0", "28b52ffd200d690000fdfd5b2261225d0afdb0e0a4b0"),
    ],
    ids=["scripts", "no text"],
)
def test_an_aligned_pack_of_an_earlier_release_gives_back_its_bytes(value, released):
    pack = Pack("votes", [len(value)], bytes.fromhex(released))
    assert list(pack.messages(9)) == [Message("votes", "a", value, 0, 9)]


def test_the_dictionary_that_aligned_packs_need_never_changes():
    dictionary = files("grantha_runtime.log").joinpath("dictionary.jsonl").read_bytes()
    assert hashlib.sha256(dictionary).hexdigest()[:16] == "342d58abdd66cf83"
