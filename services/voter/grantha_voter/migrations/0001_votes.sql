CREATE TABLE krithis (key text PRIMARY KEY, version bigint NOT NULL, body bytea NOT NULL);
CREATE TABLE overrides (key text PRIMARY KEY, version bigint NOT NULL, body bytea NOT NULL);
CREATE TABLE rules (key text PRIMARY KEY, version bigint NOT NULL, body bytea NOT NULL);
CREATE TABLE said (key text PRIMARY KEY, version bigint NOT NULL, body bytea NOT NULL);

-- A merge is announced again when its target is merged; merged_at stays that of the first announcement.
CREATE TABLE merges (
    key text PRIMARY KEY,
    version bigint NOT NULL,
    target text NOT NULL,
    merged_at timestamptz NOT NULL
);
CREATE INDEX ON merges (target);
