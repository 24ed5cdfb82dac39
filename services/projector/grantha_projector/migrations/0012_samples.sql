CREATE TABLE sample_history (LIKE vote_history INCLUDING ALL);
CREATE TABLE rulings (LIKE rules INCLUDING ALL);

-- Cards that today's code would make otherwise. The projector makes them again before it is used.
CREATE TABLE stale_cards (id text PRIMARY KEY);
INSERT INTO stale_cards SELECT id FROM cards;
