-- A message is in the outbox for a moment. Kept in its row, it costs no rows of a second table.
ALTER TABLE outbox ALTER message SET STORAGE MAIN;
