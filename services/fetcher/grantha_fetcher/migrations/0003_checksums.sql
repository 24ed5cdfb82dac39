-- The checksums of erased files, which are never stored again.
CREATE TABLE erased (checksum text PRIMARY KEY);

-- Which document has had which bytes, so that the same file at another address makes no second document.
CREATE TABLE holders (
    checksum text,
    document_id text,
    version bigint,
    pages text,
    PRIMARY KEY (checksum, document_id, version)
);

-- For the documents that are here already, that is only in the log, and so in the read models.
DO $$ BEGIN
    IF to_regclass('projector.fetches') IS NOT NULL AND EXISTS (SELECT FROM copies) THEN
        INSERT INTO holders
        SELECT body #>> '{blob,checksum}', key, version, body ->> 'pages' FROM projector.fetches WHERE body ? 'blob'
        ON CONFLICT DO NOTHING;
    END IF;
END $$;
