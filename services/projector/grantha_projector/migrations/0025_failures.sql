-- latest: the failures that curators have cleared.
CREATE TABLE clearances (LIKE rules INCLUDING ALL);

-- Documents whose latest fetch or reading failed. `cleared` is the signature of the curator who cleared that very
-- failure. A retracted document is fetched no more, so its failure concerns no one.
CREATE VIEW failed_documents AS
SELECT d.id, d.url, d.source_name, d.failure, its.fingerprint, c.body -> 'signature' AS cleared
FROM source_documents AS d
CROSS JOIN LATERAL (
    SELECT left(encode(sha256(convert_to(d.failure || '@' || coalesce(max(version), 0), 'UTF8')), 'hex'), 32)
    FROM runs WHERE key = d.id AND body ? 'witnessIds') AS its (fingerprint)
LEFT JOIN clearances AS c
  ON c.key = d.id AND c.body ->> 'fingerprint' = its.fingerprint AND c.body -> 'isWithdrawn' = 'false'
WHERE d.failure IS NOT NULL
  AND d.id = ANY(ARRAY(SELECT key FROM fetches WHERE body ? 'reason' UNION SELECT key FROM runs WHERE body ? 'reason'))
  AND NOT EXISTS (SELECT FROM retractions WHERE key = d.id AND body -> 'isWithdrawn' = 'false');
