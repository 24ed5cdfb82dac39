import random

from grantha_runtime.log import Message
from grantha_runtime.log.embedded import EmbeddedLog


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
