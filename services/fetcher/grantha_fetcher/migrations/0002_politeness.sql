-- Each document's last good fetch, and what a person last said of each batch.
CREATE TABLE copies (key text PRIMARY KEY, version bigint NOT NULL, body bytea NOT NULL);
CREATE TABLE batches (LIKE copies INCLUDING ALL);

-- These three are not in the log. A restore empties them, at the cost of a request or two.
CREATE TABLE hosts (host text PRIMARY KEY, not_before timestamptz NOT NULL);
CREATE TABLE robots (origin text PRIMARY KEY, rules text NOT NULL, failure text, read_at timestamptz NOT NULL);
CREATE TABLE attempts (event_id text PRIMARY KEY, made integer NOT NULL);
