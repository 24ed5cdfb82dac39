-- What an open transaction will append as it commits, so that it holds the log's lock for that moment alone.
-- No row outlives its transaction.
CREATE UNLOGGED TABLE uncommitted (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    topics text[] NOT NULL,
    sizes integer[] NOT NULL,
    counts integer[] NOT NULL,
    bodies bytea[] NOT NULL
);
ALTER TABLE uncommitted ALTER bodies SET STORAGE EXTERNAL;

CREATE FUNCTION append_uncommitted() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    PERFORM append(NEW.topics, NEW.sizes, NEW.counts, NEW.bodies);
    DELETE FROM uncommitted WHERE id = NEW.id;
    RETURN NULL;
END $$;

CREATE CONSTRAINT TRIGGER at_commit AFTER INSERT ON uncommitted INITIALLY DEFERRED
FOR EACH ROW EXECUTE FUNCTION append_uncommitted();
