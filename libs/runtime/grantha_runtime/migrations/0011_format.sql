-- The format in which the services' tables were built. Null is any before the third.
ALTER TABLE attachment ADD format integer;

-- The upgrade to the third format fills `inbox` from the log's receipts.
DROP TABLE short_inbox, packing;
DROP FUNCTION entry_of;
