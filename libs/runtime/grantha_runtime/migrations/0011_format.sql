-- The format in which the services' tables were built. Null is any before the third.
ALTER TABLE attachment ADD format integer;
