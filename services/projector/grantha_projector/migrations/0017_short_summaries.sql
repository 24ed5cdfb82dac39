-- A stored summary keeps what a list shows. The view takes the rest from the record, which has it already.
CREATE FUNCTION without_texts(composition jsonb) RETURNS jsonb IMMUTABLE STRICT RETURN
    nullif(composition, 'null') - ARRAY['lyricVariants', 'meanings', 'notation', 'provenance', 'sections', 'tags'];

CREATE OR REPLACE FUNCTION summary_of(composition jsonb) RETURNS jsonb IMMUTABLE STRICT RETURN
    CASE WHEN jsonb_typeof(composition) = 'object' THEN jsonb_build_object(
        'title', composition -> 'title', 'composer', composition -> 'composer', 'tala', composition -> 'tala',
        'ragas', jsonb_build_array(jsonb_build_object('name', composition #> '{ragas,0,name}')),
        'witnesses', to_jsonb(ARRAY(
            SELECT jsonb_build_object('id', w -> 'id', 'sourceName', w -> 'sourceName')
            FROM jsonb_array_elements(composition -> 'witnesses') AS w))) END;

CREATE OR REPLACE VIEW krithis AS
SELECT p.key AS id,
       coalesce(s.state, 'extracted') AS state,
       shown.summary ->> 'title' AS title,
       shown.summary ->> 'composer' AS composer,
       shown.summary #>> '{ragas,0,name}' AS raga,
       shown.summary ->> 'tala' AS tala,
       p.score, p.grade, p.vote_confidence, s.review_kind, s.review_reasons,
       coalesce(p.body #> '{proposal,composition,witnesses}', composition_of(s.body -> 'standing') -> 'witnesses')
           AS witnesses,
       without_texts(shown.composition) AS summary,
       shown.composition
FROM proposals AS p
LEFT JOIN standings AS s USING (key)
CROSS JOIN LATERAL (
    SELECT coalesce(s.summary, p.summary) AS summary,
           CASE WHEN s.summary IS NULL THEN p.body #> '{proposal,composition}'
                ELSE composition_of(s.body -> 'standing') END AS composition) AS shown
WHERE p.summary IS NOT NULL OR s.summary IS NOT NULL OR s.review_kind = 'merge';

-- The rows of `evidence`, for a scan that must not unpack every record.
CREATE VIEW attestations AS
SELECT key AS krithi_id, w ->> 'id' AS witness_id
FROM proposals AS p LEFT JOIN standings AS s USING (key),
     jsonb_array_elements(coalesce(p.summary, s.summary) -> 'witnesses') AS w;
