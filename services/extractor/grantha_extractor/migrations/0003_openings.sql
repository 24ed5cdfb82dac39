-- The first words of each witness's lyric. By them it keeps its id when a reader finds more songs on its page.
ALTER TABLE witnesses ADD opening text;

-- The witnesses that are here already have their lyrics only in the log, and so in the read models.
DO $$ BEGIN
    IF to_regclass('projector.readings') IS NOT NULL THEN
        UPDATE witnesses SET opening = left(r.body #>> '{witness,record,lyricVariants,0,sections,0,text}', 120)
        FROM projector.readings AS r WHERE (r.key, r.version) = (witnesses.id, witnesses.version);
    END IF;
END $$;
