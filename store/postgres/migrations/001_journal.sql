-- +goose Up
-- Times of logs and records are microseconds since 1970. Text sorts bytewise.
CREATE TABLE synth_logs (
    n       bigint GENERATED ALWAYS AS IDENTITY,
    id      text COLLATE "C" PRIMARY KEY,
    kind    text COLLATE "C" NOT NULL,
    name    text COLLATE "C" NOT NULL,
    status  text COLLATE "C" NOT NULL,
    labels  jsonb NOT NULL,
    wake    bigint,
    created bigint NOT NULL,
    updated bigint NOT NULL,
    seq     bigint NOT NULL,
    summary bytea
);
CREATE INDEX ON synth_logs (kind, created, id);
CREATE INDEX ON synth_logs (kind, status, created, id);
CREATE INDEX ON synth_logs (kind, name, created, id);
CREATE INDEX ON synth_logs (wake) WHERE wake IS NOT NULL;
CREATE INDEX ON synth_logs USING gin (labels jsonb_path_ops);

CREATE TABLE synth_records (
    log  bigint NOT NULL,
    seq  bigint NOT NULL,
    time bigint NOT NULL,
    kind bytea NOT NULL,
    step bytea NOT NULL,
    data bytea,
    PRIMARY KEY (log, seq)
);

CREATE TABLE synth_posts (
    n    bigint GENERATED ALWAYS AS IDENTITY,
    id   text COLLATE "C" REFERENCES synth_logs ON DELETE CASCADE,
    key  text COLLATE "C",
    data bytea,
    PRIMARY KEY (id, key)
);

-- adder lets an insert whose reply was lost recognise its own row.
CREATE TABLE synth_kv (
    space text COLLATE "C",
    key   text COLLATE "C",
    value bytea,
    adder bigint,
    PRIMARY KEY (space, key)
);

CREATE TABLE synth_owners (
    name    text COLLATE "C" PRIMARY KEY,
    expires timestamptz NOT NULL,
    pid     integer NOT NULL,
    booted  timestamptz NOT NULL
);

-- An owner whose connection is gone is dead at once, unless a restart of the
-- server cut it: then it has the rest of its lease to come back.
CREATE VIEW synth_live_owners AS
SELECT name FROM synth_owners o
WHERE expires > clock_timestamp()
  AND (booted <> pg_postmaster_start_time() OR EXISTS (SELECT FROM pg_stat_activity a WHERE a.pid = o.pid));

CREATE TABLE synth_claims (
    id    text COLLATE "C" PRIMARY KEY,
    owner text COLLATE "C" NOT NULL,
    token bigint NOT NULL,
    batch bigint NOT NULL DEFAULT 0
);
CREATE INDEX ON synth_claims (owner);

-- Each change is one call, so a stalled client never holds a lock. The answers
-- are 0 done, 1 not the owner, 2 not found, and 3 the server has lost records.

-- +goose StatementBegin
CREATE FUNCTION synth_alive(_owner text) RETURNS boolean LANGUAGE plpgsql VOLATILE AS $$
BEGIN
    RETURN EXISTS (SELECT FROM synth_live_owners WHERE name = _owner);
END $$;

-- Returns the log's last number, or -1 if it has another owner.
CREATE FUNCTION synth_claim(_id text, _owner text, _token bigint) RETURNS bigint LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO synth_claims AS c VALUES (_id, _owner, _token)
    ON CONFLICT (id) DO UPDATE SET owner = _owner, token = _token, batch = CASE WHEN (c.owner, c.token) = (_owner, _token) THEN c.batch ELSE 0 END
    WHERE CASE WHEN c.owner = _owner THEN c.token <= _token ELSE NOT synth_alive(c.owner) END;
    IF NOT FOUND THEN
        RETURN -1;
    END IF;
    RETURN coalesce((SELECT seq FROM synth_logs WHERE id = _id), 0);
END $$;

-- _kind is null if the head is to stay as it is.
CREATE FUNCTION synth_append(
    _id text, _owner text, _token bigint, _batch bigint, _seq bigint,
    _times bigint[], _kinds bytea[], _steps bytea[], _data bytea[], _taken text[],
    _kind text, _name text, _status text, _labels text, _wake bigint, _summary bytea
) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _count bigint := cardinality(_times);
    _last_batch bigint;
    _log bigint;
    _stored bigint;
BEGIN
    SELECT batch INTO _last_batch FROM synth_claims WHERE id = _id AND owner = _owner AND token = _token FOR UPDATE;
    IF _last_batch >= _batch THEN
        RETURN 0;
    END IF;
    SELECT n, seq INTO _log, _stored FROM synth_logs WHERE id = _id;
    IF coalesce(_stored, 0) < _seq THEN
        RETURN 3;
    ELSIF _last_batch IS NULL OR _stored > _seq THEN
        RETURN 1;
    END IF;
    UPDATE synth_claims SET batch = _batch WHERE id = _id;
    IF _log IS NULL THEN
        INSERT INTO synth_logs (id, kind, name, status, labels, wake, created, updated, seq, summary)
        VALUES (_id, _kind, _name, _status, _labels::jsonb, _wake, _times[1], _times[_count], _count, _summary)
        RETURNING n INTO _log;
    ELSIF _kind IS NULL THEN
        UPDATE synth_logs SET updated = coalesce(_times[_count], updated), seq = _seq + _count WHERE id = _id;
    ELSE
        UPDATE synth_logs SET updated = coalesce(_times[_count], updated), seq = _seq + _count,
            name = _name, status = _status, labels = _labels::jsonb, wake = _wake, summary = _summary WHERE id = _id;
    END IF;
    INSERT INTO synth_records
    SELECT _log, _seq + r.i, r.time, r.kind, r.step, r.data
    FROM unnest(_times, _kinds, _steps, _data) WITH ORDINALITY AS r (time, kind, step, data, i);
    IF cardinality(_taken) > 0 THEN
        DELETE FROM synth_posts WHERE id = _id AND key = ANY (_taken);
    END IF;
    RETURN 0;
END $$;

CREATE FUNCTION synth_delete(_id text) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _log bigint;
BEGIN
    IF synth_claim(_id, '', 0) < 0 THEN
        RETURN 1;
    END IF;
    DELETE FROM synth_logs WHERE id = _id RETURNING n INTO _log;
    DELETE FROM synth_records WHERE log = _log;
    DELETE FROM synth_claims WHERE id = _id;
    RETURN CASE WHEN _log IS NULL THEN 2 ELSE 0 END;
END $$;
-- +goose StatementEnd
