-- The id of the store that this database is part of, by the name of its log. With an embedded log, `place`
-- tells this database from a copy of it, which is another store.
CREATE TABLE identity (log text PRIMARY KEY, store_id text NOT NULL, place text);

-- The backups that were made of this store, or that it was restored from.
CREATE TABLE backups (made_at timestamptz NOT NULL, folder text NOT NULL);
