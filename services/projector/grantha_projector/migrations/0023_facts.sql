-- latest: what curators have stated of composers, ragas and talas.
CREATE TABLE stated_facts (LIKE rules INCLUDING ALL);

-- The public may know who stated a fact, but not the reason that they typed.
CREATE VIEW public_facts WITH (security_barrier) AS
SELECT body ->> 'kind' AS kind, body ->> 'entityId' AS entity_id, body ->> 'fact' AS fact, body -> 'value' AS value,
       body #>> '{signature,author}' AS author
FROM stated_facts WHERE body -> 'isWithdrawn' = 'false';

GRANT SELECT ON public_facts TO PUBLIC;
