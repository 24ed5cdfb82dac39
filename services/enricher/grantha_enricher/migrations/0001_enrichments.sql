CREATE TABLE krithis (key text PRIMARY KEY, version bigint NOT NULL, body bytea NOT NULL);
CREATE TABLE enrichments (key text PRIMARY KEY, version bigint NOT NULL, body bytea NOT NULL);
