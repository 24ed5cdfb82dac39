-- One call, so that the lock is held for no exchange with the client.
CREATE FUNCTION append(topics text[], sizes integer[], counts integer[], bodies bytea[]) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    -- One writer at a time makes position order commit order, so a reader skips nothing.
    PERFORM pg_advisory_xact_lock(hashtextextended('log/append', 0));
    INSERT INTO messages (position, topic, sizes, body)
    SELECT (SELECT coalesce(max(position), 0) FROM messages) + through, topic,
           append.sizes[through - count + 1 : through], body
    FROM (SELECT *, sum(count) OVER (ORDER BY number)::int AS through
          FROM unnest(topics, counts, bodies) WITH ORDINALITY AS pack (topic, count, body, number)) AS packs;
    PERFORM pg_notify(topic, '') FROM unnest(topics) AS topic;
END $$;
