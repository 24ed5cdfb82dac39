-- How many times each document has been fetched.
CREATE TABLE fetches (document_id text PRIMARY KEY, version bigint NOT NULL);
