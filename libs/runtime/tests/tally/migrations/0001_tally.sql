CREATE TABLE seen (position serial, key text, url text);
