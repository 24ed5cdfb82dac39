-- The bodies of readings, proposals and canon events, a line each, so that they are compressed together.
CREATE TABLE bundles (id bigint PRIMARY KEY, bodies text NOT NULL);

-- A row's body is whole, or an outline that names its line. A role that may read a view needs no more rights.
CREATE FUNCTION whole(body jsonb) RETURNS jsonb STABLE STRICT SECURITY DEFINER RETURN coalesce(
    (SELECT split_part(bodies, E'\n', (body -> 'line')::int)::jsonb FROM bundles WHERE id = (body -> 'bundle')::bigint),
    body);

CREATE OR REPLACE VIEW witness_readings AS
SELECT key AS witness_id, body ->> 'documentId' AS document_id, version AS run, at,
       whole(body) #> '{witness,record}' AS record
FROM readings;

CREATE OR REPLACE VIEW revisions AS
SELECT key AS krithi_id, version AS revision, split_part(type, '.', 3) AS kind, at,
       whole(body) -> 'composition' AS composition, whole(body) -> 'approval' AS approval,
       whole(body) ->> 'into' AS redirects_to, whole(body) ->> 'reason' AS reason
FROM canon_history;

CREATE OR REPLACE VIEW field_assertions AS
SELECT key AS krithi_id, a.field, a.value, a."witnessId" AS witness_id, a.chosen, a.agrees
FROM proposals, jsonb_to_recordset(whole(body) #> '{proposal,assertions}') AS a (
    field text, value jsonb, "witnessId" text, chosen boolean, agrees boolean);

-- A proposal's outline has its summary already, so the column holds only that there is one.
CREATE OR REPLACE FUNCTION summary_of(composition jsonb) RETURNS jsonb IMMUTABLE STRICT RETURN
    CASE WHEN composition ? 'sections' THEN jsonb_build_object(
             'title', composition -> 'title', 'composer', composition -> 'composer', 'tala', composition -> 'tala',
             'ragas', jsonb_build_array(jsonb_build_object('name', composition #> '{ragas,0,name}')),
             'witnesses', to_jsonb(ARRAY(
                 SELECT jsonb_build_object('id', w -> 'id', 'sourceName', w -> 'sourceName')
                 FROM jsonb_array_elements(composition -> 'witnesses') AS w)))
         WHEN jsonb_typeof(composition) = 'object' THEN '{}' END;

CREATE FUNCTION summary_in(summary jsonb, body jsonb) RETURNS jsonb IMMUTABLE RETURN
    coalesce(nullif(summary, '{}'), body #> '{proposal,composition}');

CREATE OR REPLACE VIEW attestations AS
SELECT key AS krithi_id, w ->> 'id' AS witness_id
FROM proposals AS p LEFT JOIN standings AS s USING (key),
     jsonb_array_elements(coalesce(summary_in(p.summary, p.body), s.summary) -> 'witnesses') AS w;

CREATE OR REPLACE VIEW krithis AS
SELECT p.key AS id,
       coalesce(s.state, 'extracted') AS state,
       shown.summary ->> 'title' AS title,
       shown.summary ->> 'composer' AS composer,
       shown.summary #>> '{ragas,0,name}' AS raga,
       shown.summary ->> 'tala' AS tala,
       p.score, p.grade, p.vote_confidence, s.review_kind, s.review_reasons,
       coalesce(proposed -> 'witnesses', composition_of(s.body -> 'standing') -> 'witnesses') AS witnesses,
       without_texts(shown.composition) AS summary,
       shown.composition
FROM proposals AS p
LEFT JOIN standings AS s USING (key)
-- OFFSET has it unpacked once, and not for each column.
CROSS JOIN LATERAL (SELECT whole(p.body) #> '{proposal,composition}' OFFSET 0) AS opened (proposed)
CROSS JOIN LATERAL (
    SELECT coalesce(s.summary, summary_in(p.summary, p.body)) AS summary,
           CASE WHEN s.summary IS NULL THEN proposed ELSE composition_of(s.body -> 'standing') END AS composition) AS shown
WHERE p.summary IS NOT NULL OR s.summary IS NOT NULL OR s.review_kind = 'merge';

-- A superseded proposal that is in a bundle stays there.
CREATE OR REPLACE FUNCTION keep_superseded() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format(
        $query$WITH voted AS (
            SELECT *, CASE WHEN body ? 'bundle' THEN body - 'proposal' END AS place
            FROM replaced WHERE type LIKE 'grantha.structure.voted.%%'),
        votes AS (
            INSERT INTO %1$I.vote_history
            SELECT event_id, key, version, type, at, correlation_id, cause_id, coalesce(place, jsonb_build_object(
                'proposal', jsonb_build_object(
                    'vote', body #> '{proposal,vote}', 'rulesVersion', body #> '{proposal,rulesVersion}')))
            FROM voted ON CONFLICT DO NOTHING)
        INSERT INTO %1$I.proposal_history
        SELECT event_id, key, version, type, at, correlation_id, cause_id, coalesce(place, jsonb_build_object(
            'proposal', jsonb_build_object('composition', body #> '{proposal,composition}')))
        FROM voted ON CONFLICT DO NOTHING$query$,
        TG_TABLE_SCHEMA);
    RETURN NULL;
END $$;

CREATE OR REPLACE VIEW every_vote AS
SELECT key, version, at, whole(body) AS body FROM vote_history
UNION ALL
SELECT key, version, at, whole(body) FROM proposals AS p
WHERE type LIKE 'grantha.structure.voted.%' AND NOT EXISTS (SELECT FROM vote_history WHERE event_id = p.event_id);

CREATE OR REPLACE VIEW every_proposal AS
SELECT key, version, whole(body) AS body FROM proposal_history
UNION ALL
SELECT key, version, whole(body) FROM proposals WHERE type LIKE 'grantha.structure.voted.%';
