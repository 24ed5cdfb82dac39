-- Inputs that a service has taken in: handled, dead-lettered or queued as a job.
CREATE TABLE inbox (
    service text COLLATE "C",
    event_id text COLLATE "C",
    PRIMARY KEY (service, event_id)
);

-- Events that are decided and not yet confirmed by the log.
CREATE TABLE outbox (
    id bigint GENERATED ALWAYS AS IDENTITY,
    service text COLLATE "C" NOT NULL,
    correlation_id text NOT NULL,
    topic text NOT NULL,
    key text NOT NULL,
    message bytea NOT NULL,
    PRIMARY KEY (service, id)
);

-- Written with an event for each of its readers, and deleted with that reader's effect. An import is
-- settled when it has no row here or in the outbox.
CREATE TABLE owed (
    service text COLLATE "C",
    event_id text COLLATE "C",
    correlation_id text NOT NULL,
    PRIMARY KEY (service, event_id)
);

-- Slow inputs, acknowledged and waiting for a worker.
CREATE TABLE jobs (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    service text COLLATE "C" NOT NULL,
    key text COLLATE "C" NOT NULL,
    event_id text NOT NULL,
    message bytea NOT NULL,
    is_parked boolean NOT NULL DEFAULT false,
    failures integer NOT NULL DEFAULT 0,
    not_before timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON jobs (service, key, id);

-- Has its one row once the services' state is known to answer to the log.
CREATE TABLE attachment (log text PRIMARY KEY);
