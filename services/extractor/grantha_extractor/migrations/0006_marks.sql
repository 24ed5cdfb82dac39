-- The latest statement on each mark, stated field and source. A key of the first two starts with its document's id.
CREATE TABLE marks (key text COLLATE "C" PRIMARY KEY, version bigint NOT NULL, body bytea NOT NULL);
CREATE TABLE descriptions (LIKE marks INCLUDING ALL);
CREATE TABLE habits (LIKE marks INCLUDING ALL);

-- The unmarked reading of each version of a PDF or an image. It is only a cache: a rebuild empties it, and no
-- backup has it. `reading` is a hash of all else that the draft depends on.
CREATE TABLE drafts (
    document_id text,
    checksum text,
    reading text NOT NULL,
    kept_at timestamptz NOT NULL DEFAULT now(),
    body bytea NOT NULL,
    PRIMARY KEY (document_id, checksum)
);
CREATE INDEX ON filings (source_name);
