-- +goose Up
-- Workers look for the unfinished runs of all tenants, whose kinds differ.
CREATE INDEX ON synth_logs (status, created, id) WHERE status IN ('queued', 'running', 'interrupted');

CREATE TABLE synth_words (
    id      text COLLATE "C" PRIMARY KEY REFERENCES synth_logs ON DELETE CASCADE,
    created bigint NOT NULL,
    words   tsvector NOT NULL
);
CREATE INDEX ON synth_words USING gin (words);

CREATE SEQUENCE synth_text_serials;
CREATE TABLE synth_texts (
    space  text COLLATE "C",
    key    text COLLATE "C",
    number bigint NOT NULL,
    value  bytea,
    text   bytea,
    tokens tsvector NOT NULL,
    PRIMARY KEY (space, key)
);
CREATE INDEX ON synth_texts (space, number);
CREATE INDEX ON synth_texts USING gin (tokens);

-- An append leaves its account here, so that appends do not queue for the rows of synth_usage.
-- Accounts are posted many at a time, and before any sum.
CREATE TABLE synth_unposted (
    n       bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    account jsonb NOT NULL
);

CREATE TABLE synth_accounts (
    key     text COLLATE "C" PRIMARY KEY,
    account jsonb NOT NULL
);

-- day counts from 1970. Every line is summed under the label '', and under each of its own.
CREATE TABLE synth_usage (
    label text COLLATE "C", day integer, tenant text COLLATE "C", value text COLLATE "C", agent text COLLATE "C", model text COLLATE "C",
    runs bigint, errors bigint, unknown_cost bigint, passed bigint, flagged bigint, blocked bigint, ended bigint, microseconds bigint,
    calls bigint, input bigint, output bigint, cached bigint, cache_write bigint, nanodollars bigint,
    PRIMARY KEY (label, day, tenant, value, agent, model)
);

-- The runs that are here already have yet to be indexed: see synth.Reindex.
INSERT INTO synth_kv SELECT 'synth/upgrade', 'unindexed', '' WHERE EXISTS (SELECT FROM synth_logs);

-- +goose StatementBegin
-- This is synth_append for a head that has an index. _account may be null.
CREATE FUNCTION synth_append_indexed(
    _id text, _owner text, _token bigint, _batch bigint, _seq bigint,
    _times bigint[], _kinds bytea[], _steps bytea[], _data bytea[], _taken text[],
    _kind text, _name text, _status text, _labels text, _wake bigint, _summary bytea,
    _words text[], _account text
) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _answer bigint := synth_append(_id, _owner, _token, _batch, _seq, _times, _kinds, _steps, _data, _taken, _kind, _name, _status, _labels, _wake, _summary);
BEGIN
    -- A late copy of an earlier call must not replace what a later one stored.
    IF _answer = 0 AND EXISTS (SELECT FROM synth_claims WHERE id = _id AND batch = _batch) THEN
        INSERT INTO synth_words AS w SELECT id, created, array_to_tsvector(array_append(_words, '§' || kind)) FROM synth_logs WHERE id = _id
        ON CONFLICT (id) DO UPDATE SET words = excluded.words WHERE w.words <> excluded.words;
        INSERT INTO synth_unposted (account) SELECT _account::jsonb WHERE _account IS NOT NULL;
    END IF;
    RETURN _answer;
END $$;

-- Moves up to _most accounts into the ledger, and returns how many it took.
CREATE FUNCTION synth_post_accounts(_most integer) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    _taken bigint;
    _emptied tid[];
BEGIN
    IF NOT EXISTS (SELECT FROM synth_unposted) THEN
        RETURN 0;
    END IF;
    PERFORM pg_advisory_xact_lock('synth_usage'::regclass::oid::bigint);
    WITH taken AS (
        DELETE FROM synth_unposted WHERE n = ANY (ARRAY(SELECT n FROM synth_unposted ORDER BY n LIMIT _most)) RETURNING n, account
    ), latest AS (
        SELECT DISTINCT ON (key) (account->>'key') COLLATE "C" AS key, account FROM taken ORDER BY key, n DESC
    ), changes AS (
        SELECT 1 AS sign, account FROM latest
        UNION ALL SELECT -1, (SELECT account FROM synth_accounts WHERE key = latest.key) FROM latest
    ), saved AS (
        INSERT INTO synth_accounts SELECT key, account FROM latest ON CONFLICT (key) DO UPDATE SET account = excluded.account
    ), summed AS (
        INSERT INTO synth_usage AS u
        SELECT label.key, (line->>'day')::integer, account->>'tenant', label.value, account->>'agent', line->>'model',
            sum(sign * (s->0)::bigint), sum(sign * (s->1)::bigint), sum(sign * (s->2)::bigint), sum(sign * (s->3)::bigint),
            sum(sign * (s->4)::bigint), sum(sign * (s->5)::bigint), sum(sign * (s->6)::bigint), sum(sign * (s->7)::bigint),
            sum(sign * (s->8)::bigint), sum(sign * (s->9)::bigint), sum(sign * (s->10)::bigint), sum(sign * (s->11)::bigint),
            sum(sign * (s->12)::bigint), sum(sign * (s->13)::bigint)
        FROM changes, jsonb_each_text(coalesce(account->'labels', '{}') || '{"": ""}') label,
            jsonb_array_elements(account->'lines') line, LATERAL (SELECT line->'sums' AS s) sums
        GROUP BY 1, 2, 3, 4, 5, 6
        ON CONFLICT (label, day, tenant, value, agent, model) DO UPDATE SET
            runs = u.runs + excluded.runs, errors = u.errors + excluded.errors, unknown_cost = u.unknown_cost + excluded.unknown_cost,
            passed = u.passed + excluded.passed, flagged = u.flagged + excluded.flagged, blocked = u.blocked + excluded.blocked,
            ended = u.ended + excluded.ended, microseconds = u.microseconds + excluded.microseconds, calls = u.calls + excluded.calls,
            input = u.input + excluded.input, output = u.output + excluded.output, cached = u.cached + excluded.cached,
            cache_write = u.cache_write + excluded.cache_write, nanodollars = u.nanodollars + excluded.nanodollars
        RETURNING u.ctid AS place, u.runs = 0 AND u.calls = 0 AS empty
    )
    SELECT (SELECT count(*) FROM taken), ARRAY(SELECT place FROM summed WHERE empty) INTO _taken, _emptied;
    DELETE FROM synth_usage WHERE ctid = ANY (_emptied);
    RETURN _taken;
END $$;
-- +goose StatementEnd
