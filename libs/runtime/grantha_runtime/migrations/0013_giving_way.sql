-- While such a job is parked, later jobs of its key go before it.
ALTER TABLE jobs ADD gives_way boolean NOT NULL DEFAULT false;
