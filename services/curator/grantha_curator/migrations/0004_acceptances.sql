-- Each decision to accept a krithi. See grantha_pipeline's `acceptances`.
CREATE TABLE acceptances (
    event_id text PRIMARY KEY,
    krithi_id text COLLATE "C",
    version bigint,
    request text,
    is_refused boolean NOT NULL DEFAULT false
);
CREATE INDEX ON acceptances (krithi_id);
CREATE INDEX ON acceptances (version);
CREATE INDEX ON acceptances (request);
