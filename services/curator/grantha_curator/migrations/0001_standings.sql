-- For each krithi, the latest of each.
CREATE TABLE proposals (key text PRIMARY KEY, version bigint NOT NULL, body bytea NOT NULL);
CREATE TABLE enrichments (LIKE proposals INCLUDING ALL);
CREATE TABLE standings (LIKE proposals INCLUDING ALL);
CREATE TABLE canon (LIKE proposals INCLUDING ALL);

CREATE TABLE rules (LIKE proposals INCLUDING ALL);
