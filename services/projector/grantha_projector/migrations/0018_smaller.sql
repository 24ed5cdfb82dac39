-- Where rows are packed, an enrichment's body has only what the views read, and the whole is here.
ALTER TABLE enrichments ADD packed bytea;
ALTER TABLE enrichments ALTER packed SET STORAGE EXTERNAL;

-- A card has each facet as a hash, in a quarter of the space. The tallies have their names.
-- A gram is numbered by its letters, in half the space.
INSERT INTO stale_cards SELECT id FROM cards ON CONFLICT DO NOTHING;
TRUNCATE cards, tallies, search_keys;
ALTER TABLE search_keys ALTER grams TYPE smallint[];
ALTER TABLE cards ALTER facets TYPE bigint[] USING '{}';
ALTER TABLE tallies ADD hash bigint NOT NULL;
CREATE INDEX ON tallies (hash);
