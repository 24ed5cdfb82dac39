-- A file is known by its bytes, whether it was uploaded or fetched.
CREATE INDEX ON fetches ((body #>> '{blob,checksum}'));

-- A batch's report has the extractor's remarks, and counts the songs that are kept from earlier versions.
CREATE OR REPLACE VIEW batch_documents AS
SELECT q.correlation_id AS batch_id, q.key AS document_id, q.body ->> 'url' AS url, q.body ->> 'place' AS place,
       q.body #>> '{listings,0,title}' AS title, q.body #>> '{listings,0,raga}' AS raga,
       CASE WHEN r.body -> 'witnessIds' = '[]' OR dropped.body ->> 'duplicateOf' NOTNULL THEN 'skipped'
            WHEN r.body ? 'witnessIds' THEN
                CASE WHEN f.body -> 'changed' = 'null' THEN 'read'
                     WHEN f.body -> 'changed' = 'true' AND r.body -> 'keptIds' <> '[]' THEN 'changed'
                     WHEN r.body -> 'changedIds' = '[]' AND r.body -> 'withdrawnIds' = '[]' THEN 'unchanged'
                     WHEN f.body -> 'changed' = 'true' THEN 'changed'
                     WHEN q.body -> 'upload' = 'null' AND q.body ->> 'pages' IS NOT DISTINCT FROM (
                         SELECT body ->> 'pages' FROM fetches WHERE key = f.key AND version < f.version
                         ORDER BY version DESC LIMIT 1) THEN 'unchanged'
                     ELSE 'read' END
            WHEN f.body -> 'vanished' = 'true' THEN 'vanished'
            WHEN why.reason IS NOT NULL THEN 'failed'
            WHEN dropped.body NOTNULL THEN 'cancelled'
            WHEN f.event_id IS NULL THEN 'fetching'
            ELSE 'reading' END AS outcome,
       why.reason, (f.body ->> 'status')::int AS status, r.body ->> 'sourceName' AS source_name,
       r.body -> 'witnessIds' AS witness_ids, r.body -> 'contradictions' AS contradictions, q.at, q.body AS request,
       r.body -> 'firstPages' AS first_pages, coalesce(jsonb_array_length(r.body -> 'keptIds'), 0) AS kept
FROM (SELECT DISTINCT ON (correlation_id, key) * FROM import_requests ORDER BY correlation_id, key, at DESC) AS q
LEFT JOIN LATERAL (SELECT * FROM fetches WHERE cause_id = q.event_id LIMIT 1) AS f ON true
LEFT JOIN LATERAL (SELECT * FROM runs WHERE cause_id = f.event_id LIMIT 1) AS r ON true
LEFT JOIN LATERAL (
    SELECT body FROM cancellations WHERE r.event_id IS NULL AND cause_id IN (q.event_id, f.event_id)
    LIMIT 1) AS dropped ON true
CROSS JOIN LATERAL (
    SELECT coalesce(f.body ->> 'reason', r.body ->> 'reason', 'a duplicate of ' || (dropped.body ->> 'duplicateOf'),
                    CASE WHEN r.body -> 'isRetracted' = 'true' THEN 'it is retracted: see `grantha retract --help`' END,
                    (SELECT string_agg(remark, '; ') FROM jsonb_array_elements_text(r.body -> 'remarks') AS remark),
                    CASE WHEN r.event_id IS NULL THEN dead_letter_reason(coalesce(f.event_id, q.event_id)) END)
    OFFSET 0) AS why (reason);

-- Each row of a manifest is an item, also where several name one document.
CREATE OR REPLACE VIEW batch_items AS
SELECT batch_id, outcome, url, place, title, raga, reason, status, document_id, source_name,
       coalesce(jsonb_array_length(witness_ids), 0) AS witnesses, coalesce(contradictions, '[]') AS contradictions, kept
FROM batch_documents WHERE coalesce(request -> 'rows', '[]') = '[]'
UNION ALL
SELECT batch_id, CASE WHEN is_empty THEN 'failed' ELSE outcome END, url, own.place, own.title, own.raga,
       CASE WHEN is_empty THEN 'no composition begins on page ' || own.pages
            WHEN number = 1 OR coalesce(witness_ids, '[]') = '[]' THEN reason END,
       status, document_id, source_name, witnesses::int,
       coalesce(CASE WHEN number = 1 THEN contradictions END, '[]'), CASE WHEN number = 1 THEN kept ELSE 0 END
FROM batch_documents,
     ROWS FROM (jsonb_to_recordset(request -> 'rows') AS (place text, pages text, title text, raga text))
         WITH ORDINALITY AS own (place, pages, title, raga, number),
     LATERAL (SELECT count(*) AS witnesses, count(*) = 0 AND first_pages <> '[]' AS is_empty
              FROM jsonb_array_elements_text(first_pages) AS page WHERE is_among(page::int, own.pages)) AS found
UNION ALL
SELECT key, CASE WHEN body -> 'failed' = 'true' THEN 'failed' ELSE 'skipped' END, body ->> 'url', body ->> 'place',
       body ->> 'title', body ->> 'raga', body ->> 'reason', NULL, NULL, NULL, 0, '[]', 0
FROM skipped_entries
UNION ALL
SELECT batch_id, CASE WHEN reason IS NULL THEN 'fetching' ELSE 'failed' END, url, 'the index',
       NULL, NULL, reason, NULL, NULL, source_name, 0, '[]', 0
FROM batch_indexes WHERE entries IS NULL;
