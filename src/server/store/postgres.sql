-- Makes the PostgreSQL store's tables, or migrates them. A new store is made as version 1 and migrated, so that all
-- stores end up alike. This and postgres_routines.sql are the body of one PL/pgSQL block, and so one transaction. Any
-- change to either needs a new version.
--
-- Texts from outside are kept as bytes, so that the database's encoding can neither change nor refuse them.

-- Servers that start together take turns. The number is "Cantrip" in ASCII.
DECLARE
  patience text := current_setting('lock_timeout');
BEGIN
  SET LOCAL lock_timeout = 0;
  PERFORM pg_advisory_xact_lock(18965950467565936);
  PERFORM set_config('lock_timeout', patience, true);
END;

IF NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = 'cantrip') THEN
  CREATE SCHEMA cantrip;
END IF;

IF NOT EXISTS (SELECT FROM pg_tables WHERE schemaname = 'cantrip' AND tablename = 'version') THEN
  CREATE TABLE version AS SELECT 1 AS version;

  -- A server owns its matches for as long as its row is here. Once that has expired, any other server may delete it.
  CREATE TABLE servers (name text PRIMARY KEY, address bytea NOT NULL, expires timestamptz NOT NULL);

  CREATE TABLE rules (hash text PRIMARY KEY, text bytea NOT NULL);

  CREATE TABLE matches (
    number bigint GENERATED ALWAYS AS IDENTITY,
    id text PRIMARY KEY,
    key text UNIQUE,
    rules text NOT NULL,
    settings bytea NOT NULL,
    tokens bytea,
    owner text,
    epoch bigint NOT NULL,
    length bigint NOT NULL,
    is_awake boolean NOT NULL
  ) WITH (fillfactor = 70);
  CREATE INDEX ON matches (id) WHERE is_awake;

  CREATE TABLE entries (
    match bigint,
    number bigint,
    seat integer NOT NULL,
    said bytea,
    key bytea,
    lines bytea NOT NULL,
    PRIMARY KEY (match, number)
  );

  CREATE TABLE snapshots (match bigint PRIMARY KEY, length bigint NOT NULL, image bytea NOT NULL);

  -- A sequence would let a later cursor commit first. The row of `feed` stays locked until its cursors can be seen.
  CREATE TABLE results (cursor bigint PRIMARY KEY, result bytea NOT NULL);
  CREATE TABLE feed AS SELECT 0::bigint AS cursor;
END IF;

IF (SELECT max(version) FROM version) IS DISTINCT FROM 1 THEN
  COMMIT;
  RETURN;
END IF;

-- ---- From version 1 to 2 ----

-- A server looks at the version only as it connects. So none may have a lease now, and one that comes back from a
-- freeze must get none: its row is gone, and it knows nothing of the new column.
LOCK servers IN EXCLUSIVE MODE;
IF EXISTS (SELECT FROM servers WHERE expires >= clock_timestamp()) THEN
  RAISE 'a server of an older version is using it; stop them all, and if one has died, wait for its lease to end';
END IF;
DELETE FROM servers;
ALTER TABLE servers ADD version integer NOT NULL;
DROP FUNCTION IF EXISTS claim, append;

-- A table with no primary key needs this, or it cannot be updated once it is in a publication.
ALTER TABLE feed REPLICA IDENTITY FULL;
ALTER TABLE version REPLICA IDENTITY FULL;

-- What lists show of each match. It is apart from `matches`, so that the row which each commit rewrites stays narrow.
-- Times are milliseconds since 1970.
CREATE TABLE summaries (
  match bigint PRIMARY KEY,
  id text NOT NULL,
  rules text NOT NULL,
  pack bytea NOT NULL,
  players integer NOT NULL,
  created bigint NOT NULL,
  finished bigint,
  result bytea
);

-- Escapes and bytes beyond ASCII are dropped, since the database's encoding may lack them. No pack's name has any.
-- A match whose settings are damaged is listed under no pack, and must not keep the others from being migrated.
CREATE FUNCTION pack_in(settings bytea) RETURNS bytea LANGUAGE plpgsql AS $$ BEGIN
  RETURN convert_to(regexp_replace(encode(settings, 'escape'), E'\\\\{4}|\\\\{2}.|\\\\', '', 'g')::json ->> 'pack',
                    'UTF8');
EXCEPTION WHEN OTHERS THEN
  RETURN NULL;
END $$;

-- A result starts with {"match":"ID". Version 1 kept no times.
SET LOCAL enable_seqscan = on;
INSERT INTO summaries
  SELECT number, id, rules, coalesce(pack_in(settings), ''), coalesce(length(tokens), 0) / 32, moment,
         CASE WHEN result IS NOT NULL THEN moment END, result
  FROM matches CROSS JOIN floor(extract(epoch FROM now()) * 1000) AS moment
    LEFT JOIN (SELECT DISTINCT ON (1) encode(substring(result FROM 11 FOR 32), 'escape') AS id, result FROM results)
      AS ended USING (id);
DROP FUNCTION pack_in;
CREATE INDEX ON summaries (created, match);
CREATE INDEX ON summaries (pack, created, match);
CREATE INDEX ON summaries (created, match) WHERE finished IS NULL;
CREATE INDEX ON summaries (finished, match) WHERE finished IS NOT NULL;
CREATE INDEX ON summaries (rules, created, match);

-- Long matches that have been deleted, and how many of their entries are still to be swept away.
CREATE TABLE discarded (match bigint PRIMARY KEY, length bigint NOT NULL);

-- The packs that clients have loaded. One that is removed keeps its row, with no rules, so that readers learn of that.
CREATE TABLE offers (name bytea PRIMARY KEY, rules text NOT NULL, owner text NOT NULL, revision bigint NOT NULL UNIQUE,
                     fewest_players bigint NOT NULL, most_players bigint NOT NULL, tick_rate bigint NOT NULL);
CREATE INDEX ON offers (rules);

UPDATE version SET version = 2;
