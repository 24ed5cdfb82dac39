-- What lists, searches and charts read. Each is kept up to date as events are folded, so that a page
-- costs about the same however large the catalogue is.

-- A narrow row for each live krithi. A facet, such as `raga:todi`, is anything to filter or count by.
CREATE TABLE cards (
    id text COLLATE "C" PRIMARY KEY,
    version bigint NOT NULL,
    state text NOT NULL,
    title text,
    title_key text COLLATE "C" NOT NULL,
    composer text,
    raga text,
    tala text,
    score real,
    grade text,
    confidence text,
    sources text[] NOT NULL,
    reasons text[] NOT NULL,
    sureness real NOT NULL,
    impact integer NOT NULL,
    is_waiting boolean NOT NULL,
    facets text[] NOT NULL
);
CREATE INDEX ON cards (title_key, id);
CREATE INDEX ON cards (sureness, id) WHERE is_waiting;
CREATE INDEX ON cards ((-impact), id) WHERE is_waiting;
CREATE INDEX ON cards USING gin (facets) WITH (gin_pending_list_limit = 256);

-- How many cards have each facet.
CREATE TABLE tallies (facet text COLLATE "C" PRIMARY KEY, krithis integer NOT NULL);

-- A krithi's titles and lyrics as phonetic keys. `grams` indexes them without an extension.
CREATE TABLE search_keys (
    id text COLLATE "C" PRIMARY KEY,
    fingerprint text NOT NULL,
    titles text COLLATE "C" NOT NULL,
    lyrics text COLLATE "C" NOT NULL,
    misfits text COLLATE "C" NOT NULL,  -- lyrics that don't fit the structure, which are never published
    grams integer[] NOT NULL
);
CREATE INDEX ON search_keys USING gin (grams) WITH (gin_pending_list_limit = 512);

-- Every proposal's record, to show a curator what has changed since the one that they saw.
CREATE TABLE proposal_history (LIKE vote_history INCLUDING ALL);

CREATE INDEX ON memberships (key) WHERE body -> 'possibleDuplicates' <> '[]';
CREATE INDEX ON decisions (correlation_id);
CREATE INDEX ON fetches (key) WHERE body ? 'reason';
CREATE INDEX ON runs (key) WHERE body ? 'reason';

-- Events by day. A trigger sees only the rows that are new, so an event that comes twice counts once.
CREATE TABLE daily (
    series text COLLATE "C",
    label text COLLATE "C",
    day date,
    events integer NOT NULL,
    total numeric NOT NULL,
    PRIMARY KEY (series, label, day)
);

CREATE FUNCTION count_daily() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format(
        'INSERT INTO %I.daily AS kept
         SELECT %L, left(%s, 200), (at AT TIME ZONE ''UTC'')::date, count(*), sum(%s) FROM added
         GROUP BY 2, 3 ORDER BY 2, 3
         ON CONFLICT (series, label, day)
         DO UPDATE SET events = kept.events + excluded.events, total = kept.total + excluded.total',
        TG_TABLE_SCHEMA, TG_ARGV[0], TG_ARGV[1], TG_ARGV[2]);
    RETURN NULL;
END $$;

CREATE TRIGGER daily AFTER INSERT ON readings REFERENCING NEW TABLE AS added FOR EACH STATEMENT
    EXECUTE FUNCTION count_daily(
        'readings', $$body #>> '{witness,record,sourceName}'$$, $$(body #> '{witness,record,confidence}')::numeric$$);
CREATE TRIGGER daily AFTER INSERT ON canon_history REFERENCING NEW TABLE AS added FOR EACH STATEMENT
    EXECUTE FUNCTION count_daily('canon', $$split_part(type, '.', 3)$$, '0');
CREATE TRIGGER daily AFTER INSERT ON review_history REFERENCING NEW TABLE AS added FOR EACH STATEMENT
    EXECUTE FUNCTION count_daily('reviews', $$split_part(type, '.', 3)$$, '0');
