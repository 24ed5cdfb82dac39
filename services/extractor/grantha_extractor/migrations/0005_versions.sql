-- A witness keeps its id through its document's versions by its title and the start of its lyric, which `opening`
-- now holds 600 characters of. A withdrawn witness keeps them too, so that its id goes to no other song.
-- `version` is the run that last read it, and it is live while that is later than `withdrawn_in`.
ALTER TABLE witnesses ADD title text, ADD checksum text, ADD withdrawn_in bigint NOT NULL DEFAULT 0;

-- The source under which each document was last read. Only a move changes it.
CREATE TABLE filings (key text PRIMARY KEY, version bigint NOT NULL, source_name text NOT NULL);
