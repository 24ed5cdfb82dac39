-- What the public may see. Every role may read the relations named `public_...`, and the site reads no other.

-- Each decision to accept a krithi. See grantha_pipeline's `acceptances`.
CREATE TABLE acceptances (
    event_id text PRIMARY KEY,
    krithi_id text COLLATE "C",
    version bigint,
    request text,
    is_refused boolean NOT NULL DEFAULT false
);
CREATE INDEX ON acceptances (krithi_id);
CREATE INDEX ON acceptances (version);
CREATE INDEX ON acceptances (request);

-- Each canon event as the gate lets it through today. `body` is null where that is the event as it was sent.
CREATE TABLE gated (
    key text COLLATE "C",
    version bigint,
    documents text[] NOT NULL,
    credits jsonb NOT NULL,
    body jsonb,
    PRIMARY KEY (key, version)
);
CREATE INDEX ON gated USING gin (documents) WITH (gin_pending_list_limit = 256);

-- Each position that `changes` has given, with a random token. A database that is restored or rebuilt gives
-- positions again, but with other tokens, so a cursor from before is known for what it is.
CREATE TABLE public_cursors (position bigint PRIMARY KEY, token text NOT NULL);
DROP TABLE epoch;

CREATE TABLE public_cards (LIKE cards INCLUDING ALL);
CREATE TABLE public_tallies (LIKE tallies INCLUDING ALL);
CREATE TABLE public_sound_keys (LIKE sound_keys INCLUDING ALL);

CREATE VIEW gated_revisions AS
SELECT key, version, split_part(h.type, '.', 3) AS kind, h.at, coalesce(g.body, h.body) AS body, g.credits
FROM canon_history AS h JOIN gated AS g USING (key, version);

-- Each krithi's last canon event.
CREATE VIEW public_latest AS
SELECT r.*, position FROM changes JOIN gated_revisions AS r USING (key, version);

CREATE VIEW public_krithis AS
SELECT key AS id, body -> 'composition' AS composition FROM public_latest WHERE kind = 'published';

-- What has been withdrawn has no public past, and gains none by being merged into a published krithi.
CREATE VIEW public_revisions WITH (security_barrier) AS
SELECT r.* FROM gated_revisions AS r JOIN public_latest AS now USING (key)
WHERE now.kind = 'published' OR now.kind = 'redirected'
  AND (SELECT kind FROM public_latest WHERE key = now.body ->> 'into') = 'published'
  AND (SELECT kind FROM gated_revisions WHERE key = r.key AND kind <> 'redirected'
       ORDER BY version DESC LIMIT 1) = 'published';

-- Null while the packaged rules apply.
CREATE VIEW public_sources WITH (security_barrier) AS
SELECT (SELECT coalesce(jsonb_agg(source - 'composer' - 'reharvestDays'), '[]')
        FROM jsonb_array_elements(body #> '{rules,sources}') AS source
        WHERE 'source:' || regexp_replace(lower(source ->> 'name'), '^www\.', '') IN (SELECT facet FROM public_tallies)) AS sources
FROM rules;

CREATE VIEW public_name_definitions AS SELECT key, version, body - 'signature' AS body FROM name_definitions;
CREATE VIEW public_temple_definitions AS
SELECT key, jsonb_build_object('temple', (body -> 'temple') - 'notes') AS body FROM temple_definitions;

GRANT SELECT ON public_cursors, public_cards, public_tallies, public_sound_keys, public_latest, public_krithis,
    public_revisions, public_sources, public_name_definitions, public_temple_definitions TO PUBLIC;
DO $$ BEGIN EXECUTE format('GRANT USAGE ON SCHEMA %I TO PUBLIC', current_schema()); END $$;
