-- For a merged id, the witnesses that its target had before the merge.
ALTER TABLE krithis ADD target_had text[] NOT NULL DEFAULT '{}';
