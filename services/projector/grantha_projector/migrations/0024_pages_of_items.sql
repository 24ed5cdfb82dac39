-- Each item of a batch has the pages that were asked for.
CREATE OR REPLACE VIEW batch_items AS
SELECT batch_id, outcome, url, place, title, raga, reason, status, document_id, source_name,
       coalesce(jsonb_array_length(witness_ids), 0) AS witnesses, coalesce(contradictions, '[]') AS contradictions, kept,
       request ->> 'pages' AS pages
FROM batch_documents WHERE coalesce(request -> 'rows', '[]') = '[]'
UNION ALL
SELECT batch_id, CASE WHEN is_empty THEN 'failed' ELSE outcome END, url, own.place, own.title, own.raga,
       CASE WHEN is_empty THEN 'no composition begins on page ' || own.pages
            WHEN number = 1 OR coalesce(witness_ids, '[]') = '[]' THEN reason END,
       status, document_id, source_name, witnesses::int,
       coalesce(CASE WHEN number = 1 THEN contradictions END, '[]'), CASE WHEN number = 1 THEN kept ELSE 0 END,
       own.pages
FROM batch_documents,
     ROWS FROM (jsonb_to_recordset(request -> 'rows') AS (place text, pages text, title text, raga text))
         WITH ORDINALITY AS own (place, pages, title, raga, number),
     LATERAL (SELECT count(*) AS witnesses, count(*) = 0 AND first_pages <> '[]' AS is_empty
              FROM jsonb_array_elements_text(first_pages) AS page WHERE is_among(page::int, own.pages)) AS found
UNION ALL
SELECT key, CASE WHEN body -> 'failed' = 'true' THEN 'failed' ELSE 'skipped' END, body ->> 'url', body ->> 'place',
       body ->> 'title', body ->> 'raga', body ->> 'reason', NULL, NULL, NULL, 0, '[]', 0, NULL
FROM skipped_entries
UNION ALL
SELECT batch_id, CASE WHEN reason IS NULL THEN 'fetching' ELSE 'failed' END, url, 'the index',
       NULL, NULL, reason, NULL, NULL, source_name, 0, '[]', 0, NULL
FROM batch_indexes WHERE entries IS NULL;
