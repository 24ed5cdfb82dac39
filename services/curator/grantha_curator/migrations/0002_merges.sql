-- The proposals that are withdrawn into another krithi, so that they can be found from that one.
CREATE TABLE merges (key text PRIMARY KEY, version bigint NOT NULL, target text NOT NULL);
CREATE INDEX ON merges (target);

INSERT INTO merges
SELECT * FROM (
    SELECT key, version,
           CASE WHEN length(body) < 300 THEN convert_from(body, 'UTF8')::jsonb ->> 'mergedInto' END AS target
    FROM proposals) AS withdrawn
WHERE target IS NOT NULL;
