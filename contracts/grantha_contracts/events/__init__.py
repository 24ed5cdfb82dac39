"""Event payloads, by the stage of the pipeline that they belong to."""
