-- How far a long job has come, in words for whoever waits for it.
ALTER TABLE jobs ADD progress text;
CREATE INDEX ON jobs (id) WHERE progress IS NOT NULL;
