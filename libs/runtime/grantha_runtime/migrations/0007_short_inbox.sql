-- The inbox of a database that packs its rows: a hash of the service and the event's id, in half the space.
CREATE TABLE short_inbox (entry uuid PRIMARY KEY);

CREATE FUNCTION entry_of(service text, event_id text) RETURNS uuid STABLE RETURN
    encode(substr(sha256(convert_to(service || '/' || event_id, 'UTF8')), 1, 16), 'hex')::uuid;

WITH moved AS (DELETE FROM inbox WHERE (SELECT is_on FROM packing) RETURNING *)
INSERT INTO short_inbox SELECT entry_of(service, event_id) FROM moved;
