-- latest: each mark, each field that is stated of a whole document, and each source's habits.
CREATE TABLE markings (LIKE rules INCLUDING ALL);
CREATE INDEX ON markings ((body ->> 'documentId'));

-- The marks in force. One is lost if the latest successful reading of its document did not find its line.
CREATE VIEW marks AS
SELECT split_part(key, '/', 2) AS id, body ->> 'documentId' AS document_id, body #>> '{mark,role}' AS role,
       body #>> '{mark,line,words}' AS words, body #>> '{mark,value}' AS value,
       body #>> '{signature,author}' AS author, at,
       coalesce((SELECT body -> 'lostMarks' ? split_part(m.key, '/', 2) FROM runs
                 WHERE key = m.body ->> 'documentId' AND body ? 'witnessIds' ORDER BY version DESC LIMIT 1),
                false) AS is_lost
FROM markings AS m WHERE body ? 'mark' AND body -> 'isWithdrawn' = 'false';
