-- Each document's fetches, since a replay must read again every selection of pages that was imported.
CREATE TABLE fetches (
    document_id text,
    version bigint,
    body bytea NOT NULL,
    PRIMARY KEY (document_id, version)
);

-- Each document's latest run, completed or failed.
CREATE TABLE runs (key text PRIMARY KEY, version bigint NOT NULL, body bytea NOT NULL);

-- What was last said of each witness. A withdrawn one has no fingerprint.
CREATE TABLE witnesses (
    id text PRIMARY KEY,
    document_id text NOT NULL,
    version bigint NOT NULL,
    first_page integer,
    fingerprint text
);
CREATE INDEX ON witnesses (document_id);

CREATE TABLE rules (key text PRIMARY KEY, version bigint NOT NULL, body bytea NOT NULL);
