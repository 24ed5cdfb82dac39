-- latest: what curators have ruled of words.
CREATE TABLE word_rulings (LIKE rules INCLUDING ALL);

-- Each krithi's doubtful words, made with its card.
CREATE TABLE doubtful_words (
    krithi_id text COLLATE "C" NOT NULL, language text, word text COLLATE "C" NOT NULL, line text NOT NULL,
    suggestions text[] NOT NULL, is_ill_formed boolean NOT NULL, PRIMARY KEY (krithi_id, word));

-- Lists are sorted by the title that they lead with.
ALTER TABLE cards ADD uniform_title text, ADD language text, ADD heading_key text COLLATE "C";
ALTER TABLE public_cards ADD uniform_title text, ADD language text, ADD heading_key text COLLATE "C";
UPDATE cards SET heading_key = title_key;
UPDATE public_cards SET heading_key = title_key;
CREATE INDEX ON cards (heading_key, id);
CREATE INDEX ON public_cards (heading_key, id);
DROP INDEX cards_title_key_id_idx, public_cards_title_key_id_idx;

-- An enrichment that only follows rulings on words doesn't wait again.
CREATE FUNCTION is_waiting(enrichment jsonb, version bigint, standing jsonb) RETURNS boolean IMMUTABLE RETURN
    coalesce((enrichment ->> 'respells')::bigint, version)
    > coalesce((standing #>> '{standing,enrichment,version}')::bigint, 0);

CREATE OR REPLACE VIEW generated_queue AS
SELECT id, s.version, title,
       (SELECT string_agg(v ->> 'script', ', ') FROM jsonb_array_elements(e.body -> 'lyricVariants') AS v) AS scripts,
       e.body #>> '{lore,deity,name}' AS deity, e.body #>> '{lore,temple,name}' AS temple,
       jsonb_array_length(e.body #> '{lore,tags}') AS tags
FROM krithis JOIN enrichments AS e ON e.key = id JOIN standings AS s ON s.key = id
WHERE is_waiting(e.body, e.version, s.body)
  AND (e.body -> 'lyricVariants' <> '[]' OR e.body -> 'lore' <> 'null')
ORDER BY title, id;

CREATE OR REPLACE VIEW krithis AS
SELECT p.key AS id,
       coalesce(s.state, 'extracted') AS state,
       shown.summary ->> 'title' AS title,
       shown.summary ->> 'composer' AS composer,
       shown.summary #>> '{ragas,0,name}' AS raga,
       shown.summary ->> 'tala' AS tala,
       p.score, p.grade, p.vote_confidence, s.review_kind, s.review_reasons,
       coalesce(p.summary, s.summary) -> 'witnesses' AS witnesses,
       shown.summary,
       CASE WHEN s.summary IS NULL THEN p.body #> '{proposal,composition}'
            ELSE composition_of(s.body -> 'standing') END AS composition,
       (SELECT uniform_title FROM cards WHERE id = p.key COLLATE "C") AS uniform_title
FROM proposals AS p
LEFT JOIN standings AS s USING (key)
CROSS JOIN LATERAL (SELECT coalesce(s.summary, p.summary) AS summary) AS shown
WHERE p.summary IS NOT NULL OR s.summary IS NOT NULL OR s.review_kind = 'merge';
