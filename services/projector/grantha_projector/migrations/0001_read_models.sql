-- Every table has one shape: an event's envelope, and what is kept of its data. A table of `history`
-- has a row for each event; a table of `latest` keeps each key's highest version. Neither depends on
-- the order of arrival. The views in the next migration are the read models proper.

CREATE TABLE import_requests (
    event_id text PRIMARY KEY,
    key text COLLATE "C" NOT NULL,
    version bigint NOT NULL,
    type text NOT NULL,
    at timestamptz NOT NULL,
    correlation_id text NOT NULL,
    cause_id text,
    body jsonb NOT NULL
);
CREATE INDEX ON import_requests (key, version);

-- history
CREATE TABLE fetches (LIKE import_requests INCLUDING ALL);
CREATE TABLE runs (LIKE import_requests INCLUDING ALL);
CREATE TABLE readings (LIKE import_requests INCLUDING ALL);
CREATE TABLE vote_history (LIKE import_requests INCLUDING ALL);
CREATE TABLE review_history (LIKE import_requests INCLUDING ALL);
CREATE TABLE canon_history (LIKE import_requests INCLUDING ALL);
CREATE TABLE decisions (LIKE import_requests INCLUDING ALL);
CREATE TABLE audit_history (LIKE import_requests INCLUDING ALL);
CREATE TABLE operations (LIKE import_requests INCLUDING ALL);
CREATE INDEX ON import_requests (correlation_id);
CREATE INDEX ON fetches (cause_id);
CREATE INDEX ON runs (cause_id);

-- latest
CREATE TABLE memberships (LIKE import_requests, PRIMARY KEY (key));
CREATE TABLE proposals (LIKE memberships INCLUDING ALL);
CREATE TABLE enrichments (LIKE memberships INCLUDING ALL);
CREATE TABLE standings (LIKE memberships INCLUDING ALL);
CREATE TABLE judgements (LIKE memberships INCLUDING ALL);
CREATE TABLE name_definitions (LIKE memberships INCLUDING ALL);
CREATE TABLE temple_definitions (LIKE memberships INCLUDING ALL);
CREATE TABLE rules (LIKE memberships INCLUDING ALL);

-- Lists read these small columns, and leave the large bodies packed.
CREATE FUNCTION summary_of(composition jsonb) RETURNS jsonb IMMUTABLE STRICT RETURN
    nullif(composition, 'null') - ARRAY['lyricVariants', 'meanings', 'notation', 'provenance', 'sections', 'tags'];

ALTER TABLE proposals
    ADD summary jsonb GENERATED ALWAYS AS (summary_of(body #> '{proposal,composition}')) STORED,
    ADD score numeric GENERATED ALWAYS AS ((body #> '{proposal,quality,score}')::numeric) STORED,
    ADD grade text GENERATED ALWAYS AS (body #>> '{proposal,quality,grade}') STORED,
    ADD vote_confidence text GENERATED ALWAYS AS (body #>> '{proposal,vote,confidence}') STORED;

CREATE FUNCTION composition_of(standing jsonb) RETURNS jsonb IMMUTABLE STRICT RETURN
    coalesce(nullif(standing -> 'edited', 'null'), nullif(standing -> 'accepted', 'null'));

ALTER TABLE standings
    ADD summary jsonb GENERATED ALWAYS AS (summary_of(composition_of(body -> 'standing'))) STORED,
    ADD state text GENERATED ALWAYS AS (body #>> '{standing,state}') STORED,
    ADD review_kind text GENERATED ALWAYS AS (body #>> '{standing,review,kind}') STORED,
    ADD review_reasons jsonb GENERATED ALWAYS AS (body #> '{standing,review,reasons}') STORED;
