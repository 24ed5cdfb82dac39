-- Jobs of one lane are done one at a time, and one that is put off holds up the rest.
ALTER TABLE jobs ADD lane text COLLATE "C";
CREATE INDEX ON jobs (service, lane, id);
CREATE INDEX ON jobs (service, key) WHERE is_parked;
