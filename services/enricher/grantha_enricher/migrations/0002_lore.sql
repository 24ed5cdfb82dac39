-- Temples that curators have defined, by id, and a model's replies, by their question.
CREATE TABLE temples (key text PRIMARY KEY, version bigint NOT NULL, body bytea NOT NULL);
CREATE TABLE advice (LIKE temples INCLUDING ALL);
