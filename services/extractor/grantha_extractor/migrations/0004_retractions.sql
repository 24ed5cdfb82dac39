CREATE TABLE moves (key text PRIMARY KEY, version bigint NOT NULL, body bytea NOT NULL);
CREATE TABLE retractions (LIKE moves INCLUDING ALL);
