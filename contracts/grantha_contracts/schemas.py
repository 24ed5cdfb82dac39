"""JSON Schema and AsyncAPI, generated from the models: `python -m grantha_contracts.schemas FOLDER`."""

import json
import sys
from pathlib import Path
from typing import Any

from grantha_contracts.envelope import envelope_of
from grantha_contracts.record import ExtractionRecord
from grantha_contracts.topics import PAYLOADS, READERS, TOPICS, Topic
from grantha_contracts.transcription import Transcription

_DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}


def schema_of(event_type: str) -> dict[str, Any]:
    """Of the whole event, envelope and all."""
    return _DIALECT | envelope_of(event_type).model_json_schema()


def documents() -> dict[str, str]:
    """The text of each generated file, by its name."""
    schemas = {f"{event_type}.json": schema_of(event_type) for event_type in PAYLOADS}
    schemas["extraction-record.json"] = _DIALECT | ExtractionRecord.model_json_schema()
    schemas["transcription.json"] = _DIALECT | Transcription.model_json_schema()
    schemas["asyncapi.json"] = asyncapi()
    return {name: json.dumps(schema, indent=1, sort_keys=True) + "\n" for name, schema in schemas.items()}


def asyncapi() -> dict[str, Any]:
    operations = {}
    for topic in TOPICS:
        operations[f"{topic.producer}-sends-{topic.name}"] = _operation("send", topic, list(_types(topic)))
        for reader in {reader for event_type in _types(topic) for reader in READERS[event_type]}:
            read = [event_type for event_type in _types(topic) if reader in READERS[event_type]]
            operations[f"{reader}-receives-{topic.name}"] = _operation("receive", topic, read)
    return {
        "asyncapi": "3.0.0",
        "info": {"title": "Sangeetha Grantha", "version": "1"},
        "defaultContentType": "application/cloudevents+json",
        "channels": {topic.name: _channel(topic) for topic in TOPICS},
        "operations": operations,
    }


def _types(topic: Topic) -> dict[str, str]:
    return {payload.TYPE: payload.__name__ for payload in topic.readers}


def _channel(topic: Topic) -> dict[str, Any]:
    return {
        "address": f"grantha.{topic.name}",
        "description": f"Keyed by {topic.key}, and kept for ever.",
        "messages": {
            event_type: {"name": name, "payload": {"$ref": f"./{event_type}.json"}}
            for event_type, name in _types(topic).items()
        },
    }


def _operation(action: str, topic: Topic, event_types: list[str]) -> dict[str, Any]:
    channel = f"#/channels/{topic.name}"
    messages = [{"$ref": f"{channel}/messages/{event_type}"} for event_type in event_types]
    return {"action": action, "channel": {"$ref": channel}, "messages": messages}


if __name__ == "__main__":
    for name, text in documents().items():
        Path(sys.argv[1], name).write_text(text, encoding="utf-8")
