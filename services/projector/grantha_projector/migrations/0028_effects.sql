-- A decision's effect is read from the events that share its correlation id.
CREATE INDEX ON canon_history (correlation_id);
CREATE INDEX ON review_history (correlation_id);
CREATE INDEX ON sample_history (correlation_id);

-- history
CREATE TABLE undoings (LIKE import_requests INCLUDING ALL);
