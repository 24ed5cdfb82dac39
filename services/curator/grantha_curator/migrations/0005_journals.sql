CREATE TABLE entries (id text PRIMARY KEY, krithi_id text NOT NULL, body bytea NOT NULL);
CREATE INDEX ON entries (krithi_id);

-- The krithis on which a request left a finding, for the day that it is undone.
CREATE TABLE findings (request_id text, krithi_id text, PRIMARY KEY (request_id, krithi_id));

-- The krithi that each witness attested last.
CREATE TABLE homes (witness_id text PRIMARY KEY, krithi_id text NOT NULL, at timestamptz NOT NULL);

-- The records that entries name, by their ids.
CREATE TABLE records (LIKE proposals INCLUDING ALL);
-- By the correlation id of the request that undoes.
CREATE TABLE undoings (LIKE proposals INCLUDING ALL);
-- Of a krithi that has no journal yet, its last review status before a person signed its approval.
CREATE TABLE unsigned (LIKE proposals INCLUDING ALL);

CREATE TABLE facts (LIKE proposals INCLUDING ALL);

-- Who asked for what, to sign the first entries of a krithi that has no journal yet.
CREATE TABLE asked (event_id text PRIMARY KEY, krithi_id text NOT NULL, action text NOT NULL, signature bytea NOT NULL);
CREATE INDEX ON asked (krithi_id);

CREATE TABLE faults (LIKE proposals INCLUDING ALL);
