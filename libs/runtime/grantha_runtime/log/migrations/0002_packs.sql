-- A row is a pack: messages of one topic, compressed together, at the positions that end with its own.
-- A row with no sizes is one message as it is.
ALTER TABLE messages ALTER position DROP IDENTITY, ALTER key DROP NOT NULL, ADD keys text[], ADD sizes integer[];
ALTER TABLE messages RENAME value TO body;
ALTER TABLE messages ALTER body SET STORAGE EXTERNAL;
