-- Where rows are packed, an enrichment's body has only what the views read, and the whole is here.
ALTER TABLE enrichments ADD packed bytea;
ALTER TABLE enrichments ALTER packed SET STORAGE EXTERNAL;

-- Today's keys number each gram by its letters, in half the space. A replica of the first release writes its own
-- by position, so it gets a table of the shape that it knows.
TRUNCATE search_keys;
ALTER TABLE search_keys RENAME TO sound_keys;
ALTER INDEX search_keys_pkey RENAME TO sound_keys_pkey;
ALTER INDEX search_keys_grams_idx RENAME TO sound_keys_grams_idx;
CREATE TABLE search_keys AS SELECT id, fingerprint, titles, lyrics, misfits, grams FROM sound_keys;
ALTER TABLE sound_keys ALTER grams TYPE smallint[];

-- A card has each facet as a hash, in a quarter of the space, and the tallies have their names. Where rows are
-- not packed it has `facets` too, for the first release.
CREATE FUNCTION hash_of(facet text) RETURNS bigint IMMUTABLE RETURN
    ('x' || encode(substr(sha256(convert_to(facet, 'UTF8')), 1, 8), 'hex'))::bit(64)::bigint;
ALTER TABLE tallies ADD hash bigint GENERATED ALWAYS AS (hash_of(facet)) STORED;
CREATE INDEX ON tallies (hash);

ALTER TABLE cards ADD hashes bigint[];
UPDATE cards SET hashes = ARRAY(SELECT hash_of(facet) FROM unnest(facets) AS facet);
CREATE INDEX ON cards USING gin (hashes) WITH (gin_pending_list_limit = 64);
INSERT INTO stale_cards SELECT id FROM cards ON CONFLICT DO NOTHING;

-- A card that the first release files is listed at once, and made again with its keys.
CREATE FUNCTION complete_card() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.hashes := ARRAY(SELECT hash_of(facet) FROM unnest(NEW.facets) AS facet);
    INSERT INTO stale_cards VALUES (NEW.id) ON CONFLICT DO NOTHING;
    RETURN NEW;
END $$;
CREATE TRIGGER of_the_first_release BEFORE INSERT ON cards FOR EACH ROW WHEN (NEW.hashes IS NULL)
    EXECUTE FUNCTION complete_card();
