CREATE TABLE spellings (LIKE proposals INCLUDING ALL);

-- Each opening that a krithi has had, with the last proposal that had it. The earlier ones lead to the
-- krithis that were its namesakes then.
CREATE TABLE openings (
    krithi_id text, opening text COLLATE "C", version bigint NOT NULL, PRIMARY KEY (krithi_id, opening));
CREATE INDEX ON openings (left(opening, 5));

-- From each krithi's review status: the sounds of its shortest title, and its words.
CREATE TABLE editions (
    krithi_id text PRIMARY KEY, version bigint NOT NULL, language text, stem text COLLATE "C" NOT NULL,
    words text NOT NULL);
CREATE INDEX ON editions (left(stem, 5));
