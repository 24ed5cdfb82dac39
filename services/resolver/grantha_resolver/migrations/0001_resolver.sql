-- The last reading of each witness, withdrawn or not.
CREATE TABLE witnesses (
    id text PRIMARY KEY,
    version bigint NOT NULL,
    document_id text NOT NULL,
    body bytea NOT NULL,
    profile bytea NOT NULL,
    terms bigint[] NOT NULL
);
CREATE INDEX ON witnesses (document_id);
-- Every batch searches what it has just added, and a pending list would be scanned for each witness.
CREATE INDEX ON witnesses USING gin (terms) WITH (fastupdate = off);

-- A witness is withdrawn while its version here is the higher.
CREATE TABLE withdrawals (id text PRIMARY KEY, version bigint NOT NULL);

CREATE TABLE definitions (key text PRIMARY KEY, version bigint NOT NULL, body bytea NOT NULL);

CREATE TABLE judgements (
    key text PRIMARY KEY,
    version bigint NOT NULL,
    body bytea NOT NULL,
    witness_ids text[] GENERATED ALWAYS AS (string_to_array(key, '+')) STORED
);
CREATE INDEX ON judgements USING gin (witness_ids) WITH (fastupdate = off);

-- What the resolver last said of each id.
CREATE TABLE krithis (
    id text PRIMARY KEY,
    version bigint NOT NULL,
    digest text,
    doubted text[] NOT NULL,
    merged_into text
);
CREATE INDEX ON krithis (merged_into) WHERE merged_into IS NOT NULL;

-- The last witnesses that each krithi had. A withdrawn krithi waits here for one of them to return.
CREATE TABLE memberships (
    id text PRIMARY KEY,
    version bigint NOT NULL,
    witness_ids text[] NOT NULL,
    name_digests text[] NOT NULL
);
CREATE INDEX ON memberships USING gin (witness_ids) WITH (fastupdate = off);
