CREATE TABLE batches (key text PRIMARY KEY, version bigint NOT NULL, body bytea NOT NULL);

CREATE TABLE cancelled_fetches (document_id text, version bigint, PRIMARY KEY (document_id, version));

CREATE VIEW wanted_fetches AS
SELECT * FROM fetches AS f
WHERE NOT EXISTS (SELECT FROM cancelled_fetches WHERE (document_id, version) = (f.document_id, f.version));
