-- The sequence and the time of the last request that people made. The row is locked until the request is
-- committed, so both rise in the order of the log. Without a row, the log is read to find them.
CREATE TABLE last_request (
    is_only boolean PRIMARY KEY DEFAULT true CHECK (is_only),
    sequence bigint NOT NULL,
    at timestamptz NOT NULL
);
