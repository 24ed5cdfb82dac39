-- Every row holds its event's data as plain jsonb, which PostgreSQL compresses by itself. The rows that are
-- here may be in another form. They are replaced when the tables are rebuilt from the log, which follows this.

CREATE OR REPLACE FUNCTION summary_of(composition jsonb) RETURNS jsonb IMMUTABLE STRICT RETURN
    nullif(composition, 'null') - ARRAY['lyricVariants', 'meanings', 'notation', 'provenance', 'sections', 'tags'];

-- A list reads the stored summaries, and leaves the large bodies compressed.
CREATE OR REPLACE VIEW krithis AS
SELECT p.key AS id,
       coalesce(s.state, 'extracted') AS state,
       shown.summary ->> 'title' AS title,
       shown.summary ->> 'composer' AS composer,
       shown.summary #>> '{ragas,0,name}' AS raga,
       shown.summary ->> 'tala' AS tala,
       p.score, p.grade, p.vote_confidence, s.review_kind, s.review_reasons,
       coalesce(p.summary, s.summary) -> 'witnesses' AS witnesses,
       shown.summary,
       CASE WHEN s.summary IS NULL THEN p.body #> '{proposal,composition}'
            ELSE composition_of(s.body -> 'standing') END AS composition
FROM proposals AS p
LEFT JOIN standings AS s USING (key)
CROSS JOIN LATERAL (SELECT coalesce(s.summary, p.summary) AS summary) AS shown
WHERE p.summary IS NOT NULL OR s.summary IS NOT NULL OR s.review_kind = 'merge';

CREATE OR REPLACE VIEW witness_readings AS
SELECT key AS witness_id, body ->> 'documentId' AS document_id, version AS run, at,
       body #> '{witness,record}' AS record
FROM readings;

CREATE OR REPLACE VIEW revisions AS
SELECT key AS krithi_id, version AS revision, split_part(type, '.', 3) AS kind, at,
       body -> 'composition' AS composition, body -> 'approval' AS approval,
       body ->> 'into' AS redirects_to, body ->> 'reason' AS reason
FROM canon_history;

CREATE OR REPLACE VIEW field_assertions AS
SELECT key AS krithi_id, a.field, a.value, a."witnessId" AS witness_id, a.chosen, a.agrees
FROM proposals, jsonb_to_recordset(body #> '{proposal,assertions}') AS a (
    field text, value jsonb, "witnessId" text, chosen boolean, agrees boolean);

CREATE OR REPLACE VIEW votes AS
SELECT key AS krithi_id, version, at, body #>> '{proposal,rulesVersion}' AS rules_version, v.*
FROM vote_history, jsonb_to_record(body #> '{proposal,vote}') AS v (
    winner text[], outcome text, confidence text, reason text, candidates jsonb, dissents jsonb);

DROP VIEW attestations, every_vote, every_proposal;
DROP TRIGGER superseded ON proposals;
DROP TRIGGER of_the_first_release ON cards;
ALTER TABLE cards DROP hashes;
ALTER TABLE tallies DROP hash;
ALTER TABLE enrichments DROP packed;
DROP FUNCTION whole, summary_in, without_texts, keep_superseded, complete_card, hash_of;
DROP TABLE bundles, search_keys, stale_cards;

ALTER TABLE sayings RENAME TO statements;
ALTER TABLE sound_keys RENAME misfits TO unfitted;
