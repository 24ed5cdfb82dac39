-- The two histories of proposals keep only what `proposals` no longer has.
CREATE FUNCTION keep_superseded() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format(
        $query$WITH voted AS (SELECT * FROM replaced WHERE type LIKE 'grantha.structure.voted.%%'),
        votes AS (
            INSERT INTO %1$I.vote_history
            SELECT event_id, key, version, type, at, correlation_id, cause_id, jsonb_build_object(
                'proposal', jsonb_build_object(
                    'vote', body #> '{proposal,vote}', 'rulesVersion', body #> '{proposal,rulesVersion}'))
            FROM voted ON CONFLICT DO NOTHING)
        INSERT INTO %1$I.proposal_history
        SELECT event_id, key, version, type, at, correlation_id, cause_id, jsonb_build_object(
            'proposal', jsonb_build_object('composition', body #> '{proposal,composition}'))
        FROM voted ON CONFLICT DO NOTHING$query$,
        TG_TABLE_SCHEMA);
    RETURN NULL;
END $$;

CREATE TRIGGER superseded AFTER UPDATE ON proposals REFERENCING OLD TABLE AS replaced FOR EACH STATEMENT
    EXECUTE FUNCTION keep_superseded();

-- In a database that an older release may be using, the histories have the latest too.
CREATE VIEW every_vote AS
SELECT key, version, at, body FROM vote_history
UNION ALL
SELECT key, version, at, body FROM proposals AS p
WHERE type LIKE 'grantha.structure.voted.%' AND NOT EXISTS (SELECT FROM vote_history WHERE event_id = p.event_id);

CREATE VIEW every_proposal AS
SELECT key, version, body FROM proposal_history
UNION ALL
SELECT key, version, body FROM proposals WHERE type LIKE 'grantha.structure.voted.%';

CREATE OR REPLACE VIEW votes AS
SELECT key AS krithi_id, version, at, body #>> '{proposal,rulesVersion}' AS rules_version, v.*
FROM every_vote, jsonb_to_record(body #> '{proposal,vote}') AS v (
    winner text[], outcome text, confidence text, reason text, candidates jsonb, dissents jsonb);
