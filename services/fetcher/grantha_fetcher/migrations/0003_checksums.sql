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
