-- A witness keeps its id through its document's versions by its title and the start of its lyric, which `opening`
-- now holds 600 characters of. A withdrawn witness keeps them too, so that its id goes to no other song.
-- `version` is the run that last read it, and it is live while that is later than `withdrawn_in`.
ALTER TABLE witnesses ADD title text, ADD checksum text, ADD withdrawn_in bigint NOT NULL DEFAULT 0;
UPDATE witnesses SET withdrawn_in = version, version = 0 WHERE fingerprint IS NULL;

-- The source under which each document was last read. Only a move changes it.
CREATE TABLE filings (key text PRIMARY KEY, version bigint NOT NULL, source_name text NOT NULL);

-- For the documents that are here already, all this is only in the log, and so in the read models.
DO $$ BEGIN
    IF to_regclass('projector.witness_readings') IS NOT NULL AND EXISTS (SELECT FROM runs) THEN
        UPDATE witnesses SET
            title = r.record ->> 'title', checksum = r.record ->> 'checksum',
            first_page = split_part(coalesce(r.record ->> 'pageRange', '1'), '-', 1)::int,
            opening = left(array_to_string(ARRAY(
                SELECT section ->> 'text' FROM jsonb_array_elements(r.record #> '{lyricVariants,0,sections}') AS section
            ), E'\n'), 600)
        FROM (SELECT DISTINCT ON (witness_id) witness_id, record FROM projector.witness_readings
              ORDER BY witness_id, run DESC) AS r
        WHERE r.witness_id = witnesses.id;

        INSERT INTO filings
        SELECT DISTINCT ON (document_id) document_id, run, source_name FROM projector.extraction_runs
        WHERE outcome = 'completed' ORDER BY document_id, run DESC;
    END IF;
END $$;
