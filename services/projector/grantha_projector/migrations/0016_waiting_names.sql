-- The queue counts the names that wait, and must not read every krithi to find them. The view repeats the
-- index's condition, so that it can be used.
CREATE INDEX ON memberships (key)
WHERE body @? '$.witnesses[*].* ? (@.status != "resolved" || @.confidence != "HIGH")';

CREATE OR REPLACE VIEW unresolved_names AS
SELECT n ->> 'kind' AS kind, n ->> 'key' AS key, m.key AS krithi_id, w ->> 'id' AS witness_id,
       n ->> 'printed' AS printed, replace(n ->> 'status', 'resolved', 'unsure') AS status,
       CASE WHEN n ->> 'status' <> 'resolved' THEN n -> 'candidates'
            ELSE jsonb_build_array(jsonb_build_object('entity', n -> 'entity', 'similarity', 1)) END AS candidates,
       w #>> '{composer,entity,id}' AS composer_id
FROM memberships AS m, jsonb_array_elements(body -> 'witnesses') AS w,
     jsonb_array_elements(jsonb_build_array(w -> 'composer', w -> 'tala', w -> 'deity') || (w -> 'ragas')) AS n
WHERE body @? '$.witnesses[*].* ? (@.status != "resolved" || @.confidence != "HIGH")'
  AND (n ->> 'status' <> 'resolved' OR n ->> 'confidence' <> 'HIGH');
