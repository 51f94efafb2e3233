-- The club's time at the last commit. It runs only while the server does.
CREATE TABLE clock (milliseconds INTEGER NOT NULL) STRICT;
INSERT INTO clock VALUES (0);

-- Numbers 1 to 10 are the engine's levels, which have no password.
CREATE TABLE players (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    folded_name TEXT NOT NULL UNIQUE,
    password_hash TEXT,
    rating INTEGER NOT NULL DEFAULT 1500,
    rated_games INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX ranking ON players (rating) WHERE rated_games > 0;
WITH RECURSIVE levels (level) AS (VALUES (1) UNION ALL SELECT level + 1 FROM levels WHERE level < 10)
INSERT INTO players (id, name, folded_name)
SELECT level, 'xadrez (level ' || level || ')', 'xadrez (level ' || level || ')' FROM levels;

CREATE TABLE sessions (
    token_hash BLOB PRIMARY KEY,
    player INTEGER NOT NULL REFERENCES players,
    expires INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX sessions_by_expiry ON sessions (expires);

-- The tables that are open: each as it was created, and its log, in xadrez-table's JSON.
CREATE TABLE tables (id INTEGER PRIMARY KEY AUTOINCREMENT, created TEXT NOT NULL) STRICT;
CREATE TABLE entries (
    table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    number INTEGER NOT NULL,
    entry TEXT NOT NULL,
    PRIMARY KEY (table_id, number)
) STRICT, WITHOUT ROWID;

-- The games that are over.
CREATE TABLE games (
    id INTEGER PRIMARY KEY,
    white INTEGER NOT NULL REFERENCES players,
    black INTEGER NOT NULL REFERENCES players,
    result TEXT NOT NULL,
    is_public INTEGER NOT NULL,
    pgn TEXT NOT NULL
) STRICT;
CREATE INDEX games_by_white ON games (white);
CREATE INDEX games_by_black ON games (black);
