-- All that a server writes to the PostgreSQL store, it writes by calling one of these procedures.
--
-- Each ends with COMMIT, for two reasons. A statement with bound values is several messages, and would otherwise keep
-- its locks until the last, which a frozen server never sends. And only so does the statement's time-out also end its
-- wait for a synchronous standby.

-- A commit whose wait for a synchronous standby was cut short can be seen, though a failover would lose it. This waits
-- until the standby has all that could be seen before the call. Locking a row is the least write that is waited for.
CREATE PROCEDURE confirm() LANGUAGE plpgsql AS $$ BEGIN
  IF current_setting('synchronous_standby_names') <> '' THEN
    PERFORM FROM version FOR KEY SHARE;
    COMMIT;
  END IF;
END $$;

CREATE FUNCTION milliseconds() RETURNS bigint LANGUAGE sql STABLE AS $$
  SELECT floor(extract(epoch FROM now()) * 1000)::bigint
$$;

-- ---- Leases, which are in milliseconds ----

CREATE PROCEDURE enrol(server text, address bytea, lease bigint) LANGUAGE plpgsql AS $$ BEGIN
  DELETE FROM servers WHERE expires < now() - interval '1 hour';
  INSERT INTO servers SELECT server, enrol.address, clock_timestamp() + lease * interval '1 ms', version FROM version;
  COMMIT;
END $$;

CREATE PROCEDURE renew(server text, lease bigint, INOUT is_found boolean = NULL) LANGUAGE plpgsql AS $$ BEGIN
  UPDATE servers SET expires = clock_timestamp() + lease * interval '1 ms' WHERE name = server;
  is_found := FOUND;
  COMMIT;
END $$;

CREATE PROCEDURE leave(server text) LANGUAGE plpgsql AS $$ BEGIN
  DELETE FROM servers WHERE name = server;
  COMMIT;
END $$;

-- ---- Owning ----

-- Gives the match's epoch, which a new owner raises, or NULL if it was not `held`. An error is raised afresh, since its
-- detail would quote the row, with the seed, in the database's log.
CREATE FUNCTION set_owner(wanted text, held bigint, server text, OUT new_epoch bigint) LANGUAGE plpgsql AS $$ BEGIN
  UPDATE matches SET owner = server, epoch = epoch + (server IS NOT NULL)::integer WHERE id = wanted AND epoch = held
    RETURNING epoch INTO new_epoch;
EXCEPTION WHEN integrity_constraint_violation THEN
  RAISE USING MESSAGE = SQLERRM;
END $$;

-- Takes a match and gives its new epoch, or gives the address of the living server that owns it. Neither: no match.
-- The epoch goes up even for the same owner, which shuts out an append that it has given up waiting for. The server's
-- other matches wait meanwhile, so this waits only `patience` milliseconds for a lock.
CREATE PROCEDURE claim(server text, wanted text, patience bigint, INOUT new_epoch bigint = NULL,
                       INOUT elsewhere bytea = NULL) LANGUAGE plpgsql AS $$
DECLARE
  seen record;
BEGIN
  PERFORM set_config('lock_timeout', patience::text, true);
  LOOP
    SELECT owner, epoch INTO seen FROM matches WHERE id = wanted;
    EXIT WHEN NOT FOUND;
    -- This and the owner's renewal lock the same row, so the owner always learns that it has lost its matches.
    DELETE FROM servers WHERE name = seen.owner AND name <> server AND expires < clock_timestamp();
    SELECT address INTO elsewhere FROM servers WHERE name = seen.owner AND name <> server;
    EXIT WHEN FOUND;
    new_epoch := set_owner(wanted, seen.epoch, server);
    EXIT WHEN new_epoch IS NOT NULL;
  END LOOP;
  COMMIT;
END $$;

-- This need not wait for the disk, or even succeed: a client is then sent to the owner, which claims the match again.
CREATE PROCEDURE release(wanted text, held bigint) LANGUAGE plpgsql AS $$ BEGIN
  SET LOCAL synchronous_commit = off;
  PERFORM FROM matches WHERE id = wanted AND epoch = held FOR NO KEY UPDATE SKIP LOCKED;
  IF FOUND THEN
    PERFORM set_owner(wanted, held, NULL);
  END IF;
  COMMIT;
END $$;

-- ---- Rules and offers ----

-- Whoever starts to use some rules holds a lock on their row, so that they are not dropped meanwhile.
CREATE FUNCTION hold_rules(wanted text) RETURNS boolean LANGUAGE plpgsql AS $$ BEGIN
  PERFORM FROM rules WHERE hash = wanted FOR KEY SHARE;
  RETURN FOUND;
END $$;

CREATE FUNCTION put_rules(new_hash text, new_text bytea) RETURNS void LANGUAGE plpgsql AS $$ BEGIN
  WHILE NOT hold_rules(new_hash) LOOP
    INSERT INTO rules VALUES (new_hash, new_text) ON CONFLICT DO NOTHING;
  END LOOP;
END $$;

CREATE PROCEDURE add_rules(new_hash text, new_text bytea) LANGUAGE plpgsql AS $$ BEGIN
  PERFORM put_rules(new_hash, new_text);
  COMMIT;
END $$;

CREATE FUNCTION is_in_use(wanted text) RETURNS boolean LANGUAGE plpgsql AS $$ BEGIN
  RETURN EXISTS (SELECT FROM summaries WHERE rules = wanted) OR EXISTS (SELECT FROM offers WHERE rules = wanted);
END $$;

-- The second look, under the lock, sees a user that has committed since the first.
CREATE FUNCTION drop_unused_rules(wanted text) RETURNS void LANGUAGE plpgsql AS $$ BEGIN
  IF NOT is_in_use(wanted) THEN
    PERFORM FROM rules WHERE hash = wanted FOR UPDATE SKIP LOCKED;
    IF FOUND AND NOT is_in_use(wanted) THEN
      DELETE FROM rules WHERE hash = wanted;
    END IF;
  END IF;
END $$;

-- Stores an offer, or removes it if it has no text. Gives a letter as `append` does, and the offer as it now stands.
-- Writers take turns, so that revisions commit in order. Those follow the clock, so that after a failover has lost the
-- last few, the next is still above all that the servers have read.
CREATE PROCEDURE write_offer(wanted bytea, new_text bytea, expected_owner text, fewest bigint, most bigint,
                             ticks bigint, INOUT its_rules text, INOUT its_owner text,
                             INOUT its_revision bigint = NULL, INOUT verdict text = NULL)
LANGUAGE plpgsql AS $$
DECLARE
  earlier offers;
BEGIN
  PERFORM pg_advisory_xact_lock(18965950467565937);
  SELECT * INTO earlier FROM offers WHERE name = wanted AND rules <> '';
  IF NOT FOUND AND new_text IS NULL THEN
    verdict := 'm';
  ELSIF earlier.owner <> expected_owner THEN
    SELECT 'e', earlier.rules, earlier.owner, earlier.revision INTO verdict, its_rules, its_owner, its_revision;
  ELSE
    IF new_text IS NULL THEN
      SELECT '', '' INTO its_rules, its_owner;
    ELSE
      PERFORM put_rules(its_rules, new_text);
    END IF;
    SELECT 'o', greatest(max(revision) + 1, milliseconds()) INTO verdict, its_revision FROM offers;
    INSERT INTO offers VALUES (wanted, its_rules, its_owner, its_revision, fewest, most, ticks)
      ON CONFLICT (name) DO UPDATE SET rules = its_rules, owner = its_owner, revision = its_revision,
                                       fewest_players = fewest, most_players = most, tick_rate = ticks;
    PERFORM drop_unused_rules(earlier.rules);
  END IF;
  COMMIT;
END $$;

-- ---- Deleting ----

CREATE FUNCTION delete_match(wanted text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  gone record;
BEGIN
  DELETE FROM matches WHERE id = wanted RETURNING number, length, rules INTO gone;
  DELETE FROM summaries WHERE match = gone.number;
  DELETE FROM snapshots WHERE match = gone.number;
  IF gone.length > 256 THEN
    INSERT INTO discarded VALUES (gone.number, gone.length);
  ELSE
    DELETE FROM entries WHERE match = gone.number;
  END IF;
  PERFORM drop_unused_rules(gone.rules);
END $$;

-- Gives the ids of those that it has deleted, one after another.
CREATE PROCEDURE delete_finished(server text, ids jsonb, INOUT deleted text = '') LANGUAGE plpgsql AS $$
DECLARE
  wanted text;
BEGIN
  FOR wanted IN SELECT jsonb_array_elements_text(ids) LOOP
    PERFORM FROM matches WHERE id = wanted
      AND EXISTS (SELECT FROM summaries WHERE match = number AND finished IS NOT NULL)
      AND NOT EXISTS (SELECT FROM servers WHERE name = owner AND name <> server AND expires >= now())
      FOR UPDATE SKIP LOCKED;
    IF FOUND THEN
      PERFORM delete_match(wanted);
      deleted := deleted || wanted;
    END IF;
  END LOOP;
  COMMIT;
END $$;

-- Deletes some of the entries of one discarded match, if there is one. What a crash undoes is swept again.
CREATE PROCEDURE sweep(INOUT is_found boolean = NULL) LANGUAGE plpgsql AS $$
DECLARE
  gone record;
BEGIN
  SET LOCAL synchronous_commit = off;
  SELECT match, length - 4096 AS length INTO gone FROM discarded ORDER BY match LIMIT 1 FOR UPDATE SKIP LOCKED;
  is_found := FOUND;
  DELETE FROM entries WHERE match = gone.match AND number BETWEEN gone.length + 1 AND gone.length + 4096;
  DELETE FROM discarded WHERE match = gone.match AND gone.length <= 0;
  UPDATE discarded SET length = gone.length WHERE match = gone.match;
  COMMIT;
END $$;

-- ---- Writing ----

-- Adds the batch's new matches, with no entries yet, and marks those whose rules are missing. Keys are locked in order,
-- so that batches do not deadlock.
CREATE FUNCTION add_matches(server text, batch jsonb, INOUT verdicts text) LANGUAGE plpgsql AS $$
DECLARE
  change record;
BEGIN
  FOR change IN
    SELECT * FROM jsonb_to_recordset(jsonb_path_query_array(batch, '$[*] ? (@.length == 0)')) AS (
      place integer, id text, epoch bigint, is_awake boolean, key text, settings bytea, rules text, pack bytea,
      players integer)
    ORDER BY key, place
  LOOP
    IF hold_rules(change.rules) THEN
      WITH added AS (
        INSERT INTO matches VALUES (DEFAULT, change.id, change.key, change.rules, change.settings, NULL, server,
                                    change.epoch, 0, change.is_awake)
          ON CONFLICT (key) DO NOTHING RETURNING number)
      INSERT INTO summaries SELECT number, change.id, change.rules, change.pack, change.players, milliseconds()
        FROM added;
    ELSE
      verdicts := overlay(verdicts PLACING 'm' FROM change.place);
    END IF;
  END LOOP;
END $$;

-- Finishes and deletes matches, for the changes that have been made. The feed is locked last, and since servers take
-- turns at it, the wait for it may last as long as `patience`.
CREATE FUNCTION end_matches(batch jsonb, verdicts text, patience text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  change record;
  new_results bytea[] := '{}';
  last_cursor bigint;
BEGIN
  FOR change IN
    SELECT * FROM jsonb_to_recordset(jsonb_path_query_array(batch, '$[*] ? (@.ends == true)')) AS (
      place integer, id text, result bytea, deletes boolean)
    WHERE substr(verdicts, place, 1) = 'o'
  LOOP
    IF change.result IS NOT NULL THEN
      new_results := new_results || change.result;
      UPDATE summaries SET finished = milliseconds(), result = change.result
        WHERE match = (SELECT number FROM matches WHERE id = change.id);
    END IF;
    IF change.deletes THEN
      PERFORM delete_match(change.id);
    END IF;
  END LOOP;
  IF cardinality(new_results) > 0 THEN
    PERFORM set_config('lock_timeout', patience, true);
    UPDATE feed SET cursor = cursor + cardinality(new_results)
      RETURNING cursor - cardinality(new_results) INTO last_cursor;
    INSERT INTO results SELECT last_cursor + place, result
      FROM unnest(new_results) WITH ORDINALITY AS new (result, place);
  END IF;
END $$;

CREATE FUNCTION mark_refused(batch jsonb, made integer[], INOUT verdicts text) LANGUAGE plpgsql AS $$
DECLARE
  refused integer;
BEGIN
  FOR refused IN SELECT place FROM jsonb_to_recordset(batch) AS (place integer) EXCEPT SELECT unnest(made) LOOP
    CONTINUE WHEN substr(verdicts, refused, 1) = 'm';
    verdicts := overlay(verdicts PLACING 'e' FROM refused);
  END LOOP;
END $$;

-- Makes changes for `append`, and marks those that it refuses. Most batches need only the one statement. That
-- looks up each row by itself, since a plain join that was planned for a small table would go on reading all of it.
CREATE FUNCTION write_changes(server text, batch jsonb, patience text, INOUT verdicts text) LANGUAGE plpgsql AS $$
DECLARE
  made integer[];
BEGIN
  IF batch @> '[{"length": 0}]' THEN
    verdicts := add_matches(server, batch, verdicts);
  END IF;
  WITH grown AS (
    UPDATE matches SET length = matches.length + jsonb_array_length(change.entries), is_awake = change.is_awake,
                       tokens = coalesce(change.tokens, matches.tokens)
      FROM jsonb_to_recordset(batch) AS change (
        place integer, id text, epoch bigint, length bigint, entries jsonb, tokens bytea, is_awake boolean),
        LATERAL (SELECT ctid FROM matches WHERE id = change.id OFFSET 0) AS located
      WHERE matches.ctid = located.ctid AND matches.epoch = change.epoch AND matches.length = change.length
      RETURNING number, place, entries
  ), added AS (
    INSERT INTO entries SELECT grown.number, entry.* FROM grown, jsonb_to_recordset(grown.entries)
      AS entry (number bigint, seat integer, said bytea, key bytea, lines bytea)
  )
  SELECT array_agg(place) INTO made FROM grown;
  IF cardinality(made) IS DISTINCT FROM jsonb_array_length(batch) THEN
    verdicts := mark_refused(batch, coalesce(made, '{}'), verdicts);
  END IF;
  IF batch @> '[{"ends": true}]' THEN
    PERFORM end_matches(batch, verdicts, patience);
  END IF;
END $$;

-- Makes a batch of changes, and gives a letter for each:
--   o  it is made
--   e  it is refused: a new match's key is taken, or a match's epoch or length has moved on
--   m  it is refused, since a new match's rules are missing
--   f  it has failed, and `cause` says why
-- If the batch meets an error or a lock, each change is tried by itself, so that one match's trouble stays its own.
-- An error that is caught also stays out of the database's log, where it could quote a row.
CREATE PROCEDURE append(server text, batch jsonb, INOUT verdicts text = NULL, INOUT cause text = NULL)
LANGUAGE plpgsql AS $$
DECLARE
  patience text := current_setting('lock_timeout');
  change jsonb;
  has_row boolean;
BEGIN
  verdicts := repeat('o', jsonb_array_length(batch));
  BEGIN
    SET LOCAL lock_timeout = '20ms';
    verdicts := write_changes(server, batch, patience, verdicts);
  EXCEPTION
    WHEN read_only_sql_transaction THEN
      RAISE;
    WHEN OTHERS THEN
      FOR change IN SELECT value FROM jsonb_array_elements(batch) ORDER BY value ? 'result', value ->> 'key' LOOP
        has_row := false;
        BEGIN
          PERFORM FROM matches WHERE id = change ->> 'id' FOR NO KEY UPDATE NOWAIT;
          has_row := true;
          verdicts := write_changes(server, jsonb_build_array(change), patience, verdicts);
        EXCEPTION WHEN OTHERS THEN
          -- The change is to blame, 'b', for a bad or oversized value, a constraint, a trigger or its own locked row.
          verdicts := overlay(verdicts PLACING
            CASE WHEN left(SQLSTATE, 2) IN ('22', '23', '54', 'P0') OR (SQLSTATE = '55P03' AND NOT has_row) THEN 'b'
                 ELSE 'f' END FROM (change ->> 'place')::integer);
          cause := SQLERRM;
        END;
      END LOOP;
  END;
  COMMIT;
END $$;

-- A snapshot only saves time, so this does not wait for the disk, and gives up in silence. The match is checked since a
-- failover may have lost the entries that the image covers.
CREATE PROCEDURE keep_snapshot(wanted text, held bigint, covered bigint, new_image bytea) LANGUAGE plpgsql AS $$ BEGIN
  SET LOCAL synchronous_commit = off;
  SET LOCAL lock_timeout = '100ms';
  BEGIN
    INSERT INTO snapshots
      SELECT number, covered, new_image FROM matches WHERE id = wanted AND epoch = held AND length >= covered
        FOR KEY SHARE
      ON CONFLICT (match) DO UPDATE SET length = excluded.length, image = excluded.image;
  EXCEPTION WHEN OTHERS THEN
    NULL;
  END;
  COMMIT;
END $$;
