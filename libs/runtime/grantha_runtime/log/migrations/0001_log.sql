CREATE TABLE messages (
    position bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    topic text COLLATE "C" NOT NULL,
    key text NOT NULL,
    value bytea NOT NULL
);
CREATE INDEX ON messages (topic, position);

-- The next position that each service reads in each topic.
CREATE TABLE offsets (
    reader text,
    topic text COLLATE "C",
    position bigint NOT NULL,
    PRIMARY KEY (reader, topic)
);
