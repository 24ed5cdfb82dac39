-- history
CREATE TABLE batch_history (LIKE fetches INCLUDING ALL);
CREATE TABLE skipped_entries (LIKE fetches INCLUDING ALL);
CREATE TABLE harvest_requests (LIKE fetches INCLUDING ALL);
CREATE TABLE index_readings (LIKE fetches INCLUDING ALL);
CREATE TABLE cancellations (LIKE fetches INCLUDING ALL);
CREATE INDEX ON operations ((body ->> 'eventId'));

-- `decision` is the last thing that a person did: opened, paused, resumed, cancelled or finalized.
CREATE VIEW batches AS
SELECT o.key AS id, o.body ->> 'kind' AS kind, o.body ->> 'name' AS name,
       o.body #>> '{signature,author}' AS author, o.at AS opened_at,
       split_part(last.type, '.', 3) AS decision, last.at AS decided_at
FROM batch_history AS o, LATERAL (
    SELECT type, at FROM batch_history WHERE key = o.key
    ORDER BY type = o.type, version DESC, event_id LIMIT 1) AS last
WHERE o.type LIKE 'grantha.batch.opened.%';

CREATE FUNCTION dead_letter_reason(text) RETURNS text STABLE STRICT RETURN (
    SELECT 'the ' || (body ->> 'service') || ' set it aside as a dead letter: ' || (body ->> 'reason')
    FROM operations WHERE body ->> 'eventId' = $1 AND body ->> 'service' IN ('fetcher', 'extractor')
      AND type LIKE 'grantha.event.dead-lettered.%' ORDER BY at DESC LIMIT 1);

-- What came of a batch's last request for each document.
CREATE VIEW batch_documents AS
SELECT q.correlation_id AS batch_id, q.key AS document_id, q.body ->> 'url' AS url, q.body ->> 'place' AS place,
       q.body #>> '{listings,0,title}' AS title, q.body #>> '{listings,0,raga}' AS raga,
       CASE WHEN r.body ? 'witnessIds' THEN
                CASE WHEN f.body -> 'changed' = 'null' THEN 'read'
                     WHEN r.body -> 'changedIds' = '[]' AND r.body -> 'withdrawnIds' = '[]' THEN 'unchanged'
                     WHEN f.body -> 'changed' = 'true' THEN 'changed'
                     ELSE 'read' END
            WHEN f.body -> 'vanished' = 'true' THEN 'vanished'
            WHEN why.reason IS NOT NULL THEN 'failed'
            WHEN (SELECT true FROM cancellations WHERE cause_id IN (q.event_id, f.event_id) LIMIT 1) THEN 'cancelled'
            WHEN f.event_id IS NULL THEN 'fetching'
            ELSE 'reading' END AS outcome,
       why.reason, (f.body ->> 'status')::int AS status, r.body ->> 'sourceName' AS source_name,
       r.body -> 'witnessIds' AS witness_ids, r.body -> 'contradictions' AS contradictions, q.at, q.body AS request
FROM (SELECT DISTINCT ON (correlation_id, key) * FROM import_requests ORDER BY correlation_id, key, at DESC) AS q
LEFT JOIN LATERAL (SELECT * FROM fetches WHERE cause_id = q.event_id LIMIT 1) AS f ON true
LEFT JOIN LATERAL (SELECT * FROM runs WHERE cause_id = f.event_id LIMIT 1) AS r ON true
CROSS JOIN LATERAL (
    SELECT coalesce(f.body ->> 'reason', r.body ->> 'reason',
                    CASE WHEN r.event_id IS NULL THEN dead_letter_reason(coalesce(f.event_id, q.event_id)) END)
    OFFSET 0) AS why (reason);

-- What came of a batch's last request for each index. `entries` and `reason` are null while it is under way.
CREATE VIEW batch_indexes AS
SELECT q.correlation_id AS batch_id, q.key AS url, q.body ->> 'sourceName' AS source_name,
       r.body -> 'entries' AS entries,
       CASE WHEN r.event_id IS NULL THEN dead_letter_reason(q.event_id) ELSE r.body ->> 'reason' END AS reason,
       q.at, q.body AS request
FROM (SELECT DISTINCT ON (correlation_id, key) * FROM harvest_requests ORDER BY correlation_id, key, at DESC) AS q
LEFT JOIN index_readings AS r ON r.cause_id = q.event_id;

-- A batch's report: its documents, the entries that gave none, and an index until it has been read.
CREATE VIEW batch_items AS
SELECT batch_id, outcome, url, place, title, raga, reason, status, document_id, source_name,
       coalesce(jsonb_array_length(witness_ids), 0) AS witnesses, coalesce(contradictions, '[]') AS contradictions
FROM batch_documents
UNION ALL
SELECT key, CASE WHEN body -> 'failed' = 'true' THEN 'failed' ELSE 'skipped' END, body ->> 'url', body ->> 'place',
       body ->> 'title', body ->> 'raga', body ->> 'reason', NULL, NULL, NULL, 0, '[]'
FROM skipped_entries
UNION ALL
SELECT batch_id, CASE WHEN reason IS NULL THEN 'fetching' ELSE 'failed' END, url, 'the index',
       NULL, NULL, reason, NULL, NULL, source_name, 0, '[]'
FROM batch_indexes WHERE entries IS NULL;

-- Documents that were fetched once and have been gone since. Their witnesses and blobs stay.
CREATE VIEW vanished_documents AS
SELECT DISTINCT ON (key) key AS id, body ->> 'url' AS url, at AS vanished_at, body ->> 'reason' AS reason
FROM fetches AS f
WHERE body -> 'vanished' = 'true'
  AND NOT EXISTS (SELECT FROM fetches WHERE key = f.key AND version > f.version AND body ? 'blob')
ORDER BY key, version;
