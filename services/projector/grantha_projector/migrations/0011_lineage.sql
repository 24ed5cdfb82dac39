-- history: merges and splits. Of those before this migration, the merges that still stand are known; a
-- rebuild finds the rest.
CREATE TABLE lineage (LIKE vote_history INCLUDING ALL);
CREATE INDEX ON lineage USING gin ((body -> 'into'));

INSERT INTO lineage SELECT event_id, key, version, type, at, correlation_id, cause_id, body
FROM memberships WHERE type LIKE 'grantha.krithis.merged.%';

CREATE INDEX ON judgements (correlation_id);
