CREATE TABLE retractions (key text PRIMARY KEY, version bigint NOT NULL, body bytea NOT NULL);
