-- What the lists of games show. The date is in UTC, as 2026-12-31.
ALTER TABLE games ADD COLUMN date TEXT;
ALTER TABLE games ADD COLUMN time_control TEXT;
ALTER TABLE games ADD COLUMN is_rated INTEGER NOT NULL DEFAULT 0;
-- Where it was played, and the ratings after it. These are unknown for games from version 1.
ALTER TABLE games ADD COLUMN table_id INTEGER;
ALTER TABLE games ADD COLUMN white_new_rating INTEGER;
ALTER TABLE games ADD COLUMN black_new_rating INTEGER;
CREATE INDEX games_by_table ON games (table_id);
-- The engine's review in JSON, once someone has asked for it.
ALTER TABLE games ADD COLUMN review TEXT;

-- No name has a bracket or a double quote, so these texts stand only in their own tags.
UPDATE games SET
    date = replace(substr(pgn, instr(pgn, '[Date "') + 7, 10), '.', '-'),
    is_rated = instr(pgn, '[Event "Rated game"]') > 0,
    time_control = substr(pgn, instr(pgn, '[TimeControl "') + 14);
UPDATE games SET time_control = nullif(substr(time_control, 1, instr(time_control, '"') - 1), '-');
