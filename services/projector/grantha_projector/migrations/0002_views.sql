CREATE VIEW revisions AS
SELECT key AS krithi_id, version AS revision, split_part(type, '.', 3) AS kind, at,
       body -> 'composition' AS composition, body -> 'approval' AS approval,
       body ->> 'into' AS redirects_to, body ->> 'reason' AS reason
FROM canon_history;

CREATE VIEW canon AS
SELECT krithi_id, revision, at, composition, approval
FROM revisions AS r
WHERE kind = 'published' AND revision = (SELECT max(version) FROM canon_history WHERE key = r.krithi_id);

CREATE VIEW redirects AS
SELECT key AS krithi_id, body ->> 'into' AS redirects_to
FROM memberships WHERE type LIKE 'grantha.krithis.merged.%';

-- Every live krithi. Its record is the curators' if they have touched it, and else the proposal.
CREATE VIEW krithis AS
SELECT p.key AS id,
       coalesce(s.state, 'extracted') AS state,
       shown.summary ->> 'title' AS title,
       shown.summary ->> 'composer' AS composer,
       shown.summary #>> '{ragas,0,name}' AS raga,
       shown.summary ->> 'tala' AS tala,
       p.score, p.grade, p.vote_confidence, s.review_kind, s.review_reasons,
       coalesce(p.summary, s.summary) -> 'witnesses' AS witnesses,
       shown.summary,
       coalesce(composition_of(s.body -> 'standing'), p.body #> '{proposal,composition}') AS composition
FROM proposals AS p
LEFT JOIN standings AS s USING (key)
CROSS JOIN LATERAL (SELECT coalesce(s.summary, p.summary) AS summary) AS shown
WHERE p.summary IS NOT NULL OR s.summary IS NOT NULL OR s.review_kind = 'merge';

CREATE VIEW ragas AS
SELECT k.id AS krithi_id, r."order" AS position, r.id AS raga_id, r.name, r.mela, r.section AS section_order
FROM krithis AS k, jsonb_to_recordset(summary -> 'ragas') AS r ("order" int, id text, name text, mela int, section int);

CREATE VIEW sections AS
SELECT k.id AS krithi_id, s."order" AS section_order, s.type, s.label
FROM krithis AS k, jsonb_to_recordset(composition -> 'sections') AS s ("order" int, type text, label text);

CREATE VIEW lyric_variants AS
SELECT k.id AS krithi_id, position, v ->> 'script' AS script, v ->> 'language' AS language,
       v #>> '{attribution,witnessId}' AS witness_id, (v -> 'primary')::boolean AS is_primary,
       (v -> 'generated')::boolean AS is_generated, (v -> 'fits')::boolean AS fits,
       t."sectionOrder" AS section_order, t.text
FROM krithis AS k,
     jsonb_array_elements(composition -> 'lyricVariants') WITH ORDINALITY AS variants (v, position),
     jsonb_to_recordset(v -> 'sections') AS t ("sectionOrder" int, text text);

CREATE VIEW evidence AS
SELECT k.id AS krithi_id, w.id AS witness_id, w."documentId" AS document_id, w."sourceName" AS source_name,
       w."sourceTier" AS source_tier, w."sourceUrl" AS source_url, w."pageRange" AS page_range, w.checksum,
       w."extractionMethod" AS extraction_method
FROM krithis AS k, jsonb_to_recordset(witnesses) AS w (
    id text, "documentId" text, "sourceName" text, "sourceTier" int, "sourceUrl" text, "pageRange" text,
    checksum text, "extractionMethod" text);

CREATE VIEW field_assertions AS
SELECT key AS krithi_id, a.field, a.value, a."witnessId" AS witness_id, a.chosen, a.agrees
FROM proposals, jsonb_to_recordset(body #> '{proposal,assertions}') AS a (
    field text, value jsonb, "witnessId" text, chosen boolean, agrees boolean);

CREATE VIEW votes AS
SELECT key AS krithi_id, version, at, body #>> '{proposal,rulesVersion}' AS rules_version, v.*
FROM vote_history, jsonb_to_record(body #> '{proposal,vote}') AS v (
    winner text[], outcome text, confidence text, reason text, candidates jsonb, dissents jsonb);

CREATE VIEW extraction_runs AS
SELECT key AS document_id, version AS run, split_part(type, '.', 3) AS outcome, at,
       body ->> 'url' AS url, body ->> 'sourceName' AS source_name, body #>> '{blob,checksum}' AS checksum,
       body ->> 'pages' AS pages, body -> 'witnessIds' AS witness_ids, body -> 'withdrawnIds' AS withdrawn_ids,
       body ->> 'reason' AS reason, correlation_id
FROM runs;

-- Every reading that a witness has had, the superseded ones too.
CREATE VIEW witness_readings AS
SELECT key AS witness_id, body ->> 'documentId' AS document_id, version AS run, at,
       body #> '{witness,record}' AS record
FROM readings;

CREATE VIEW source_documents AS
SELECT DISTINCT ON (f.key)
       f.key AS id, f.body ->> 'url' AS url, f.at AS fetched_at, f.body #>> '{blob,checksum}' AS checksum,
       coalesce((SELECT source_name FROM extraction_runs WHERE document_id = f.key AND outcome = 'completed'
                 ORDER BY run DESC LIMIT 1), f.body ->> 'sourceName') AS source_name,
       coalesce(f.body ->> 'reason',
                (SELECT reason FROM extraction_runs WHERE document_id = f.key ORDER BY run DESC LIMIT 1)) AS failure
FROM fetches AS f
ORDER BY f.key, f.version DESC;

-- What came of each request. `witnesses` and `failure` are both null while it is under way.
CREATE VIEW imports AS
SELECT q.correlation_id, q.key AS document_id, q.body ->> 'url' AS url, q.at,
       r.body ->> 'sourceName' AS source_name, jsonb_array_length(r.body -> 'witnessIds') AS witnesses,
       coalesce(f.body ->> 'reason', r.body ->> 'reason') AS failure
FROM import_requests AS q
LEFT JOIN fetches AS f ON f.cause_id = q.event_id
LEFT JOIN runs AS r ON r.cause_id = f.event_id;

-- Dead letters that no one has retried since.
CREATE VIEW dead_letters AS
SELECT d.event_id AS id, d.at, d.correlation_id, d.body ->> 'service' AS service,
       d.body ->> 'eventType' AS event_type, d.body ->> 'subject' AS subject, d.body ->> 'reason' AS reason, d.body
FROM operations AS d
WHERE d.type LIKE 'grantha.event.dead-lettered.%' AND NOT EXISTS (
    SELECT FROM operations AS r
    WHERE r.key = d.key AND r.type LIKE 'grantha.retry.requested.%' AND r.at >= d.at
      AND r.correlation_id <> d.correlation_id);

CREATE VIEW unresolved_names AS
SELECT n ->> 'kind' AS kind, n ->> 'key' AS key, m.key AS krithi_id, w ->> 'id' AS witness_id,
       n ->> 'printed' AS printed, n ->> 'status' AS status, n -> 'candidates' AS candidates,
       w #>> '{composer,entity,id}' AS composer_id
FROM memberships AS m, jsonb_array_elements(body -> 'witnesses') AS w,
     jsonb_array_elements(jsonb_build_array(w -> 'composer', w -> 'tala', w -> 'deity') || (w -> 'ragas')) AS n
WHERE n ->> 'status' <> 'resolved';

CREATE VIEW possible_duplicates AS
SELECT key AS krithi_id, d ->> 'krithiId' AS other_id, (d #> '{match,similarity}')::float AS similarity,
       d #> '{match,witnessIds}' AS witness_ids, d #> '{match,reasons}' AS reasons
FROM memberships, jsonb_array_elements(body -> 'possibleDuplicates') AS d;

CREATE VIEW review_queue AS
SELECT id, version, title, composer, raga, score,
       (SELECT string_agg(reason, '; ') FROM jsonb_array_elements_text(k.review_reasons) AS reason) AS why
FROM krithis AS k JOIN standings ON key = id
WHERE k.review_kind IS NOT NULL
ORDER BY score NULLS FIRST, title, id;

CREATE VIEW generated_queue AS
SELECT id, s.version, title,
       (SELECT string_agg(v ->> 'script', ', ') FROM jsonb_array_elements(e.body -> 'lyricVariants') AS v) AS scripts,
       e.body #>> '{lore,deity,name}' AS deity, e.body #>> '{lore,temple,name}' AS temple,
       jsonb_array_length(e.body #> '{lore,tags}') AS tags
FROM krithis JOIN enrichments AS e ON e.key = id JOIN standings AS s ON s.key = id
WHERE e.version > coalesce((s.body #>> '{standing,enrichment,version}')::int, 0)
  AND (e.body -> 'lyricVariants' <> '[]' OR e.body -> 'lore' <> 'null')
ORDER BY title, id;

CREATE VIEW proposed_temples AS
SELECT key AS krithi_id, body #>> '{lore,temple,name}' AS name, body #>> '{lore,temple,place}' AS place
FROM enrichments WHERE body #> '{lore,temple,id}' = 'null';

CREATE VIEW refusals AS
SELECT key AS krithi_id, at, correlation_id, body -> 'reasons' AS reasons, (body -> 'stale')::boolean AS is_stale
FROM decisions WHERE type LIKE 'grantha.decision.refused.%';
