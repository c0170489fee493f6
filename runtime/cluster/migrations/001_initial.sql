-- Every change that must be atomic is one statement, so a frozen process can never hold a lock.

-- The workers and clients that are running.
CREATE TABLE snaffle.peers (
    id text PRIMARY KEY,
    seen_at timestamptz NOT NULL DEFAULT now()
);

-- A restart of the server gives every peer time to report again.
CREATE FUNCTION snaffle.is_alive(peer text) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT EXISTS (
        SELECT FROM snaffle.peers
        WHERE id = peer AND greatest(seen_at, pg_postmaster_start_time()) > now() - interval '10 seconds'
    )
$$;

CREATE SEQUENCE snaffle.epochs;

CREATE TABLE snaffle.sessions (
    id text COLLATE "C" PRIMARY KEY,
    created_at bigint NOT NULL,
    updated_at bigint NOT NULL,
    title text,
    cwd text,
    -- JSON as text: jsonb cannot hold a NUL. `tags` has one item for each key and value, to filter by.
    metadata text NOT NULL,
    tags text[] NOT NULL,
    parent_id text COLLATE "C",
    last_seq bigint NOT NULL DEFAULT 0,

    -- Each new writer draws a higher epoch, and only the highest can write.
    epoch bigint NOT NULL DEFAULT 0,
    writer text,
    lock_id text,
    -- True from when a worker takes the session until one finds nothing left to do.
    attended boolean NOT NULL DEFAULT false,
    -- Counts changes to its commands, so that a worker cannot leave just as one arrives.
    posts bigint NOT NULL DEFAULT 0,

    -- The snapshot of the files as of the last stored entry.
    workspace text,
    -- The client and options that unfinished work goes on with. Without one, it waits for a client.
    driver bytea
);
CREATE INDEX ON snaffle.sessions (updated_at, id) WHERE parent_id IS NULL;
CREATE INDEX ON snaffle.sessions (parent_id) WHERE parent_id IS NOT NULL;

CREATE TABLE snaffle.entries (
    session_id text COLLATE "C" REFERENCES snaffle.sessions ON DELETE CASCADE,
    seq bigint,
    body text NOT NULL,
    PRIMARY KEY (session_id, seq)
);

-- The content of snapshots, by hash, and the sessions that need it.
CREATE TABLE snaffle.objects (
    id bytea PRIMARY KEY,
    bytes bytea NOT NULL
);
CREATE TABLE snaffle.object_uses (
    session_id text COLLATE "C" REFERENCES snaffle.sessions ON DELETE CASCADE,
    object_id bytea REFERENCES snaffle.objects,
    PRIMARY KEY (session_id, object_id)
);
CREATE INDEX ON snaffle.object_uses (object_id);

-- From clients to whichever worker holds the session. A row stays until it is answered.
CREATE TABLE snaffle.commands (
    id text PRIMARY KEY,
    place bigint GENERATED ALWAYS AS IDENTITY,
    session_id text COLLATE "C" NOT NULL REFERENCES snaffle.sessions ON DELETE CASCADE,
    client text NOT NULL,
    body bytea NOT NULL,
    cancelled boolean NOT NULL DEFAULT false,
    posted_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON snaffle.commands (session_id);
CREATE INDEX ON snaffle.commands (client);

-- From workers to one client. A row stays until it is read.
CREATE TABLE snaffle.mail (
    place bigint GENERATED ALWAYS AS IDENTITY,
    client text REFERENCES snaffle.peers ON DELETE CASCADE,
    session_id text NOT NULL,
    epoch bigint NOT NULL,
    number bigint NOT NULL,
    body text NOT NULL,
    PRIMARY KEY (client, place)
);

-- Whether `held` is still the session's epoch. If so, it stays so until the transaction ends.
CREATE FUNCTION snaffle.holds(root text, held bigint) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    PERFORM FROM snaffle.sessions WHERE id = root AND epoch = held AND writer IS NOT NULL FOR NO KEY UPDATE;
    RETURN FOUND;
END $$;

-- Adds entries to `target`, which is `root` or one of its subagents, and moves the root's files and driver with them.
CREATE FUNCTION snaffle.append(
    root text, held bigint, target text, after bigint, bodies text[],
    now_ms bigint, first_title text, new_workspace text, new_driver bytea
) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    fenced boolean := NOT snaffle.holds(root, held);
    added bigint := cardinality(bodies);
    stored bigint;
BEGIN
    SELECT last_seq INTO stored FROM snaffle.sessions WHERE id = target FOR NO KEY UPDATE;
    IF NOT FOUND THEN RETURN 'missing'; END IF;
    IF fenced THEN RETURN 'fenced'; END IF;
    IF stored <> after THEN
        -- The connection may have broken after an earlier try was committed.
        PERFORM FROM snaffle.entries WHERE session_id = target AND seq = after + added AND body = bodies[added];
        RETURN CASE WHEN FOUND AND stored = after + added THEN 'stored' ELSE 'fenced' END;
    END IF;

    INSERT INTO snaffle.entries SELECT target, after + n, body FROM unnest(bodies) WITH ORDINALITY AS given (body, n);
    UPDATE snaffle.sessions
    SET last_seq = after + added, updated_at = greatest(updated_at, now_ms), title = coalesce(title, first_title)
    WHERE id = target;
    IF new_workspace IS NOT NULL OR new_driver IS NOT NULL THEN
        UPDATE snaffle.sessions
        SET workspace = coalesce(new_workspace, workspace), driver = coalesce(new_driver, driver)
        WHERE id = root;
    END IF;
    RETURN 'stored';
END $$;

-- Notes that a session's commands are changing, and tells its worker. Gives null if there is no such session.
CREATE FUNCTION snaffle.knock(target text) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    worker text;
    is_attended boolean;
BEGIN
    UPDATE snaffle.sessions SET posts = posts + 1 WHERE id = target RETURNING writer, attended INTO worker, is_attended;
    IF worker IS NOT NULL THEN PERFORM pg_notify(worker, target); END IF;
    RETURN is_attended;
END $$;

-- Sends a client one batch of mail, and removes the commands that it answers.
CREATE FUNCTION snaffle.send(root text, held bigint, recipient text, batch bigint, letters text, answered text[])
RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    IF NOT snaffle.holds(root, held) THEN RETURN false; END IF;
    DELETE FROM snaffle.commands WHERE id = ANY (answered);
    IF letters IS NOT NULL THEN
        INSERT INTO snaffle.mail (client, session_id, epoch, number, body)
        SELECT id, root, held, batch, letters FROM snaffle.peers WHERE id = recipient;
        PERFORM pg_notify(recipient, root);
    END IF;
    RETURN true;
END $$;

-- Removes a session with its subagents' sessions, and the objects that no other needs.
CREATE FUNCTION snaffle.remove(target text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    used bytea[];
BEGIN
    PERFORM snaffle.knock(target);
    PERFORM snaffle.remove(id) FROM snaffle.sessions WHERE parent_id = target;
    used := ARRAY(SELECT object_id FROM snaffle.object_uses WHERE session_id = target);
    DELETE FROM snaffle.sessions WHERE id = target;
    DELETE FROM snaffle.objects
    WHERE id = ANY (used) AND NOT EXISTS (SELECT FROM snaffle.object_uses WHERE object_id = id);
END $$;
