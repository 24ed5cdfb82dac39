-- Whether services compress their rows. In a database that is in use, an older replica may still read them.
CREATE TABLE packing AS SELECT NOT EXISTS (SELECT FROM attachment) AS is_on;
