"""The events, records and topics of Sangeetha Grantha. Needs pydantic only."""
