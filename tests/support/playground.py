"""`make kafka`: a throwaway broker and database, and the variables that name them."""

import os
import shlex
import signal
import tempfile
from pathlib import Path

from grantha_runtime.storage.postgres import Cluster
from tests.support.broker import NoBroker, any_broker


def main():
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with (
        tempfile.TemporaryDirectory(prefix="grantha-playground-") as home,
        any_broker(os.environ.get("GRANTHA_KAFKA_BOOTSTRAP")) as bootstrap,
        Cluster(Path(home, "postgres")).in_use() as database_url,
    ):
        print("# Kafka and PostgreSQL run until Ctrl-C, and their data goes with them. In other shells:")
        for name, value in {"KAFKA_BOOTSTRAP": bootstrap, "DATABASE_URL": database_url, "HOME": home}.items():
            print(f"export GRANTHA_{name}={shlex.quote(value)}", flush=True)
        while True:
            signal.pause()


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        pass
    except NoBroker as why:
        raise SystemExit(f"No Kafka: {why}") from None
