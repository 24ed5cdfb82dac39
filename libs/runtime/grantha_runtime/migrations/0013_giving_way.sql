-- While such a job is parked, later jobs of its key go before it.
ALTER TABLE jobs ADD gives_way boolean NOT NULL DEFAULT false;
-- Such a job goes before every parked job of its key.
ALTER TABLE jobs ADD is_urgent boolean NOT NULL DEFAULT false;
CREATE INDEX ON jobs (service) WHERE is_urgent OR is_parked AND gives_way;
