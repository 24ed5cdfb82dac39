-- history: what people have said of names, pairs, votes, headings, rules and findings, so that it can be undone.
CREATE TABLE sayings (LIKE vote_history INCLUDING ALL);
CREATE INDEX ON sayings (correlation_id);
INSERT INTO sayings
SELECT * FROM name_definitions UNION ALL SELECT * FROM judgements UNION ALL SELECT * FROM rulings
UNION ALL SELECT * FROM rules UNION ALL SELECT * FROM decisions WHERE type LIKE 'grantha.vote.overridden.%';

CREATE TABLE retractions (LIKE memberships INCLUDING ALL);

CREATE VIEW retracted_documents AS
SELECT key AS id, (SELECT body ->> 'url' FROM fetches WHERE key = r.key LIMIT 1) AS url,
       body ->> 'withSource' AS with_source, body #>> '{signature,author}' AS author,
       body #>> '{signature,reason}' AS reason, at
FROM retractions AS r WHERE body -> 'isWithdrawn' = 'false';

CREATE INDEX ON import_requests ((body #>> '{upload,checksum}'));

-- Pages as people write them: 7, 1-10, 3-5,9 or 400-. Null is all.
CREATE FUNCTION is_among(page int, pages text) RETURNS boolean LANGUAGE sql IMMUTABLE AS $$
    SELECT pages IS NULL OR bool_or(page >= part[1]::int AND (part[2] = '-' AND part[3] = ''
                                    OR page <= coalesce(nullif(part[3], ''), part[1])::int))
    FROM regexp_matches(translate(pages, ' ' || U&'\2013', ' -'), '(\d+) *(-?) *(\d*)', 'g') AS part
$$;

-- A page that its site says is as it was is unchanged, however it now reads.
CREATE OR REPLACE VIEW batch_documents AS
SELECT q.correlation_id AS batch_id, q.key AS document_id, q.body ->> 'url' AS url, q.body ->> 'place' AS place,
       q.body #>> '{listings,0,title}' AS title, q.body #>> '{listings,0,raga}' AS raga,
       CASE WHEN r.body -> 'isRetracted' = 'true' THEN 'skipped'
            WHEN r.body ? 'witnessIds' THEN
                CASE WHEN f.body -> 'changed' = 'null' THEN 'read'
                     WHEN r.body -> 'changedIds' = '[]' AND r.body -> 'withdrawnIds' = '[]' THEN 'unchanged'
                     WHEN f.body -> 'changed' = 'true' THEN 'changed'
                     WHEN q.body -> 'upload' = 'null' AND q.body ->> 'pages' IS NOT DISTINCT FROM (
                         SELECT body ->> 'pages' FROM fetches WHERE key = f.key AND version < f.version
                         ORDER BY version DESC LIMIT 1) THEN 'unchanged'
                     ELSE 'read' END
            WHEN f.body -> 'vanished' = 'true' THEN 'vanished'
            WHEN why.reason IS NOT NULL THEN 'failed'
            WHEN (SELECT true FROM cancellations WHERE cause_id IN (q.event_id, f.event_id) LIMIT 1) THEN 'cancelled'
            WHEN f.event_id IS NULL THEN 'fetching'
            ELSE 'reading' END AS outcome,
       why.reason, (f.body ->> 'status')::int AS status, r.body ->> 'sourceName' AS source_name,
       r.body -> 'witnessIds' AS witness_ids, r.body -> 'contradictions' AS contradictions, q.at, q.body AS request,
       r.body -> 'firstPages' AS first_pages
FROM (SELECT DISTINCT ON (correlation_id, key) * FROM import_requests ORDER BY correlation_id, key, at DESC) AS q
LEFT JOIN LATERAL (SELECT * FROM fetches WHERE cause_id = q.event_id LIMIT 1) AS f ON true
LEFT JOIN LATERAL (SELECT * FROM runs WHERE cause_id = f.event_id LIMIT 1) AS r ON true
CROSS JOIN LATERAL (
    SELECT coalesce(f.body ->> 'reason', r.body ->> 'reason',
                    CASE WHEN r.body -> 'isRetracted' = 'true' THEN 'it is retracted: see `grantha retract --help`' END,
                    CASE WHEN r.event_id IS NULL THEN dead_letter_reason(coalesce(f.event_id, q.event_id)) END)
    OFFSET 0) AS why (reason);

-- Each row of a manifest is an item, also where several name one document.
CREATE OR REPLACE VIEW batch_items AS
SELECT batch_id, outcome, url, place, title, raga, reason, status, document_id, source_name,
       coalesce(jsonb_array_length(witness_ids), 0) AS witnesses, coalesce(contradictions, '[]') AS contradictions
FROM batch_documents WHERE coalesce(request -> 'rows', '[]') = '[]'
UNION ALL
SELECT batch_id, CASE WHEN is_empty THEN 'failed' ELSE outcome END, url, own.place, own.title, own.raga,
       CASE WHEN is_empty THEN 'no composition begins on page ' || own.pages ELSE reason END,
       status, document_id, source_name, witnesses::int,
       coalesce(CASE WHEN number = 1 THEN contradictions END, '[]')
FROM batch_documents,
     ROWS FROM (jsonb_to_recordset(request -> 'rows') AS (place text, pages text, title text, raga text))
         WITH ORDINALITY AS own (place, pages, title, raga, number),
     LATERAL (SELECT count(*) AS witnesses, count(*) = 0 AND first_pages <> '[]' AS is_empty
              FROM jsonb_array_elements_text(first_pages) AS page WHERE is_among(page::int, own.pages)) AS found
UNION ALL
SELECT key, CASE WHEN body -> 'failed' = 'true' THEN 'failed' ELSE 'skipped' END, body ->> 'url', body ->> 'place',
       body ->> 'title', body ->> 'raga', body ->> 'reason', NULL, NULL, NULL, 0, '[]'
FROM skipped_entries
UNION ALL
SELECT batch_id, CASE WHEN reason IS NULL THEN 'fetching' ELSE 'failed' END, url, 'the index',
       NULL, NULL, reason, NULL, NULL, source_name, 0, '[]'
FROM batch_indexes WHERE entries IS NULL;

-- A name that only resembles a known one waits too.
CREATE OR REPLACE VIEW unresolved_names AS
SELECT n ->> 'kind' AS kind, n ->> 'key' AS key, m.key AS krithi_id, w ->> 'id' AS witness_id,
       n ->> 'printed' AS printed, replace(n ->> 'status', 'resolved', 'unsure') AS status,
       CASE WHEN n ->> 'status' <> 'resolved' THEN n -> 'candidates'
            ELSE jsonb_build_array(jsonb_build_object('entity', n -> 'entity', 'similarity', 1)) END AS candidates,
       w #>> '{composer,entity,id}' AS composer_id
FROM memberships AS m, jsonb_array_elements(body -> 'witnesses') AS w,
     jsonb_array_elements(jsonb_build_array(w -> 'composer', w -> 'tala', w -> 'deity') || (w -> 'ragas')) AS n
WHERE n ->> 'status' <> 'resolved' OR n ->> 'confidence' <> 'HIGH';

-- Cards gain the facet `has`.
INSERT INTO stale_cards SELECT id FROM cards ON CONFLICT DO NOTHING;
