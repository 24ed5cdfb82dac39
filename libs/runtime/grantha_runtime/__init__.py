"""Runs a service: at-least-once delivery with one effect, on Kafka or the embedded log."""
