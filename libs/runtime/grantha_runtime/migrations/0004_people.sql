-- Who last decided each matter. It only guards against decisions that cross, so losing it loses nothing.
CREATE TABLE claims (
    matter text COLLATE "C" PRIMARY KEY,
    moment bigint NOT NULL,
    author text NOT NULL,
    correlation_id text NOT NULL
);
CREATE INDEX ON claims (correlation_id);

-- The browsers that are signed in, by the hash of their cookie.
CREATE TABLE sign_ins (key bytea PRIMARY KEY, ends_at timestamptz NOT NULL);
