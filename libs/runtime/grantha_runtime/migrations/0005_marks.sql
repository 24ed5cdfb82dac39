-- How far into each partition the read models have been folded. A log that ends before that has lost events.
CREATE TABLE marks (topic text, partition int, next bigint NOT NULL, PRIMARY KEY (topic, partition));
