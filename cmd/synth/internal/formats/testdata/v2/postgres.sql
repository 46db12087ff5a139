--
-- PostgreSQL database dump
--

\restrict fixed

-- Dumped from database version 18.6
-- Dumped by pg_dump version 18.6

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET transaction_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: vector; Type: EXTENSION; Schema: -; Owner: -
--

CREATE EXTENSION IF NOT EXISTS vector WITH SCHEMA public;


--
-- Name: EXTENSION vector; Type: COMMENT; Schema: -; Owner: -
--

COMMENT ON EXTENSION vector IS 'vector data type and ivfflat and hnsw access methods';


--
-- Name: synth_alive(text); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.synth_alive(_owner text) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
BEGIN
    RETURN EXISTS (SELECT FROM synth_live_owners WHERE name = _owner);
END $$;


--
-- Name: synth_append(text, text, bigint, bigint, bigint, bigint[], bytea[], bytea[], bytea[], text[], text, text, text, text, bigint, bytea); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.synth_append(_id text, _owner text, _token bigint, _batch bigint, _seq bigint, _times bigint[], _kinds bytea[], _steps bytea[], _data bytea[], _taken text[], _kind text, _name text, _status text, _labels text, _wake bigint, _summary bytea) RETURNS bigint
    LANGUAGE plpgsql
    AS $$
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


--
-- Name: synth_append_indexed(text, text, bigint, bigint, bigint, bigint[], bytea[], bytea[], bytea[], text[], text, text, text, text, bigint, bytea, text[], text); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.synth_append_indexed(_id text, _owner text, _token bigint, _batch bigint, _seq bigint, _times bigint[], _kinds bytea[], _steps bytea[], _data bytea[], _taken text[], _kind text, _name text, _status text, _labels text, _wake bigint, _summary bytea, _words text[], _account text) RETURNS bigint
    LANGUAGE plpgsql
    AS $$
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


--
-- Name: synth_claim(text, text, bigint); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.synth_claim(_id text, _owner text, _token bigint) RETURNS bigint
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO synth_claims AS c VALUES (_id, _owner, _token)
    ON CONFLICT (id) DO UPDATE SET owner = _owner, token = _token, batch = CASE WHEN (c.owner, c.token) = (_owner, _token) THEN c.batch ELSE 0 END
    WHERE CASE WHEN c.owner = _owner THEN c.token <= _token ELSE NOT synth_alive(c.owner) END;
    IF NOT FOUND THEN
        RETURN -1;
    END IF;
    RETURN coalesce((SELECT seq FROM synth_logs WHERE id = _id), 0);
END $$;


--
-- Name: synth_delete(text); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.synth_delete(_id text) RETURNS bigint
    LANGUAGE plpgsql
    AS $$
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


--
-- Name: synth_post_accounts(integer); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.synth_post_accounts(_most integer) RETURNS bigint
    LANGUAGE plpgsql
    AS $$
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


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: synth_accounts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.synth_accounts (
    key text NOT NULL COLLATE pg_catalog."C",
    account jsonb NOT NULL
);


--
-- Name: synth_claims; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.synth_claims (
    id text NOT NULL COLLATE pg_catalog."C",
    owner text NOT NULL COLLATE pg_catalog."C",
    token bigint NOT NULL,
    batch bigint DEFAULT 0 NOT NULL
);


--
-- Name: synth_kv; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.synth_kv (
    space text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    value bytea,
    adder bigint
);


--
-- Name: synth_owners; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.synth_owners (
    name text NOT NULL COLLATE pg_catalog."C",
    expires timestamp with time zone NOT NULL,
    pid integer NOT NULL,
    booted timestamp with time zone NOT NULL
);


--
-- Name: synth_live_owners; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.synth_live_owners AS
 SELECT name
   FROM public.synth_owners o
  WHERE ((expires > clock_timestamp()) AND ((booted <> pg_postmaster_start_time()) OR (EXISTS ( SELECT
           FROM pg_stat_activity a
          WHERE (a.pid = o.pid)))));


--
-- Name: synth_logs; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.synth_logs (
    n bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL COLLATE pg_catalog."C",
    labels jsonb NOT NULL,
    wake bigint,
    created bigint NOT NULL,
    updated bigint NOT NULL,
    seq bigint NOT NULL,
    summary bytea
);


--
-- Name: synth_logs_n_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.synth_logs ALTER COLUMN n ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.synth_logs_n_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: synth_migrations; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.synth_migrations (
    id integer NOT NULL,
    version_id bigint NOT NULL,
    is_applied boolean NOT NULL,
    tstamp timestamp without time zone DEFAULT now() NOT NULL
);


--
-- Name: synth_migrations_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.synth_migrations ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.synth_migrations_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: synth_posts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.synth_posts (
    n bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    data bytea
);


--
-- Name: synth_posts_n_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.synth_posts ALTER COLUMN n ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.synth_posts_n_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: synth_records; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.synth_records (
    log bigint NOT NULL,
    seq bigint NOT NULL,
    "time" bigint NOT NULL,
    kind bytea NOT NULL,
    step bytea NOT NULL,
    data bytea
);


--
-- Name: synth_text_serials; Type: SEQUENCE; Schema: public; Owner: -
--

CREATE SEQUENCE public.synth_text_serials
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: synth_texts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.synth_texts (
    space text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    number bigint NOT NULL,
    value bytea,
    text bytea,
    tokens tsvector NOT NULL
);


--
-- Name: synth_unposted; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.synth_unposted (
    n bigint NOT NULL,
    account jsonb NOT NULL
);


--
-- Name: synth_unposted_n_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.synth_unposted ALTER COLUMN n ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.synth_unposted_n_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: synth_usage; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.synth_usage (
    label text NOT NULL COLLATE pg_catalog."C",
    day integer NOT NULL,
    tenant text NOT NULL COLLATE pg_catalog."C",
    value text NOT NULL COLLATE pg_catalog."C",
    agent text NOT NULL COLLATE pg_catalog."C",
    model text NOT NULL COLLATE pg_catalog."C",
    runs bigint,
    errors bigint,
    unknown_cost bigint,
    passed bigint,
    flagged bigint,
    blocked bigint,
    ended bigint,
    microseconds bigint,
    calls bigint,
    input bigint,
    output bigint,
    cached bigint,
    cache_write bigint,
    nanodollars bigint
);


--
-- Name: synth_vectors; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.synth_vectors (
    space text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    embedding public.vector NOT NULL,
    value bytea
);
ALTER TABLE ONLY public.synth_vectors ALTER COLUMN embedding SET STORAGE MAIN;


--
-- Name: synth_words; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.synth_words (
    id text NOT NULL COLLATE pg_catalog."C",
    created bigint NOT NULL,
    words tsvector NOT NULL
);


--
-- Data for Name: synth_accounts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.synth_accounts (key, account) FROM stdin;
663e9e186e907f2f07186e90850c3	{"key": "663e9e186e907f2f07186e90850c3", "agent": "clerk", "lines": [{"day": 20818, "sums": [1, 0, 0, 0, 0, 0, 1, 13939, 4, 92, 42, 0, 0, 0], "model": "test"}], "labels": {"user": "7"}, "tenant": ""}
663e9e1872814a8caea4d5f7c60ee	{"key": "663e9e1872814a8caea4d5f7c60ee", "agent": "clerk", "lines": [{"day": 20818, "sums": [1, 0, 0, 0, 0, 0, 0, 0, 3, 46, 27, 0, 0, 0], "model": "test"}], "tenant": ""}
663e9e1874b37fcbff878e44fa830	{"key": "663e9e1874b37fcbff878e44fa830", "agent": "clerk", "lines": [{"day": 20818, "sums": [1, 0, 0, 0, 0, 0, 0, 0, 3, 46, 27, 0, 0, 0], "model": "test"}], "tenant": ""}
663e9e1876b8341db4379c08c7eca	{"key": "663e9e1876b8341db4379c08c7eca", "agent": "clerk", "lines": [{"day": 20818, "sums": [1, 1, 0, 0, 0, 0, 1, 2233, 3, 14, 20, 0, 0, 0], "model": "test"}], "tenant": ""}
663e9e1877b1f52c274c0706af636	{"key": "663e9e1877b1f52c274c0706af636", "agent": "quote", "lines": [{"day": 20818, "sums": [1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], "model": ""}], "tenant": ""}
663e9e18790061a648ee5bb11ee8d	{"key": "663e9e18790061a648ee5bb11ee8d", "agent": "talker", "lines": [{"day": 20818, "sums": [1, 0, 0, 0, 0, 0, 1, 17345, 1, 1, 1, 0, 0, 0], "model": "test"}], "labels": {"thread": "talk"}, "tenant": ""}
663e9e187e59c774e1a7aca1bec3e	{"key": "663e9e187e59c774e1a7aca1bec3e", "agent": "talker", "lines": [{"day": 20818, "sums": [1, 0, 0, 0, 0, 0, 1, 5306, 1, 5, 2, 0, 0, 0], "model": "test"}], "labels": {"thread": "talk"}, "tenant": ""}
663e9e18802d5fbfb233e47b2e363	{"key": "663e9e18802d5fbfb233e47b2e363", "agent": "talker", "lines": [{"day": 20818, "sums": [1, 0, 0, 0, 0, 0, 1, 3066, 1, 52, 3, 0, 0, 0], "model": "test"}], "labels": {"thread": "talk"}, "tenant": ""}
663e9e1881680f2ba39c7ed5a1fb0	{"key": "663e9e1881680f2ba39c7ed5a1fb0", "agent": "talker", "lines": [{"day": 20818, "sums": [1, 0, 0, 0, 0, 0, 1, 4698, 1, 53, 3, 0, 0, 0], "model": "test"}], "labels": {"thread": "talk"}, "tenant": ""}
663e9e18833a583f7e235b8aee413	{"key": "663e9e18833a583f7e235b8aee413", "agent": "clerk", "lines": [{"day": 20818, "sums": [1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], "model": ""}], "labels": {"user": "7"}, "tenant": ""}
synth.tenant/acme/663e9e18a4d8b6536691bcacb2c29	{"key": "synth.tenant/acme/663e9e18a4d8b6536691bcacb2c29", "agent": "clerk", "lines": [{"day": 20818, "sums": [1, 0, 0, 0, 0, 0, 1, 4765, 4, 92, 42, 0, 0, 0], "model": "test"}], "labels": {"user": "7"}, "tenant": "acme"}
synth.tenant/acme/663e9e18a67ba8ce04a85fe7d27d5	{"key": "synth.tenant/acme/663e9e18a67ba8ce04a85fe7d27d5", "agent": "clerk", "lines": [{"day": 20818, "sums": [1, 0, 0, 0, 0, 0, 0, 0, 3, 46, 27, 0, 0, 0], "model": "test"}], "tenant": "acme"}
synth.tenant/acme/663e9e18a7c2d50b28a31ba323d17	{"key": "synth.tenant/acme/663e9e18a7c2d50b28a31ba323d17", "agent": "clerk", "lines": [{"day": 20818, "sums": [1, 0, 0, 0, 0, 0, 0, 0, 3, 46, 27, 0, 0, 0], "model": "test"}], "tenant": "acme"}
synth.tenant/acme/663e9e18a862d755d0766f7a34f6f	{"key": "synth.tenant/acme/663e9e18a862d755d0766f7a34f6f", "agent": "clerk", "lines": [{"day": 20818, "sums": [1, 1, 0, 0, 0, 0, 1, 3398, 3, 14, 20, 0, 0, 0], "model": "test"}], "tenant": "acme"}
synth.tenant/acme/663e9e18a96baa96f3e6aed09a64f	{"key": "synth.tenant/acme/663e9e18a96baa96f3e6aed09a64f", "agent": "quote", "lines": [{"day": 20818, "sums": [1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], "model": ""}], "tenant": "acme"}
synth.tenant/acme/663e9e18aa0470b8c815baedc15ca	{"key": "synth.tenant/acme/663e9e18aa0470b8c815baedc15ca", "agent": "talker", "lines": [{"day": 20818, "sums": [1, 0, 0, 0, 0, 0, 1, 6497, 1, 1, 1, 0, 0, 0], "model": "test"}], "labels": {"thread": "talk"}, "tenant": "acme"}
synth.tenant/acme/663e9e18abdd265737f07031abea0	{"key": "synth.tenant/acme/663e9e18abdd265737f07031abea0", "agent": "talker", "lines": [{"day": 20818, "sums": [1, 0, 0, 0, 0, 0, 1, 1596, 1, 5, 2, 0, 0, 0], "model": "test"}], "labels": {"thread": "talk"}, "tenant": "acme"}
synth.tenant/acme/663e9e18ac96c765e78ee1a1b7776	{"key": "synth.tenant/acme/663e9e18ac96c765e78ee1a1b7776", "agent": "talker", "lines": [{"day": 20818, "sums": [1, 0, 0, 0, 0, 0, 1, 1796, 1, 52, 3, 0, 0, 0], "model": "test"}], "labels": {"thread": "talk"}, "tenant": "acme"}
synth.tenant/acme/663e9e18ae06322e79d32afa41713	{"key": "synth.tenant/acme/663e9e18ae06322e79d32afa41713", "agent": "talker", "lines": [{"day": 20818, "sums": [1, 0, 0, 0, 0, 0, 1, 2817, 1, 53, 3, 0, 0, 0], "model": "test"}], "labels": {"thread": "talk"}, "tenant": "acme"}
synth.tenant/acme/663e9e18af0c8318043b5147d173c	{"key": "synth.tenant/acme/663e9e18af0c8318043b5147d173c", "agent": "clerk", "lines": [{"day": 20818, "sums": [1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], "model": ""}], "labels": {"user": "7"}, "tenant": "acme"}
\.


--
-- Data for Name: synth_claims; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.synth_claims (id, owner, token, batch) FROM stdin;
\.


--
-- Data for Name: synth_kv; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.synth_kv (space, key, value, adder) FROM stdin;
data/shared	ordersé	\\x7b227072696365223a332c226e6f7465223a22227d	\N
synth/keys	4d0139b930dac9412ed0e1f429d93773c8879d67f906918e8a15e66fc675495a	\\x7b226e616d65223a22726561646572222c2273636f706573223a5b2272656164225d2c2263726561746564223a22323032362d31322d33315430383a33333a34322e3636323233313739385a227d	7855906405998856217
synth/bundle-content	6022e9ff7c5dbcc69265bd8c45acd411de0a994eec2f3920eb64be7b2d5a44d5/0	\\x1f8b08000000000000ffec54c18e9b3010cd99af18f95c214396ace4637fa35a455e185877b18dec495354f1ef954d0351449243d3566d7917c76fc2cc3c8fe6f9ded05baaa551357a4a3f7b6b368f06e79cef9e9ee2c939bf3cb33c2f4ebf473edbf222df007f78270b3878926ec37fbad6a5b8bf04df1200565ba7253101d9877035522313c0b07cb32c325fd079654d20a52cb6bb6a8b3b591563503668685f5a53ab860908190198b615b6e103424ff18f81945ff764dfd17826809f918ad049523606327e0af9de13ea7de7acee427fec23c2ab5358a72c0118627992aec1188c8da4bdd4edd8181a727d6795a190f5534c3976b72432b2efca5453aa995e1203c08eca54f6c804e471e613ef09d1c9d736142077c0b3806c706e2672a5d59d2c83f629f154f1c7fd259e4302f0324ab6b68d59c66b8326bc1e56f3eb2fa8bb39c46b63bcae7d6994378779779ca3c22119923fbd14ff11e69df97535eef83fe7c5f385ff67d973b6faffef40300a01c12692b8e802c29a27ca787287e84a5ec0b4a6eb66ae58b162c5bf82ef010000ffff275025ea000e0000	\N
synth/bundles	echo@aa536d3e6ad5	\\x7b226e616d65223a226563686f222c2276657273696f6e223a22616135333664336536616435222c22646967657374223a2236303232653966663763356462636336393236356264386334356163643431316465306139393465656332663339323065623634626537623264356134346435222c2273697a65223a3431322c226465706c6f796564223a22323032362d31322d33315430383a33333a34322e3636363034323739375a222c226279223a226170692d6b6579222c2263757272656e74223a66616c73652c226d616e6966657374223a7b22666f726d6174223a312c226e616d65223a226563686f222c2276657273696f6e223a22616135333664336536616435222c226167656e745f636f6e666967223a7b226d6f64656c223a2274657374222c226d61785f746f6b656e73223a302c226d61785f697465726174696f6e73223a3130302c2273797374656d5f70726f6d7074223a2242652062726965662e227d2c22746172676574223a226167656e742e79616d6c222c22656e747279706f696e7473223a5b7b226e616d65223a226563686f222c226b696e64223a226167656e74222c226d6f64656c223a2274657374222c2277696e646f77223a3230303030302c22737465657261626c65223a747275652c22737461676573223a5b22636f6d70616374696f6e222c226d6f64656c225d7d5d2c22746f6f6c73223a5b5d2c2267656e657261746564223a7b226e616d65223a226563686f222c2276657273696f6e223a22616135333664336536616435222c226167656e745f636f6e666967223a7b226d6f64656c223a2274657374222c226d61785f746f6b656e73223a302c226d61785f697465726174696f6e73223a3130302c2273797374656d5f70726f6d7074223a2242652062726965662e227d7d7d7d	1217372749265374914
synth/bundle-current	echo	\\x616135333664336536616435	\N
synth/documents/prompts	greeting	\\x7b226e616d65223a226772656574696e67222c227265766973696f6e223a312c2275706461746564223a22323032362d31322d33315430383a33333a34322e3637383231333133325a222c2276616c7565223a7b2274657874223a2248656c6c6f2c207b7b6e616d657d7d227d7d	\N
synth.tenant/acme/data/shared	ordersé	\\x7b227072696365223a332c226e6f7465223a22227d	\N
synth.tenant/acme/synth/budgets	all	\\x5b7b226c6162656c223a2275736572222c22706572223a226d6f6e7468222c22746f6b656e73223a313039393531313632373737367d5d	\N
\.


--
-- Data for Name: synth_logs; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.synth_logs (n, id, kind, name, status, labels, wake, created, updated, seq, summary) FROM stdin;
11	fork	run	clerk	paused	{"user": "7"}	\N	1798706022593445	1798706022597500	18	\\x7b22696e707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d2c22636f73745f757364223a302c226c6174656e63795f6e73223a343035353030302c22666f726b5f6f66223a22646f6e65227d
15	synth.tenant/acme/failed	synth.tenant/acme/run	clerk	failed	{}	\N	1798706022745645	1798706022749043	21	\\x7b22696e707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d2c227573616765223a7b22696e7075745f746f6b656e73223a31342c226f75747075745f746f6b656e73223a32302c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f73745f757364223a302c226c6174656e63795f6e73223a333339383030302c226572726f72223a7b226b696e64223a2261757468222c226d657373616765223a22746573743a207363726970746564206661696c7572653a2061757468222c2273756767657374696f6e223a22227d7d
20	synth.tenant/acme/three	synth.tenant/acme/run	talker	done	{"thread": "talk"}	\N	1798706022762860	1798706022764656	9	\\x7b22696e707574223a7b2274657874223a227468726565227d2c2274657874223a2274776f207468726565222c227573616765223a7b22696e7075745f746f6b656e73223a35322c226f75747075745f746f6b656e73223a332c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f73745f757364223a302c226c6174656e63795f6e73223a313739363030302c227468726561645f6964223a2274616c6b227d
2	paused	run	clerk	paused	{}	\N	1798706022524948	1798706022529801	23	\\x7b22696e707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d2c227573616765223a7b22696e7075745f746f6b656e73223a34362c226f75747075745f746f6b656e73223a32372c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f73745f757364223a302c226c6174656e63795f6e73223a343835333030302c2270656e64696e67223a5b7b226964223a22323964616364656235636239222c226b696e64223a22617070726f76616c222c2273746570223a22636c65726b2f7475726e2d322f746f6f6c2d31222c22746f6f6c223a22726566756e64222c2263616c6c5f6964223a2263616c6c5f31222c2261726773223a6e756c6c2c2270726f6d7074223a22416c6c6f77207468652063616c6c20746f20726566756e643f227d5d7d
16	synth.tenant/acme/graph	synth.tenant/acme/run	quote	paused	{}	\N	1798706022749882	1798706022751224	10	\\x7b22696e707574223a7b2274657874223a227b5c2270726963655c223a302c5c226e6f74655c223a5c225c227d227d2c22636f73745f757364223a302c226c6174656e63795f6e73223a313334323030302c2270656e64696e67223a5b7b226964223a22366239636531636565613738222c226b696e64223a227175657374696f6e222c2273746570223a2271756f74652f7265766965772f6e6f7465222c22746f6f6c223a22222c2261726773223a6e756c6c2c2270726f6d7074223a22416e79206e6f74653f227d5d7d
3	doubt	run	clerk	paused	{"synth.in_doubt": "true"}	\N	1798706022533943	1798706022536549	24	\\x7b22696e707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d2c227573616765223a7b22696e7075745f746f6b656e73223a34362c226f75747075745f746f6b656e73223a32372c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f73745f757364223a302c226c6174656e63795f6e73223a323630363030302c2270656e64696e67223a5b7b226964223a22613333373265366539646566222c226b696e64223a22696e5f646f756274222c2273746570223a22636c65726b2f7475726e2d322f746f6f6c2d31222c22746f6f6c223a22726566756e64222c2261726773223a6e756c6c2c2270726f6d7074223a22726566756e64206d6179206f72206d6179206e6f7420686176652074616b656e206566666563743a20697420636f756c64206e6f742074656c6c2e227d5d7d
4	failed	run	clerk	failed	{}	\N	1798706022542211	1798706022544444	21	\\x7b22696e707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d2c227573616765223a7b22696e7075745f746f6b656e73223a31342c226f75747075745f746f6b656e73223a32302c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f73745f757364223a302c226c6174656e63795f6e73223a323233333030302c226572726f72223a7b226b696e64223a2261757468222c226d657373616765223a22746573743a207363726970746564206661696c7572653a2061757468222c2273756767657374696f6e223a22227d7d
5	graph	run	quote	paused	{}	\N	1798706022546207	1798706022548586	10	\\x7b22696e707574223a7b2274657874223a227b5c2270726963655c223a302c5c226e6f74655c223a5c225c227d227d2c22636f73745f757364223a302c226c6174656e63795f6e73223a323337393030302c2270656e64696e67223a5b7b226964223a22366239636531636565613738222c226b696e64223a227175657374696f6e222c2273746570223a2271756f74652f7265766965772f6e6f7465222c22746f6f6c223a22222c2261726773223a6e756c6c2c2270726f6d7074223a22416e79206e6f74653f227d5d7d
7	one	run	talker	done	{"thread": "talk"}	\N	1798706022551558	1798706022568903	7	\\x7b22696e707574223a7b2274657874223a226f6e65227d2c2274657874223a226f6e65222c227573616765223a7b22696e7075745f746f6b656e73223a312c226f75747075745f746f6b656e73223a312c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f73745f757364223a302c226c6174656e63795f6e73223a31373334353030302c227468726561645f6964223a2274616c6b227d
13	synth.tenant/acme/paused	synth.tenant/acme/run	clerk	paused	{}	\N	1798706022737850	1798706022742098	23	\\x7b22696e707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d2c227573616765223a7b22696e7075745f746f6b656e73223a34362c226f75747075745f746f6b656e73223a32372c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f73745f757364223a302c226c6174656e63795f6e73223a343234383030302c2270656e64696e67223a5b7b226964223a22323964616364656235636239222c226b696e64223a22617070726f76616c222c2273746570223a22636c65726b2f7475726e2d322f746f6f6c2d31222c22746f6f6c223a22726566756e64222c2263616c6c5f6964223a2263616c6c5f31222c2261726773223a6e756c6c2c2270726f6d7074223a22416c6c6f77207468652063616c6c20746f20726566756e643f227d5d7d
8	two	run	talker	done	{"thread": "talk"}	\N	1798706022573468	1798706022578774	7	\\x7b22696e707574223a7b2274657874223a2274776f227d2c2274657874223a226f6e652074776f222c227573616765223a7b22696e7075745f746f6b656e73223a352c226f75747075745f746f6b656e73223a322c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f73745f757364223a302c226c6174656e63795f6e73223a353330363030302c227468726561645f6964223a2274616c6b227d
9	three	run	talker	done	{"thread": "talk"}	\N	1798706022580949	1798706022584015	9	\\x7b22696e707574223a7b2274657874223a227468726565227d2c2274657874223a2274776f207468726565222c227573616765223a7b22696e7075745f746f6b656e73223a35322c226f75747075745f746f6b656e73223a332c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f73745f757364223a302c226c6174656e63795f6e73223a333036363030302c227468726561645f6964223a2274616c6b227d
14	synth.tenant/acme/doubt	synth.tenant/acme/run	clerk	paused	{"synth.in_doubt": "true"}	\N	1798706022743085	1798706022744985	24	\\x7b22696e707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d2c227573616765223a7b22696e7075745f746f6b656e73223a34362c226f75747075745f746f6b656e73223a32372c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f73745f757364223a302c226c6174656e63795f6e73223a313930303030302c2270656e64696e67223a5b7b226964223a22613333373265366539646566222c226b696e64223a22696e5f646f756274222c2273746570223a22636c65726b2f7475726e2d322f746f6f6c2d31222c22746f6f6c223a22726566756e64222c2261726773223a6e756c6c2c2270726f6d7074223a22726566756e64206d6179206f72206d6179206e6f7420686176652074616b656e206566666563743a20697420636f756c64206e6f742074656c6c2e227d5d7d
6	thread/talk	thread	one		{}	\N	1798706022550836	1798706022590211	8	\N
10	four	run	talker	done	{"thread": "talk"}	\N	1798706022585984	1798706022590682	9	\\x7b22696e707574223a7b2274657874223a22666f7572227d2c2274657874223a22746872656520666f7572222c227573616765223a7b22696e7075745f746f6b656e73223a35332c226f75747075745f746f6b656e73223a332c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f73745f757364223a302c226c6174656e63795f6e73223a343639383030302c227468726561645f6964223a2274616c6b227d
1	done	run	clerk	done	{"user": "7"}	\N	1798706022508807	1798706022592334	32	\\x7b22696e707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d2c2274657874223a22333020646179733b2063686172676520393030373139393235343734303939333b20726566756e642039303037313939323534373430393933222c227573616765223a7b22696e7075745f746f6b656e73223a39322c226f75747075745f746f6b656e73223a34322c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f73745f757364223a302c226c6174656e63795f6e73223a31333933393030307d
19	synth.tenant/acme/two	synth.tenant/acme/run	talker	done	{"thread": "talk"}	\N	1798706022759890	1798706022761486	7	\\x7b22696e707574223a7b2274657874223a2274776f227d2c2274657874223a226f6e652074776f222c227573616765223a7b22696e7075745f746f6b656e73223a352c226f75747075745f746f6b656e73223a322c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f73745f757364223a302c226c6174656e63795f6e73223a313539363030302c227468726561645f6964223a2274616c6b227d
18	synth.tenant/acme/one	synth.tenant/acme/run	talker	done	{"thread": "talk"}	\N	1798706022752327	1798706022758824	7	\\x7b22696e707574223a7b2274657874223a226f6e65227d2c2274657874223a226f6e65222c227573616765223a7b22696e7075745f746f6b656e73223a312c226f75747075745f746f6b656e73223a312c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f73745f757364223a302c226c6174656e63795f6e73223a363439373030302c227468726561645f6964223a2274616c6b227d
12	synth.tenant/acme/done	synth.tenant/acme/run	clerk	done	{"user": "7"}	\N	1798706022731147	1798706022772328	32	\\x7b22696e707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d2c2274657874223a22333020646179733b2063686172676520393030373139393235343734303939333b20726566756e642039303037313939323534373430393933222c227573616765223a7b22696e7075745f746f6b656e73223a39322c226f75747075745f746f6b656e73223a34322c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f73745f757364223a302c226c6174656e63795f6e73223a343736353030307d
17	synth.tenant/acme/thread/talk	synth.tenant/acme/thread	one		{}	\N	1798706022751966	1798706022771275	8	\N
21	synth.tenant/acme/four	synth.tenant/acme/run	talker	done	{"thread": "talk"}	\N	1798706022768739	1798706022771556	9	\\x7b22696e707574223a7b2274657874223a22666f7572227d2c2274657874223a22746872656520666f7572222c227573616765223a7b22696e7075745f746f6b656e73223a35332c226f75747075745f746f6b656e73223a332c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f73745f757364223a302c226c6174656e63795f6e73223a323831373030302c227468726561645f6964223a2274616c6b227d
22	synth.tenant/acme/fork	synth.tenant/acme/run	clerk	paused	{"user": "7"}	\N	1798706022772936	1798706022773131	18	\\x7b22696e707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d2c22636f73745f757364223a302c226c6174656e63795f6e73223a3139353030302c22666f726b5f6f66223a22646f6e65227d
\.


--
-- Data for Name: synth_migrations; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.synth_migrations (id, version_id, is_applied, tstamp) FROM stdin;
1	0	t	2026-12-31 08:33:42.405316
2	1	t	2026-12-31 08:33:42.415926
3	2	t	2026-12-31 08:33:42.454404
\.


--
-- Data for Name: synth_owners; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.synth_owners (name, expires, pid, booted) FROM stdin;
\.


--
-- Data for Name: synth_posts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.synth_posts (n, id, key, data) FROM stdin;
\.


--
-- Data for Name: synth_records; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.synth_records (log, seq, "time", kind, step, data) FROM stdin;
1	1	1798706022508807	\\x72756e	\\x	\\x7b2276223a312c22656e747279223a22636c65726b222c226e6f6e6365223a22334542554f5a494e56505255475134535542485946524c425634222c226c6162656c73223a7b2275736572223a2237227d2c2272656461637473223a5b2263617264222c22656d61696c222c226962616e222c226970222c2270686f6e65222c22736563726574222c2273736e225d2c22696e707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d7d
1	2	1798706022508843	\\x737461747573	\\x	\\x7b22737461747573223a2272756e6e696e67227d
1	3	1798706022508906	\\x7374617274	\\x636c65726b	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275657d
1	4	1798706022508936	\\x7374617274	\\x636c65726b2f696e707574	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
1	5	1798706022508948	\\x656e64	\\x636c65726b2f696e707574	\\x7b226f7574707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d7d
1	6	1798706022509740	\\x7374617274	\\x636c65726b2f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2238303237326536336466333063386438222c22746f6f6c73223a2265643637666364373132623963393036222c226d65737361676573223a2238656664346232366563653639336462222c2273657474696e6773223a2234343133366661333535623336373861222c22696e737472756374696f6e735f74657874223a2248616e646c65206f72646572732e222c22746f6f6c5f6e616d6573223a5b22706f6c696379222c22636861726765222c22726566756e64225d7d7d
1	7	1798706022509807	\\x656e64	\\x636c65726b2f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a31312c226f75747075745f746f6b656e73223a31322c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2263616c6c222c226964223a2263616c6c5f31222c226e616d65223a22706f6c696379222c2261726773223a7b22696e707574223a2252657475726e733f227d7d2c7b226b696e64223a2263616c6c222c226964223a2263616c6c5f32222c226e616d65223a22636861726765222c2261726773223a7b226f72646572223a393030373139393235343734303939337d7d5d7d2c2273746f70223a22746f6f6c5f63616c6c73227d7d
1	8	1798706022509822	\\x7374617274	\\x636c65726b2f7475726e2d312f636865636b	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
1	9	1798706022509831	\\x656e64	\\x636c65726b2f7475726e2d312f636865636b	\\x7b226f7574707574223a7b2261726773223a5b7b22696e707574223a2252657475726e733f227d2c7b226f72646572223a393030373139393235343734303939337d5d7d7d
1	10	1798706022509939	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d31	\\x7b226b696e64223a22746f6f6c222c226e616d65223a22706f6c696379222c22656666656374223a2267726f7570222c2263616c6c5f6964223a2263616c6c5f31222c22696e707574223a7b22696e707574223a2252657475726e733f227d7d
1	11	1798706022509965	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c696379	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275652c2268656c64223a747275652c22696e707574223a7b2274657874223a2252657475726e733f227d7d
1	12	1798706022509996	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c6963792f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2265336230633434323938666331633134222c22746f6f6c73223a2265336230633434323938666331633134222c226d65737361676573223a2235396266636338333863666230363364222c2273657474696e6773223a2234343133366661333535623336373861227d7d
1	13	1798706022510022	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c6963792f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a332c226f75747075745f746f6b656e73223a382c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a22726561736f6e696e67222c2274657874223a22497420697320696e207468652068616e64626f6f6b2e227d2c7b226b696e64223a2274657874222c2274657874223a2233302064617973227d5d7d2c2273746f70223a22656e64227d7d
1	14	1798706022510036	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c696379	\\x7b226f7574707574223a7b2274657874223a2233302064617973222c2273746f70223a22656e64227d7d
1	15	1798706022510055	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d31	\\x7b226f7574707574223a7b2274657874223a2233302064617973222c2273746f70223a22656e64227d7d
1	16	1798706022510059	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d32	\\x7b226b696e64223a22746f6f6c222c226e616d65223a22636861726765222c22656666656374223a227772697465222c2263616c6c5f6964223a2263616c6c5f32222c22696e707574223a7b226f72646572223a393030373139393235343734303939337d7d
1	17	1798706022519024	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d32	\\x7b226f7574707574223a7b2274657874223a226368617267652039303037313939323534373430393933227d7d
1	18	1798706022520318	\\x7374617274	\\x636c65726b2f7475726e2d322f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2238303237326536336466333063386438222c22746f6f6c73223a2265643637666364373132623963393036222c226d65737361676573223a2265626232393535313331316563336463222c2273657474696e6773223a2234343133366661333535623336373861227d7d
1	19	1798706022520381	\\x656e64	\\x636c65726b2f7475726e2d322f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a33322c226f75747075745f746f6b656e73223a372c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2263616c6c222c226964223a2263616c6c5f31222c226e616d65223a22726566756e64222c2261726773223a7b226f72646572223a393030373139393235343734303939337d7d5d7d2c2273746f70223a22746f6f6c5f63616c6c73227d7d
1	20	1798706022520394	\\x7374617274	\\x636c65726b2f7475726e2d322f636865636b	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
1	21	1798706022520404	\\x656e64	\\x636c65726b2f7475726e2d322f636865636b	\\x7b226f7574707574223a7b2261726773223a5b7b226f72646572223a393030373139393235343734303939337d5d7d7d
1	22	1798706022520474	\\x7374617274	\\x636c65726b2f7475726e2d322f746f6f6c2d317e617070726f76616c	\\x7b226b696e64223a22617070726f76616c222c226e616d65223a22726566756e64222c22656666656374223a2267726f7570222c22696e707574223a7b226964223a22323964616364656235636239222c226b696e64223a22617070726f76616c222c2273746570223a22636c65726b2f7475726e2d322f746f6f6c2d31222c22746f6f6c223a22726566756e64222c2263616c6c5f6964223a2263616c6c5f31222c2261726773223a7b226f72646572223a393030373139393235343734303939337d2c2270726f6d7074223a22416c6c6f77207468652063616c6c20746f20726566756e643f222c22736368656d61223a7b2274797065223a226f626a656374222c2270726f70657274696573223a7b226f72646572223a7b2274797065223a22696e7465676572227d7d2c227265717569726564223a5b226f72646572225d2c226164646974696f6e616c50726f70657274696573223a66616c73657d7d7d
1	23	1798706022521208	\\x656e64	\\x636c65726b2f7475726e2d322f746f6f6c2d317e617070726f76616c	\\x7b226f7574707574223a7b226964223a22323964616364656235636239222c22616374696f6e223a22617070726f7665222c226279223a226f70657261746f72222c226174223a22323032362d31322d33315430383a33333a34322e3532313135333036355a227d7d
1	24	1798706022521230	\\x7374617274	\\x636c65726b2f7475726e2d322f746f6f6c2d31	\\x7b226b696e64223a22746f6f6c222c226e616d65223a22726566756e64222c22656666656374223a227772697465222c2263616c6c5f6964223a2263616c6c5f31222c22696e707574223a7b226f72646572223a393030373139393235343734303939337d7d
1	25	1798706022522102	\\x656e64	\\x636c65726b2f7475726e2d322f746f6f6c2d31	\\x7b226f7574707574223a7b2274657874223a22726566756e642039303037313939323534373430393933227d7d
1	26	1798706022522602	\\x7374617274	\\x636c65726b2f7475726e2d332f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2238303237326536336466333063386438222c22746f6f6c73223a2265643637666364373132623963393036222c226d65737361676573223a2230666438366430653039333464653263222c2273657474696e6773223a2234343133366661333535623336373861227d7d
1	27	1798706022522679	\\x656e64	\\x636c65726b2f7475726e2d332f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a34362c226f75747075745f746f6b656e73223a31352c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a22333020646179733b2063686172676520393030373139393235343734303939333b20726566756e642039303037313939323534373430393933227d5d7d2c2273746f70223a22656e64227d7d
1	28	1798706022522691	\\x7374617274	\\x636c65726b2f616e73776572	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
1	29	1798706022522725	\\x656e64	\\x636c65726b2f616e73776572	\\x7b226f7574707574223a7b2274657874223a22333020646179733b2063686172676520393030373139393235343734303939333b20726566756e642039303037313939323534373430393933227d7d
1	30	1798706022522740	\\x656e64	\\x636c65726b	\\x7b226f7574707574223a7b2274657874223a22333020646179733b2063686172676520393030373139393235343734303939333b20726566756e642039303037313939323534373430393933222c2273746f70223a22656e64227d7d
1	31	1798706022522746	\\x737461747573	\\x	\\x7b22737461747573223a22646f6e65227d
2	1	1798706022524948	\\x72756e	\\x	\\x7b2276223a312c22656e747279223a22636c65726b222c226e6f6e6365223a224c564c574c53455555585735344f48574233535a4b4c51414733222c2272656461637473223a5b2263617264222c22656d61696c222c226962616e222c226970222c2270686f6e65222c22736563726574222c2273736e225d2c22696e707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d7d
2	2	1798706022524961	\\x737461747573	\\x	\\x7b22737461747573223a2272756e6e696e67227d
2	3	1798706022524985	\\x7374617274	\\x636c65726b	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275657d
2	4	1798706022525003	\\x7374617274	\\x636c65726b2f696e707574	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
2	5	1798706022525011	\\x656e64	\\x636c65726b2f696e707574	\\x7b226f7574707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d7d
2	6	1798706022525189	\\x7374617274	\\x636c65726b2f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2238303237326536336466333063386438222c22746f6f6c73223a2265643637666364373132623963393036222c226d65737361676573223a2238656664346232366563653639336462222c2273657474696e6773223a2234343133366661333535623336373861222c22696e737472756374696f6e735f74657874223a2248616e646c65206f72646572732e222c22746f6f6c5f6e616d6573223a5b22706f6c696379222c22636861726765222c22726566756e64225d7d7d
2	7	1798706022525248	\\x656e64	\\x636c65726b2f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a31312c226f75747075745f746f6b656e73223a31322c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2263616c6c222c226964223a2263616c6c5f31222c226e616d65223a22706f6c696379222c2261726773223a7b22696e707574223a2252657475726e733f227d7d2c7b226b696e64223a2263616c6c222c226964223a2263616c6c5f32222c226e616d65223a22636861726765222c2261726773223a7b226f72646572223a393030373139393235343734303939337d7d5d7d2c2273746f70223a22746f6f6c5f63616c6c73227d7d
2	8	1798706022525309	\\x7374617274	\\x636c65726b2f7475726e2d312f636865636b	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
2	9	1798706022525319	\\x656e64	\\x636c65726b2f7475726e2d312f636865636b	\\x7b226f7574707574223a7b2261726773223a5b7b22696e707574223a2252657475726e733f227d2c7b226f72646572223a393030373139393235343734303939337d5d7d7d
2	10	1798706022525401	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d31	\\x7b226b696e64223a22746f6f6c222c226e616d65223a22706f6c696379222c22656666656374223a2267726f7570222c2263616c6c5f6964223a2263616c6c5f31222c22696e707574223a7b22696e707574223a2252657475726e733f227d7d
2	11	1798706022525421	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c696379	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275652c2268656c64223a747275652c22696e707574223a7b2274657874223a2252657475726e733f227d7d
2	12	1798706022525456	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c6963792f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2265336230633434323938666331633134222c22746f6f6c73223a2265336230633434323938666331633134222c226d65737361676573223a2235396266636338333863666230363364222c2273657474696e6773223a2234343133366661333535623336373861227d7d
2	13	1798706022525473	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c6963792f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a332c226f75747075745f746f6b656e73223a382c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a22726561736f6e696e67222c2274657874223a22497420697320696e207468652068616e64626f6f6b2e227d2c7b226b696e64223a2274657874222c2274657874223a2233302064617973227d5d7d2c2273746f70223a22656e64227d7d
2	14	1798706022525482	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c696379	\\x7b226f7574707574223a7b2274657874223a2233302064617973222c2273746f70223a22656e64227d7d
2	15	1798706022525495	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d31	\\x7b226f7574707574223a7b2274657874223a2233302064617973222c2273746f70223a22656e64227d7d
2	16	1798706022525497	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d32	\\x7b226b696e64223a22746f6f6c222c226e616d65223a22636861726765222c22656666656374223a227772697465222c2263616c6c5f6964223a2263616c6c5f32222c22696e707574223a7b226f72646572223a393030373139393235343734303939337d7d
2	17	1798706022527148	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d32	\\x7b226f7574707574223a7b2274657874223a226368617267652039303037313939323534373430393933227d7d
2	18	1798706022529602	\\x7374617274	\\x636c65726b2f7475726e2d322f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2238303237326536336466333063386438222c22746f6f6c73223a2265643637666364373132623963393036222c226d65737361676573223a2265626232393535313331316563336463222c2273657474696e6773223a2234343133366661333535623336373861227d7d
2	19	1798706022529661	\\x656e64	\\x636c65726b2f7475726e2d322f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a33322c226f75747075745f746f6b656e73223a372c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2263616c6c222c226964223a2263616c6c5f31222c226e616d65223a22726566756e64222c2261726773223a7b226f72646572223a393030373139393235343734303939337d7d5d7d2c2273746f70223a22746f6f6c5f63616c6c73227d7d
2	20	1798706022529673	\\x7374617274	\\x636c65726b2f7475726e2d322f636865636b	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
2	21	1798706022529681	\\x656e64	\\x636c65726b2f7475726e2d322f636865636b	\\x7b226f7574707574223a7b2261726773223a5b7b226f72646572223a393030373139393235343734303939337d5d7d7d
2	22	1798706022529743	\\x7374617274	\\x636c65726b2f7475726e2d322f746f6f6c2d317e617070726f76616c	\\x7b226b696e64223a22617070726f76616c222c226e616d65223a22726566756e64222c22656666656374223a2267726f7570222c22696e707574223a7b226964223a22323964616364656235636239222c226b696e64223a22617070726f76616c222c2273746570223a22636c65726b2f7475726e2d322f746f6f6c2d31222c22746f6f6c223a22726566756e64222c2263616c6c5f6964223a2263616c6c5f31222c2261726773223a7b226f72646572223a393030373139393235343734303939337d2c2270726f6d7074223a22416c6c6f77207468652063616c6c20746f20726566756e643f222c22736368656d61223a7b2274797065223a226f626a656374222c2270726f70657274696573223a7b226f72646572223a7b2274797065223a22696e7465676572227d7d2c227265717569726564223a5b226f72646572225d2c226164646974696f6e616c50726f70657274696573223a66616c73657d7d7d
2	23	1798706022529801	\\x737461747573	\\x	\\x7b22737461747573223a22706175736564222c2277616974696e67223a5b22636c65726b2f7475726e2d322f746f6f6c2d317e617070726f76616c225d7d
3	1	1798706022533943	\\x72756e	\\x	\\x7b2276223a312c22656e747279223a22636c65726b222c226e6f6e6365223a22425834574832323632564c354945593552374952575535445651222c2272656461637473223a5b2263617264222c22656d61696c222c226962616e222c226970222c2270686f6e65222c22736563726574222c2273736e225d2c22696e707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d7d
3	2	1798706022533960	\\x737461747573	\\x	\\x7b22737461747573223a2272756e6e696e67227d
3	3	1798706022533996	\\x7374617274	\\x636c65726b	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275657d
3	4	1798706022534017	\\x7374617274	\\x636c65726b2f696e707574	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
3	5	1798706022534027	\\x656e64	\\x636c65726b2f696e707574	\\x7b226f7574707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d7d
3	6	1798706022534226	\\x7374617274	\\x636c65726b2f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2238303237326536336466333063386438222c22746f6f6c73223a2265643637666364373132623963393036222c226d65737361676573223a2238656664346232366563653639336462222c2273657474696e6773223a2234343133366661333535623336373861222c22696e737472756374696f6e735f74657874223a2248616e646c65206f72646572732e222c22746f6f6c5f6e616d6573223a5b22706f6c696379222c22636861726765222c22726566756e64225d7d7d
3	7	1798706022534281	\\x656e64	\\x636c65726b2f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a31312c226f75747075745f746f6b656e73223a31322c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2263616c6c222c226964223a2263616c6c5f31222c226e616d65223a22706f6c696379222c2261726773223a7b22696e707574223a2252657475726e733f227d7d2c7b226b696e64223a2263616c6c222c226964223a2263616c6c5f32222c226e616d65223a22636861726765222c2261726773223a7b226f72646572223a393030373139393235343734303939337d7d5d7d2c2273746f70223a22746f6f6c5f63616c6c73227d7d
3	8	1798706022534291	\\x7374617274	\\x636c65726b2f7475726e2d312f636865636b	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
3	9	1798706022534301	\\x656e64	\\x636c65726b2f7475726e2d312f636865636b	\\x7b226f7574707574223a7b2261726773223a5b7b22696e707574223a2252657475726e733f227d2c7b226f72646572223a393030373139393235343734303939337d5d7d7d
3	10	1798706022534384	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d31	\\x7b226b696e64223a22746f6f6c222c226e616d65223a22706f6c696379222c22656666656374223a2267726f7570222c2263616c6c5f6964223a2263616c6c5f31222c22696e707574223a7b22696e707574223a2252657475726e733f227d7d
3	11	1798706022534410	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c696379	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275652c2268656c64223a747275652c22696e707574223a7b2274657874223a2252657475726e733f227d7d
3	12	1798706022534434	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c6963792f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2265336230633434323938666331633134222c22746f6f6c73223a2265336230633434323938666331633134222c226d65737361676573223a2235396266636338333863666230363364222c2273657474696e6773223a2234343133366661333535623336373861227d7d
3	13	1798706022534450	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c6963792f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a332c226f75747075745f746f6b656e73223a382c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a22726561736f6e696e67222c2274657874223a22497420697320696e207468652068616e64626f6f6b2e227d2c7b226b696e64223a2274657874222c2274657874223a2233302064617973227d5d7d2c2273746f70223a22656e64227d7d
3	14	1798706022534462	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c696379	\\x7b226f7574707574223a7b2274657874223a2233302064617973222c2273746f70223a22656e64227d7d
3	15	1798706022534478	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d31	\\x7b226f7574707574223a7b2274657874223a2233302064617973222c2273746f70223a22656e64227d7d
3	16	1798706022534481	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d32	\\x7b226b696e64223a22746f6f6c222c226e616d65223a22636861726765222c22656666656374223a227772697465222c2263616c6c5f6964223a2263616c6c5f32222c22696e707574223a7b226f72646572223a393030373139393235343734303939337d7d
3	17	1798706022535435	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d32	\\x7b226f7574707574223a7b2274657874223a226368617267652039303037313939323534373430393933227d7d
3	18	1798706022535887	\\x7374617274	\\x636c65726b2f7475726e2d322f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2238303237326536336466333063386438222c22746f6f6c73223a2265643637666364373132623963393036222c226d65737361676573223a2265626232393535313331316563336463222c2273657474696e6773223a2234343133366661333535623336373861227d7d
3	19	1798706022535923	\\x656e64	\\x636c65726b2f7475726e2d322f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a33322c226f75747075745f746f6b656e73223a372c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2263616c6c222c226964223a2263616c6c5f31222c226e616d65223a22726566756e64222c2261726773223a7b226f72646572223a393030373139393235343734303939337d7d5d7d2c2273746f70223a22746f6f6c5f63616c6c73227d7d
3	20	1798706022535931	\\x7374617274	\\x636c65726b2f7475726e2d322f636865636b	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
3	21	1798706022535939	\\x656e64	\\x636c65726b2f7475726e2d322f636865636b	\\x7b226f7574707574223a7b2261726773223a5b7b226f72646572223a393030373139393235343734303939337d5d7d7d
3	22	1798706022536018	\\x7374617274	\\x636c65726b2f7475726e2d322f746f6f6c2d31	\\x7b226b696e64223a22746f6f6c222c226e616d65223a22726566756e64222c22656666656374223a227772697465222c2263616c6c5f6964223a2263616c6c5f31222c22696e707574223a7b226f72646572223a393030373139393235343734303939337d7d
3	23	1798706022536512	\\x7374617274	\\x636c65726b2f7475726e2d322f746f6f6c2d312f646f7562742d31	\\x7b226b696e64223a22696e5f646f756274222c226e616d65223a22726566756e64222c22656666656374223a2267726f7570222c22696e707574223a7b226964223a22613333373265366539646566222c226b696e64223a22696e5f646f756274222c2273746570223a22636c65726b2f7475726e2d322f746f6f6c2d31222c22746f6f6c223a22726566756e64222c2261726773223a7b226f72646572223a393030373139393235343734303939337d2c2270726f6d7074223a22726566756e64206d6179206f72206d6179206e6f7420686176652074616b656e206566666563743a20697420636f756c64206e6f742074656c6c2e227d7d
3	24	1798706022536549	\\x737461747573	\\x	\\x7b22737461747573223a22706175736564222c2277616974696e67223a5b22636c65726b2f7475726e2d322f746f6f6c2d312f646f7562742d31225d7d
4	1	1798706022542211	\\x72756e	\\x	\\x7b2276223a312c22656e747279223a22636c65726b222c226e6f6e6365223a224c4f5055565633334e51515536585850425033355a5956545045222c2272656461637473223a5b2263617264222c22656d61696c222c226962616e222c226970222c2270686f6e65222c22736563726574222c2273736e225d2c22696e707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d7d
4	2	1798706022542233	\\x737461747573	\\x	\\x7b22737461747573223a2272756e6e696e67227d
4	3	1798706022542273	\\x7374617274	\\x636c65726b	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275657d
4	4	1798706022542296	\\x7374617274	\\x636c65726b2f696e707574	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
4	5	1798706022542306	\\x656e64	\\x636c65726b2f696e707574	\\x7b226f7574707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d7d
4	6	1798706022542554	\\x7374617274	\\x636c65726b2f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2238303237326536336466333063386438222c22746f6f6c73223a2265643637666364373132623963393036222c226d65737361676573223a2238656664346232366563653639336462222c2273657474696e6773223a2234343133366661333535623336373861222c22696e737472756374696f6e735f74657874223a2248616e646c65206f72646572732e222c22746f6f6c5f6e616d6573223a5b22706f6c696379222c22636861726765222c22726566756e64225d7d7d
4	7	1798706022542633	\\x656e64	\\x636c65726b2f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a31312c226f75747075745f746f6b656e73223a31322c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2263616c6c222c226964223a2263616c6c5f31222c226e616d65223a22706f6c696379222c2261726773223a7b22696e707574223a2252657475726e733f227d7d2c7b226b696e64223a2263616c6c222c226964223a2263616c6c5f32222c226e616d65223a22636861726765222c2261726773223a7b226f72646572223a393030373139393235343734303939337d7d5d7d2c2273746f70223a22746f6f6c5f63616c6c73227d7d
4	8	1798706022542697	\\x7374617274	\\x636c65726b2f7475726e2d312f636865636b	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
4	9	1798706022542706	\\x656e64	\\x636c65726b2f7475726e2d312f636865636b	\\x7b226f7574707574223a7b2261726773223a5b7b22696e707574223a2252657475726e733f227d2c7b226f72646572223a393030373139393235343734303939337d5d7d7d
4	10	1798706022542787	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d31	\\x7b226b696e64223a22746f6f6c222c226e616d65223a22706f6c696379222c22656666656374223a2267726f7570222c2263616c6c5f6964223a2263616c6c5f31222c22696e707574223a7b22696e707574223a2252657475726e733f227d7d
4	11	1798706022542817	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c696379	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275652c2268656c64223a747275652c22696e707574223a7b2274657874223a2252657475726e733f227d7d
4	12	1798706022542840	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c6963792f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2265336230633434323938666331633134222c22746f6f6c73223a2265336230633434323938666331633134222c226d65737361676573223a2235396266636338333863666230363364222c2273657474696e6773223a2234343133366661333535623336373861227d7d
4	13	1798706022542856	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c6963792f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a332c226f75747075745f746f6b656e73223a382c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a22726561736f6e696e67222c2274657874223a22497420697320696e207468652068616e64626f6f6b2e227d2c7b226b696e64223a2274657874222c2274657874223a2233302064617973227d5d7d2c2273746f70223a22656e64227d7d
4	14	1798706022542869	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c696379	\\x7b226f7574707574223a7b2274657874223a2233302064617973222c2273746f70223a22656e64227d7d
4	15	1798706022542887	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d31	\\x7b226f7574707574223a7b2274657874223a2233302064617973222c2273746f70223a22656e64227d7d
4	16	1798706022542890	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d32	\\x7b226b696e64223a22746f6f6c222c226e616d65223a22636861726765222c22656666656374223a227772697465222c2263616c6c5f6964223a2263616c6c5f32222c22696e707574223a7b226f72646572223a393030373139393235343734303939337d7d
4	17	1798706022543847	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d32	\\x7b226f7574707574223a7b2274657874223a226368617267652039303037313939323534373430393933227d7d
4	18	1798706022544278	\\x7374617274	\\x636c65726b2f7475726e2d322f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2238303237326536336466333063386438222c22746f6f6c73223a2265643637666364373132623963393036222c226d65737361676573223a2265626232393535313331316563336463222c2273657474696e6773223a2234343133366661333535623336373861227d7d
4	19	1798706022544370	\\x656e64	\\x636c65726b2f7475726e2d322f6d6f64656c	\\x7b226572726f72223a7b226b696e64223a2261757468222c22636f6d706f6e656e74223a2274657374222c226d657373616765223a22746573743a207363726970746564206661696c7572653a2061757468222c2273756767657374696f6e223a22222c2273746570223a22636c65726b2f7475726e2d322f6d6f64656c227d2c226661637473223a7b22636175736573223a5b2273796e74682e4572726f724b696e642061757468225d2c2264657461696c5f74797065223a222a6c6c6d2e4572726f72222c2264657461696c223a7b224b696e64223a2261757468222c2250726f7669646572223a2274657374222c224d657373616765223a227363726970746564206661696c7572653a2061757468222c2253756767657374696f6e223a22222c22537461747573223a302c225265747279223a66616c73652c2252657472794166746572223a307d7d2c227573616765223a7b22696e7075745f746f6b656e73223a302c226f75747075745f746f6b656e73223a302c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d7d
4	20	1798706022544434	\\x656e64	\\x636c65726b	\\x7b226572726f72223a7b226b696e64223a2261757468222c22636f6d706f6e656e74223a2274657374222c226d657373616765223a22746573743a207363726970746564206661696c7572653a2061757468222c2273756767657374696f6e223a22222c2273746570223a22636c65726b2f7475726e2d322f6d6f64656c227d2c226661637473223a7b22636175736573223a5b2273796e74682e4572726f724b696e642061757468225d2c2264657461696c5f74797065223a222a6c6c6d2e4572726f72222c2264657461696c223a7b224b696e64223a2261757468222c2250726f7669646572223a2274657374222c224d657373616765223a227363726970746564206661696c7572653a2061757468222c2253756767657374696f6e223a22222c22537461747573223a302c225265747279223a66616c73652c2252657472794166746572223a307d2c2266726f6d223a5b22636c65726b2f7475726e2d322f6d6f64656c225d7d7d
4	21	1798706022544444	\\x737461747573	\\x	\\x7b22737461747573223a226661696c6564222c226572726f72223a7b226b696e64223a2261757468222c22636f6d706f6e656e74223a2274657374222c226d657373616765223a22746573743a207363726970746564206661696c7572653a2061757468222c2273756767657374696f6e223a22222c2273746570223a22636c65726b2f7475726e2d322f6d6f64656c227d7d
5	1	1798706022546207	\\x72756e	\\x	\\x7b2276223a312c22656e747279223a2271756f7465222c226e6f6e6365223a225a4c55515443463651364b464c49425548413234525a5a425553222c22696e707574223a7b226a736f6e223a7b227072696365223a302c226e6f7465223a22227d7d7d
5	2	1798706022546219	\\x737461747573	\\x	\\x7b22737461747573223a2272756e6e696e67227d
5	3	1798706022546385	\\x7374617274	\\x71756f7465	\\x7b226b696e64223a226772617068222c22656666656374223a2267726f7570222c2272756e6e6572223a747275657d
5	4	1798706022546717	\\x7374617274	\\x71756f74652f7072696365	\\x7b226b696e64223a226e6f6465222c22656666656374223a2267726f7570222c22696e707574223a5b22225d7d
5	5	1798706022546730	\\x7374617274	\\x71756f74652f70726963652f72657365727665	\\x7b226b696e64223a2273746570222c22656666656374223a227772697465227d
5	6	1798706022547537	\\x656e64	\\x71756f74652f70726963652f72657365727665	\\x7b226f7574707574223a31327d
5	7	1798706022548207	\\x656e64	\\x71756f74652f7072696365	\\x7b226f7574707574223a7b226368616e676573223a7b227072696365223a7b22736574223a31327d7d2c22746f223a5b22726576696577225d7d7d
5	8	1798706022548247	\\x7374617274	\\x71756f74652f726576696577	\\x7b226b696e64223a226e6f6465222c22656666656374223a2267726f7570222c22696e707574223a5b227072696365225d7d
5	9	1798706022548411	\\x7374617274	\\x71756f74652f7265766965772f6e6f7465	\\x7b226b696e64223a227175657374696f6e222c22656666656374223a2267726f7570222c22696e707574223a7b226964223a22366239636531636565613738222c226b696e64223a227175657374696f6e222c2273746570223a2271756f74652f7265766965772f6e6f7465222c22746f6f6c223a22222c2261726773223a6e756c6c2c2270726f6d7074223a22416e79206e6f74653f222c22736368656d61223a7b2274797065223a22737472696e67227d7d7d
5	10	1798706022548586	\\x737461747573	\\x	\\x7b22737461747573223a22706175736564222c2277616974696e67223a5b2271756f74652f7265766965772f6e6f7465225d7d
6	1	1798706022550836	\\x6f70656e	\\x	\\x7b2276223a312c2272756e223a226f6e65227d
7	1	1798706022551558	\\x72756e	\\x	\\x7b2276223a312c22656e747279223a2274616c6b6572222c226e6f6e6365223a224f4c32493733595143563344474157573351454f4f4c4e53534f222c22746872656164223a2274616c6b222c22696e707574223a7b2274657874223a226f6e65222c2266696c6573223a5b7b226b696e64223a22696d616765222c226e616d65223a22646f742e706e67222c226d656469615f74797065223a22696d6167652f706e67222c2264617461223a224150383d227d5d7d7d
7	2	1798706022551577	\\x737461747573	\\x	\\x7b22737461747573223a2272756e6e696e67227d
7	3	1798706022551606	\\x7374617274	\\x74616c6b6572	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275657d
7	4	1798706022551808	\\x7374617274	\\x74616c6b65722f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c22696e707574223a7b22696e737472756374696f6e73223a2265336230633434323938666331633134222c22746f6f6c73223a2265336230633434323938666331633134222c226d65737361676573223a2262366363333766323932306161343534222c2273657474696e6773223a2234343133366661333535623336373861227d7d
7	5	1798706022551857	\\x656e64	\\x74616c6b65722f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a312c226f75747075745f746f6b656e73223a312c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a226f6e65227d5d7d2c2273746f70223a22656e64227d7d
6	2	1798706022562780	\\x7475726e	\\x	\\x7b2276223a312c2272756e223a226f6e65222c226d65737361676573223a5b7b22726f6c65223a2275736572222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a226f6e65227d2c7b226b696e64223a22696d616765222c226e616d65223a22646f742e706e67222c226d656469615f74797065223a22696d6167652f706e67222c2264617461223a224150383d227d5d7d2c7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a226f6e65227d5d7d5d2c226261636b223a322c226e6f6e6365223a223337346e687132377072646a75227d
7	6	1798706022568881	\\x656e64	\\x74616c6b6572	\\x7b226f7574707574223a7b2274657874223a226f6e65222c2273746f70223a22656e64227d7d
7	7	1798706022568903	\\x737461747573	\\x	\\x7b22737461747573223a22646f6e65227d
6	3	1798706022571841	\\x6f70656e	\\x	\\x7b2276223a312c2272756e223a2274776f222c226261636b223a327d
8	1	1798706022573468	\\x72756e	\\x	\\x7b2276223a312c22656e747279223a2274616c6b6572222c226e6f6e6365223a2246335a48544c5935465548584a4d59475349364b375746434535222c22746872656164223a2274616c6b222c227468726561645f736571223a322c227468726561645f6c656e223a322c22696e707574223a7b2274657874223a2274776f222c2266696c6573223a5b7b226b696e64223a22696d616765222c226e616d65223a22646f742e706e67222c226d656469615f74797065223a22696d6167652f706e67222c2264617461223a224150383d227d5d7d7d
8	2	1798706022573491	\\x737461747573	\\x	\\x7b22737461747573223a2272756e6e696e67227d
8	3	1798706022573531	\\x7374617274	\\x74616c6b6572	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275657d
8	4	1798706022574265	\\x7374617274	\\x74616c6b65722f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c22696e707574223a7b22696e737472756374696f6e73223a2265336230633434323938666331633134222c22746f6f6c73223a2265336230633434323938666331633134222c226d65737361676573223a2261646664323665616236653734663732222c2273657474696e6773223a2234343133366661333535623336373861227d7d
11	18	1798706022597500	\\x737461747573	\\x	\\x7b22737461747573223a22706175736564227d
15	4	1798706022745679	\\x7374617274	\\x636c65726b2f696e707574	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
8	5	1798706022574303	\\x656e64	\\x74616c6b65722f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a352c226f75747075745f746f6b656e73223a322c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a226f6e652074776f227d5d7d2c2273746f70223a22656e64227d7d
6	4	1798706022578118	\\x7475726e	\\x	\\x7b2276223a312c2272756e223a2274776f222c227374617274223a322c226d65737361676573223a5b7b22726f6c65223a2275736572222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a2274776f227d2c7b226b696e64223a22696d616765222c226e616d65223a22646f742e706e67222c226d656469615f74797065223a22696d6167652f706e67222c2264617461223a224150383d227d5d7d2c7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a226f6e652074776f227d5d7d5d2c226261636b223a322c226e6f6e6365223a227878723563357a69736d6d33227d
8	6	1798706022578759	\\x656e64	\\x74616c6b6572	\\x7b226f7574707574223a7b2274657874223a226f6e652074776f222c2273746f70223a22656e64227d7d
8	7	1798706022578774	\\x737461747573	\\x	\\x7b22737461747573223a22646f6e65227d
6	5	1798706022580423	\\x6f70656e	\\x	\\x7b2276223a312c2272756e223a227468726565222c226261636b223a347d
9	1	1798706022580949	\\x72756e	\\x	\\x7b2276223a312c22656e747279223a2274616c6b6572222c226e6f6e6365223a2233334e595253515647344532594e49525737554e5056364c4242222c22746872656164223a2274616c6b222c227468726561645f736571223a342c227468726561645f6c656e223a342c22696e707574223a7b2274657874223a227468726565222c2266696c6573223a5b7b226b696e64223a22696d616765222c226e616d65223a22646f742e706e67222c226d656469615f74797065223a22696d6167652f706e67222c2264617461223a224150383d227d5d7d7d
9	2	1798706022580963	\\x737461747573	\\x	\\x7b22737461747573223a2272756e6e696e67227d
9	3	1798706022581038	\\x7374617274	\\x74616c6b6572	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275657d
9	4	1798706022581525	\\x7374617274	\\x74616c6b65722f7475726e2d312f636f6d70616374	\\x7b226b696e64223a22636f6d70616374696f6e222c22656666656374223a2267726f7570227d
9	5	1798706022581538	\\x656e64	\\x74616c6b65722f7475726e2d312f636f6d70616374	\\x7b226f7574707574223a7b2266726f6d223a312c226f70656e696e67223a226f6e65227d7d
9	6	1798706022581689	\\x7374617274	\\x74616c6b65722f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c22696e707574223a7b22696e737472756374696f6e73223a2265336230633434323938666331633134222c22746f6f6c73223a2265336230633434323938666331633134222c226d65737361676573223a2237343632323163373266646234396666222c2273657474696e6773223a2234343133366661333535623336373861227d7d
9	7	1798706022581716	\\x656e64	\\x74616c6b65722f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a35322c226f75747075745f746f6b656e73223a332c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a2274776f207468726565227d5d7d2c2273746f70223a22656e64227d7d
6	6	1798706022583612	\\x7475726e	\\x	\\x7b2276223a312c2272756e223a227468726565222c227374617274223a342c226d65737361676573223a5b7b22726f6c65223a2275736572222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a227468726565227d2c7b226b696e64223a22696d616765222c226e616d65223a22646f742e706e67222c226d656469615f74797065223a22696d6167652f706e67222c2264617461223a224150383d227d5d7d2c7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a2274776f207468726565227d5d7d5d2c2276696577223a7b2266726f6d223a312c226f70656e696e67223a226f6e65227d2c226261636b223a322c226e6f6e6365223a2232687263726b327867696f706e227d
9	8	1798706022584007	\\x656e64	\\x74616c6b6572	\\x7b226f7574707574223a7b2274657874223a2274776f207468726565222c2273746f70223a22656e64227d7d
9	9	1798706022584015	\\x737461747573	\\x	\\x7b22737461747573223a22646f6e65227d
6	7	1798706022585515	\\x6f70656e	\\x	\\x7b2276223a312c2272756e223a22666f7572222c226261636b223a367d
10	1	1798706022585984	\\x72756e	\\x	\\x7b2276223a312c22656e747279223a2274616c6b6572222c226e6f6e6365223a22355959444b36473252323442355247564943354e57324e584134222c22746872656164223a2274616c6b222c227468726561645f736571223a362c227468726561645f6c656e223a362c22696e707574223a7b2274657874223a22666f7572222c2266696c6573223a5b7b226b696e64223a22696d616765222c226e616d65223a22646f742e706e67222c226d656469615f74797065223a22696d6167652f706e67222c2264617461223a224150383d227d5d7d7d
10	2	1798706022586000	\\x737461747573	\\x	\\x7b22737461747573223a2272756e6e696e67227d
10	3	1798706022586032	\\x7374617274	\\x74616c6b6572	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275657d
10	4	1798706022586571	\\x7374617274	\\x74616c6b65722f7475726e2d312f636f6d70616374	\\x7b226b696e64223a22636f6d70616374696f6e222c22656666656374223a2267726f7570227d
10	5	1798706022586584	\\x656e64	\\x74616c6b65722f7475726e2d312f636f6d70616374	\\x7b226f7574707574223a7b2266726f6d223a332c226f70656e696e67223a226f6e65227d7d
10	6	1798706022586803	\\x7374617274	\\x74616c6b65722f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c22696e707574223a7b22696e737472756374696f6e73223a2265336230633434323938666331633134222c22746f6f6c73223a2265336230633434323938666331633134222c226d65737361676573223a2264626534393865313136636533353934222c2273657474696e6773223a2234343133366661333535623336373861227d7d
10	7	1798706022586835	\\x656e64	\\x74616c6b65722f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a35332c226f75747075745f746f6b656e73223a332c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a22746872656520666f7572227d5d7d2c2273746f70223a22656e64227d7d
6	8	1798706022590211	\\x7475726e	\\x	\\x7b2276223a312c2272756e223a22666f7572222c227374617274223a362c226d65737361676573223a5b7b22726f6c65223a2275736572222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a22666f7572227d2c7b226b696e64223a22696d616765222c226e616d65223a22646f742e706e67222c226d656469615f74797065223a22696d6167652f706e67222c2264617461223a224150383d227d5d7d2c7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a22746872656520666f7572227d5d7d5d2c2276696577223a7b2266726f6d223a332c226f70656e696e67223a226f6e65227d2c226261636b223a342c226e6f6e6365223a223267667431686c646a69747937227d
10	8	1798706022590671	\\x656e64	\\x74616c6b6572	\\x7b226f7574707574223a7b2274657874223a22746872656520666f7572222c2273746f70223a22656e64227d7d
10	9	1798706022590682	\\x737461747573	\\x	\\x7b22737461747573223a22646f6e65227d
1	32	1798706022592334	\\x6e6f7465	\\x	\\x7b226e616d65223a2273636f7265222c2276616c7565223a302e357d
11	1	1798706022593445	\\x72756e	\\x	\\x7b2276223a312c22656e747279223a22636c65726b222c226e6f6e6365223a2247534354434a474b43493750503637443251334c5952324a344a222c226c6162656c73223a7b2275736572223a2237227d2c22666f726b5f6f66223a22646f6e65222c22696e68657269746564223a31372c2272656461637473223a5b2263617264222c22656d61696c222c226962616e222c226970222c2270686f6e65222c22736563726574222c2273736e225d2c22696e707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d7d
11	2	1798706022508843	\\x737461747573	\\x	\\x7b22737461747573223a2272756e6e696e67227d
11	3	1798706022508906	\\x7374617274	\\x636c65726b	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275657d
11	4	1798706022508936	\\x7374617274	\\x636c65726b2f696e707574	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
11	5	1798706022508948	\\x656e64	\\x636c65726b2f696e707574	\\x7b226f7574707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d7d
11	6	1798706022509740	\\x7374617274	\\x636c65726b2f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2238303237326536336466333063386438222c22746f6f6c73223a2265643637666364373132623963393036222c226d65737361676573223a2238656664346232366563653639336462222c2273657474696e6773223a2234343133366661333535623336373861222c22696e737472756374696f6e735f74657874223a2248616e646c65206f72646572732e222c22746f6f6c5f6e616d6573223a5b22706f6c696379222c22636861726765222c22726566756e64225d7d7d
11	7	1798706022509807	\\x656e64	\\x636c65726b2f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a31312c226f75747075745f746f6b656e73223a31322c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2263616c6c222c226964223a2263616c6c5f31222c226e616d65223a22706f6c696379222c2261726773223a7b22696e707574223a2252657475726e733f227d7d2c7b226b696e64223a2263616c6c222c226964223a2263616c6c5f32222c226e616d65223a22636861726765222c2261726773223a7b226f72646572223a393030373139393235343734303939337d7d5d7d2c2273746f70223a22746f6f6c5f63616c6c73227d7d
11	8	1798706022509822	\\x7374617274	\\x636c65726b2f7475726e2d312f636865636b	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
11	9	1798706022509831	\\x656e64	\\x636c65726b2f7475726e2d312f636865636b	\\x7b226f7574707574223a7b2261726773223a5b7b22696e707574223a2252657475726e733f227d2c7b226f72646572223a393030373139393235343734303939337d5d7d7d
11	10	1798706022509939	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d31	\\x7b226b696e64223a22746f6f6c222c226e616d65223a22706f6c696379222c22656666656374223a2267726f7570222c2263616c6c5f6964223a2263616c6c5f31222c22696e707574223a7b22696e707574223a2252657475726e733f227d7d
11	11	1798706022509965	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c696379	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275652c2268656c64223a747275652c22696e707574223a7b2274657874223a2252657475726e733f227d7d
11	12	1798706022509996	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c6963792f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2265336230633434323938666331633134222c22746f6f6c73223a2265336230633434323938666331633134222c226d65737361676573223a2235396266636338333863666230363364222c2273657474696e6773223a2234343133366661333535623336373861227d7d
11	13	1798706022510022	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c6963792f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a332c226f75747075745f746f6b656e73223a382c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a22726561736f6e696e67222c2274657874223a22497420697320696e207468652068616e64626f6f6b2e227d2c7b226b696e64223a2274657874222c2274657874223a2233302064617973227d5d7d2c2273746f70223a22656e64227d7d
11	14	1798706022510036	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c696379	\\x7b226f7574707574223a7b2274657874223a2233302064617973222c2273746f70223a22656e64227d7d
11	15	1798706022510055	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d31	\\x7b226f7574707574223a7b2274657874223a2233302064617973222c2273746f70223a22656e64227d7d
11	16	1798706022510059	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d32	\\x7b226b696e64223a22746f6f6c222c226e616d65223a22636861726765222c22656666656374223a227772697465222c2263616c6c5f6964223a2263616c6c5f32222c22696e707574223a7b226f72646572223a393030373139393235343734303939337d7d
11	17	1798706022519024	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d32	\\x7b226f7574707574223a7b2274657874223a226368617267652039303037313939323534373430393933227d7d
12	1	1798706022731147	\\x72756e	\\x	\\x7b2276223a312c22656e747279223a22636c65726b222c226e6f6e6365223a224c45443435434256334d505a484d3437435033445053595a5541222c226c6162656c73223a7b2275736572223a2237227d2c2274656e616e74223a2261636d65222c2272656461637473223a5b2263617264222c22656d61696c222c226962616e222c226970222c2270686f6e65222c22736563726574222c2273736e225d2c22696e707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d7d
12	2	1798706022731177	\\x737461747573	\\x	\\x7b22737461747573223a2272756e6e696e67227d
12	3	1798706022731213	\\x7374617274	\\x636c65726b	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275657d
12	4	1798706022731234	\\x7374617274	\\x636c65726b2f696e707574	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
12	5	1798706022731244	\\x656e64	\\x636c65726b2f696e707574	\\x7b226f7574707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d7d
12	6	1798706022731438	\\x7374617274	\\x636c65726b2f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2238303237326536336466333063386438222c22746f6f6c73223a2265643637666364373132623963393036222c226d65737361676573223a2238656664346232366563653639336462222c2273657474696e6773223a2234343133366661333535623336373861222c22696e737472756374696f6e735f74657874223a2248616e646c65206f72646572732e222c22746f6f6c5f6e616d6573223a5b22706f6c696379222c22636861726765222c22726566756e64225d7d7d
12	7	1798706022731480	\\x656e64	\\x636c65726b2f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a31312c226f75747075745f746f6b656e73223a31322c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2263616c6c222c226964223a2263616c6c5f31222c226e616d65223a22706f6c696379222c2261726773223a7b22696e707574223a2252657475726e733f227d7d2c7b226b696e64223a2263616c6c222c226964223a2263616c6c5f32222c226e616d65223a22636861726765222c2261726773223a7b226f72646572223a393030373139393235343734303939337d7d5d7d2c2273746f70223a22746f6f6c5f63616c6c73227d7d
12	8	1798706022731492	\\x7374617274	\\x636c65726b2f7475726e2d312f636865636b	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
12	9	1798706022731505	\\x656e64	\\x636c65726b2f7475726e2d312f636865636b	\\x7b226f7574707574223a7b2261726773223a5b7b22696e707574223a2252657475726e733f227d2c7b226f72646572223a393030373139393235343734303939337d5d7d7d
12	10	1798706022731591	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d31	\\x7b226b696e64223a22746f6f6c222c226e616d65223a22706f6c696379222c22656666656374223a2267726f7570222c2263616c6c5f6964223a2263616c6c5f31222c22696e707574223a7b22696e707574223a2252657475726e733f227d7d
12	11	1798706022731611	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c696379	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275652c2268656c64223a747275652c22696e707574223a7b2274657874223a2252657475726e733f227d7d
12	12	1798706022731642	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c6963792f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2265336230633434323938666331633134222c22746f6f6c73223a2265336230633434323938666331633134222c226d65737361676573223a2235396266636338333863666230363364222c2273657474696e6773223a2234343133366661333535623336373861227d7d
12	13	1798706022731662	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c6963792f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a332c226f75747075745f746f6b656e73223a382c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a22726561736f6e696e67222c2274657874223a22497420697320696e207468652068616e64626f6f6b2e227d2c7b226b696e64223a2274657874222c2274657874223a2233302064617973227d5d7d2c2273746f70223a22656e64227d7d
12	14	1798706022731677	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c696379	\\x7b226f7574707574223a7b2274657874223a2233302064617973222c2273746f70223a22656e64227d7d
12	15	1798706022731698	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d31	\\x7b226f7574707574223a7b2274657874223a2233302064617973222c2273746f70223a22656e64227d7d
12	16	1798706022731702	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d32	\\x7b226b696e64223a22746f6f6c222c226e616d65223a22636861726765222c22656666656374223a227772697465222c2263616c6c5f6964223a2263616c6c5f32222c22696e707574223a7b226f72646572223a393030373139393235343734303939337d7d
12	17	1798706022733858	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d32	\\x7b226f7574707574223a7b2274657874223a226368617267652039303037313939323534373430393933227d7d
12	18	1798706022734432	\\x7374617274	\\x636c65726b2f7475726e2d322f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2238303237326536336466333063386438222c22746f6f6c73223a2265643637666364373132623963393036222c226d65737361676573223a2265626232393535313331316563336463222c2273657474696e6773223a2234343133366661333535623336373861227d7d
12	19	1798706022734479	\\x656e64	\\x636c65726b2f7475726e2d322f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a33322c226f75747075745f746f6b656e73223a372c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2263616c6c222c226964223a2263616c6c5f31222c226e616d65223a22726566756e64222c2261726773223a7b226f72646572223a393030373139393235343734303939337d7d5d7d2c2273746f70223a22746f6f6c5f63616c6c73227d7d
12	20	1798706022734492	\\x7374617274	\\x636c65726b2f7475726e2d322f636865636b	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
12	21	1798706022734507	\\x656e64	\\x636c65726b2f7475726e2d322f636865636b	\\x7b226f7574707574223a7b2261726773223a5b7b226f72646572223a393030373139393235343734303939337d5d7d7d
12	22	1798706022734575	\\x7374617274	\\x636c65726b2f7475726e2d322f746f6f6c2d317e617070726f76616c	\\x7b226b696e64223a22617070726f76616c222c226e616d65223a22726566756e64222c22656666656374223a2267726f7570222c22696e707574223a7b226964223a22323964616364656235636239222c226b696e64223a22617070726f76616c222c2273746570223a22636c65726b2f7475726e2d322f746f6f6c2d31222c22746f6f6c223a22726566756e64222c2263616c6c5f6964223a2263616c6c5f31222c2261726773223a7b226f72646572223a393030373139393235343734303939337d2c2270726f6d7074223a22416c6c6f77207468652063616c6c20746f20726566756e643f222c22736368656d61223a7b2274797065223a226f626a656374222c2270726f70657274696573223a7b226f72646572223a7b2274797065223a22696e7465676572227d7d2c227265717569726564223a5b226f72646572225d2c226164646974696f6e616c50726f70657274696573223a66616c73657d7d7d
12	23	1798706022735057	\\x656e64	\\x636c65726b2f7475726e2d322f746f6f6c2d317e617070726f76616c	\\x7b226f7574707574223a7b226964223a22323964616364656235636239222c22616374696f6e223a22617070726f7665222c226279223a226f70657261746f72222c226174223a22323032362d31322d33315430383a33333a34322e3733353030303236355a227d7d
12	24	1798706022735077	\\x7374617274	\\x636c65726b2f7475726e2d322f746f6f6c2d31	\\x7b226b696e64223a22746f6f6c222c226e616d65223a22726566756e64222c22656666656374223a227772697465222c2263616c6c5f6964223a2263616c6c5f31222c22696e707574223a7b226f72646572223a393030373139393235343734303939337d7d
12	25	1798706022735502	\\x656e64	\\x636c65726b2f7475726e2d322f746f6f6c2d31	\\x7b226f7574707574223a7b2274657874223a22726566756e642039303037313939323534373430393933227d7d
12	26	1798706022735791	\\x7374617274	\\x636c65726b2f7475726e2d332f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2238303237326536336466333063386438222c22746f6f6c73223a2265643637666364373132623963393036222c226d65737361676573223a2230666438366430653039333464653263222c2273657474696e6773223a2234343133366661333535623336373861227d7d
12	27	1798706022735847	\\x656e64	\\x636c65726b2f7475726e2d332f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a34362c226f75747075745f746f6b656e73223a31352c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a22333020646179733b2063686172676520393030373139393235343734303939333b20726566756e642039303037313939323534373430393933227d5d7d2c2273746f70223a22656e64227d7d
12	28	1798706022735861	\\x7374617274	\\x636c65726b2f616e73776572	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
12	29	1798706022735892	\\x656e64	\\x636c65726b2f616e73776572	\\x7b226f7574707574223a7b2274657874223a22333020646179733b2063686172676520393030373139393235343734303939333b20726566756e642039303037313939323534373430393933227d7d
12	30	1798706022735906	\\x656e64	\\x636c65726b	\\x7b226f7574707574223a7b2274657874223a22333020646179733b2063686172676520393030373139393235343734303939333b20726566756e642039303037313939323534373430393933222c2273746f70223a22656e64227d7d
12	31	1798706022735912	\\x737461747573	\\x	\\x7b22737461747573223a22646f6e65227d
13	1	1798706022737850	\\x72756e	\\x	\\x7b2276223a312c22656e747279223a22636c65726b222c226e6f6e6365223a22524a3349574a555955555136343554454636464d513545363337222c2274656e616e74223a2261636d65222c2272656461637473223a5b2263617264222c22656d61696c222c226962616e222c226970222c2270686f6e65222c22736563726574222c2273736e225d2c22696e707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d7d
13	2	1798706022737867	\\x737461747573	\\x	\\x7b22737461747573223a2272756e6e696e67227d
13	3	1798706022737891	\\x7374617274	\\x636c65726b	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275657d
13	4	1798706022737907	\\x7374617274	\\x636c65726b2f696e707574	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
13	5	1798706022737915	\\x656e64	\\x636c65726b2f696e707574	\\x7b226f7574707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d7d
13	6	1798706022738079	\\x7374617274	\\x636c65726b2f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2238303237326536336466333063386438222c22746f6f6c73223a2265643637666364373132623963393036222c226d65737361676573223a2238656664346232366563653639336462222c2273657474696e6773223a2234343133366661333535623336373861222c22696e737472756374696f6e735f74657874223a2248616e646c65206f72646572732e222c22746f6f6c5f6e616d6573223a5b22706f6c696379222c22636861726765222c22726566756e64225d7d7d
13	7	1798706022738124	\\x656e64	\\x636c65726b2f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a31312c226f75747075745f746f6b656e73223a31322c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2263616c6c222c226964223a2263616c6c5f31222c226e616d65223a22706f6c696379222c2261726773223a7b22696e707574223a2252657475726e733f227d7d2c7b226b696e64223a2263616c6c222c226964223a2263616c6c5f32222c226e616d65223a22636861726765222c2261726773223a7b226f72646572223a393030373139393235343734303939337d7d5d7d2c2273746f70223a22746f6f6c5f63616c6c73227d7d
13	8	1798706022738134	\\x7374617274	\\x636c65726b2f7475726e2d312f636865636b	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
13	9	1798706022738142	\\x656e64	\\x636c65726b2f7475726e2d312f636865636b	\\x7b226f7574707574223a7b2261726773223a5b7b22696e707574223a2252657475726e733f227d2c7b226f72646572223a393030373139393235343734303939337d5d7d7d
13	10	1798706022738219	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d31	\\x7b226b696e64223a22746f6f6c222c226e616d65223a22706f6c696379222c22656666656374223a2267726f7570222c2263616c6c5f6964223a2263616c6c5f31222c22696e707574223a7b22696e707574223a2252657475726e733f227d7d
13	11	1798706022738236	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c696379	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275652c2268656c64223a747275652c22696e707574223a7b2274657874223a2252657475726e733f227d7d
13	12	1798706022738255	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c6963792f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2265336230633434323938666331633134222c22746f6f6c73223a2265336230633434323938666331633134222c226d65737361676573223a2235396266636338333863666230363364222c2273657474696e6773223a2234343133366661333535623336373861227d7d
13	13	1798706022738271	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c6963792f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a332c226f75747075745f746f6b656e73223a382c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a22726561736f6e696e67222c2274657874223a22497420697320696e207468652068616e64626f6f6b2e227d2c7b226b696e64223a2274657874222c2274657874223a2233302064617973227d5d7d2c2273746f70223a22656e64227d7d
13	14	1798706022738279	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c696379	\\x7b226f7574707574223a7b2274657874223a2233302064617973222c2273746f70223a22656e64227d7d
13	15	1798706022738291	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d31	\\x7b226f7574707574223a7b2274657874223a2233302064617973222c2273746f70223a22656e64227d7d
13	16	1798706022738294	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d32	\\x7b226b696e64223a22746f6f6c222c226e616d65223a22636861726765222c22656666656374223a227772697465222c2263616c6c5f6964223a2263616c6c5f32222c22696e707574223a7b226f72646572223a393030373139393235343734303939337d7d
13	17	1798706022741472	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d32	\\x7b226f7574707574223a7b2274657874223a226368617267652039303037313939323534373430393933227d7d
13	18	1798706022741909	\\x7374617274	\\x636c65726b2f7475726e2d322f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2238303237326536336466333063386438222c22746f6f6c73223a2265643637666364373132623963393036222c226d65737361676573223a2265626232393535313331316563336463222c2273657474696e6773223a2234343133366661333535623336373861227d7d
13	19	1798706022741957	\\x656e64	\\x636c65726b2f7475726e2d322f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a33322c226f75747075745f746f6b656e73223a372c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2263616c6c222c226964223a2263616c6c5f31222c226e616d65223a22726566756e64222c2261726773223a7b226f72646572223a393030373139393235343734303939337d7d5d7d2c2273746f70223a22746f6f6c5f63616c6c73227d7d
13	20	1798706022741969	\\x7374617274	\\x636c65726b2f7475726e2d322f636865636b	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
13	21	1798706022741978	\\x656e64	\\x636c65726b2f7475726e2d322f636865636b	\\x7b226f7574707574223a7b2261726773223a5b7b226f72646572223a393030373139393235343734303939337d5d7d7d
13	22	1798706022742055	\\x7374617274	\\x636c65726b2f7475726e2d322f746f6f6c2d317e617070726f76616c	\\x7b226b696e64223a22617070726f76616c222c226e616d65223a22726566756e64222c22656666656374223a2267726f7570222c22696e707574223a7b226964223a22323964616364656235636239222c226b696e64223a22617070726f76616c222c2273746570223a22636c65726b2f7475726e2d322f746f6f6c2d31222c22746f6f6c223a22726566756e64222c2263616c6c5f6964223a2263616c6c5f31222c2261726773223a7b226f72646572223a393030373139393235343734303939337d2c2270726f6d7074223a22416c6c6f77207468652063616c6c20746f20726566756e643f222c22736368656d61223a7b2274797065223a226f626a656374222c2270726f70657274696573223a7b226f72646572223a7b2274797065223a22696e7465676572227d7d2c227265717569726564223a5b226f72646572225d2c226164646974696f6e616c50726f70657274696573223a66616c73657d7d7d
13	23	1798706022742098	\\x737461747573	\\x	\\x7b22737461747573223a22706175736564222c2277616974696e67223a5b22636c65726b2f7475726e2d322f746f6f6c2d317e617070726f76616c225d7d
14	1	1798706022743085	\\x72756e	\\x	\\x7b2276223a312c22656e747279223a22636c65726b222c226e6f6e6365223a22563534345854464c5846585649513437574e3750505348513646222c2274656e616e74223a2261636d65222c2272656461637473223a5b2263617264222c22656d61696c222c226962616e222c226970222c2270686f6e65222c22736563726574222c2273736e225d2c22696e707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d7d
14	2	1798706022743098	\\x737461747573	\\x	\\x7b22737461747573223a2272756e6e696e67227d
14	3	1798706022743121	\\x7374617274	\\x636c65726b	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275657d
14	4	1798706022743137	\\x7374617274	\\x636c65726b2f696e707574	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
14	5	1798706022743143	\\x656e64	\\x636c65726b2f696e707574	\\x7b226f7574707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d7d
14	6	1798706022743314	\\x7374617274	\\x636c65726b2f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2238303237326536336466333063386438222c22746f6f6c73223a2265643637666364373132623963393036222c226d65737361676573223a2238656664346232366563653639336462222c2273657474696e6773223a2234343133366661333535623336373861222c22696e737472756374696f6e735f74657874223a2248616e646c65206f72646572732e222c22746f6f6c5f6e616d6573223a5b22706f6c696379222c22636861726765222c22726566756e64225d7d7d
14	7	1798706022743347	\\x656e64	\\x636c65726b2f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a31312c226f75747075745f746f6b656e73223a31322c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2263616c6c222c226964223a2263616c6c5f31222c226e616d65223a22706f6c696379222c2261726773223a7b22696e707574223a2252657475726e733f227d7d2c7b226b696e64223a2263616c6c222c226964223a2263616c6c5f32222c226e616d65223a22636861726765222c2261726773223a7b226f72646572223a393030373139393235343734303939337d7d5d7d2c2273746f70223a22746f6f6c5f63616c6c73227d7d
14	8	1798706022743357	\\x7374617274	\\x636c65726b2f7475726e2d312f636865636b	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
14	9	1798706022743364	\\x656e64	\\x636c65726b2f7475726e2d312f636865636b	\\x7b226f7574707574223a7b2261726773223a5b7b22696e707574223a2252657475726e733f227d2c7b226f72646572223a393030373139393235343734303939337d5d7d7d
14	10	1798706022743421	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d31	\\x7b226b696e64223a22746f6f6c222c226e616d65223a22706f6c696379222c22656666656374223a2267726f7570222c2263616c6c5f6964223a2263616c6c5f31222c22696e707574223a7b22696e707574223a2252657475726e733f227d7d
14	11	1798706022743440	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c696379	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275652c2268656c64223a747275652c22696e707574223a7b2274657874223a2252657475726e733f227d7d
14	12	1798706022743464	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c6963792f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2265336230633434323938666331633134222c22746f6f6c73223a2265336230633434323938666331633134222c226d65737361676573223a2235396266636338333863666230363364222c2273657474696e6773223a2234343133366661333535623336373861227d7d
14	13	1798706022743478	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c6963792f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a332c226f75747075745f746f6b656e73223a382c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a22726561736f6e696e67222c2274657874223a22497420697320696e207468652068616e64626f6f6b2e227d2c7b226b696e64223a2274657874222c2274657874223a2233302064617973227d5d7d2c2273746f70223a22656e64227d7d
14	14	1798706022743487	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c696379	\\x7b226f7574707574223a7b2274657874223a2233302064617973222c2273746f70223a22656e64227d7d
14	15	1798706022743498	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d31	\\x7b226f7574707574223a7b2274657874223a2233302064617973222c2273746f70223a22656e64227d7d
14	16	1798706022743500	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d32	\\x7b226b696e64223a22746f6f6c222c226e616d65223a22636861726765222c22656666656374223a227772697465222c2263616c6c5f6964223a2263616c6c5f32222c22696e707574223a7b226f72646572223a393030373139393235343734303939337d7d
14	17	1798706022744327	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d32	\\x7b226f7574707574223a7b2274657874223a226368617267652039303037313939323534373430393933227d7d
14	18	1798706022744596	\\x7374617274	\\x636c65726b2f7475726e2d322f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2238303237326536336466333063386438222c22746f6f6c73223a2265643637666364373132623963393036222c226d65737361676573223a2265626232393535313331316563336463222c2273657474696e6773223a2234343133366661333535623336373861227d7d
14	19	1798706022744619	\\x656e64	\\x636c65726b2f7475726e2d322f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a33322c226f75747075745f746f6b656e73223a372c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2263616c6c222c226964223a2263616c6c5f31222c226e616d65223a22726566756e64222c2261726773223a7b226f72646572223a393030373139393235343734303939337d7d5d7d2c2273746f70223a22746f6f6c5f63616c6c73227d7d
14	20	1798706022744624	\\x7374617274	\\x636c65726b2f7475726e2d322f636865636b	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
14	21	1798706022744629	\\x656e64	\\x636c65726b2f7475726e2d322f636865636b	\\x7b226f7574707574223a7b2261726773223a5b7b226f72646572223a393030373139393235343734303939337d5d7d7d
14	22	1798706022744662	\\x7374617274	\\x636c65726b2f7475726e2d322f746f6f6c2d31	\\x7b226b696e64223a22746f6f6c222c226e616d65223a22726566756e64222c22656666656374223a227772697465222c2263616c6c5f6964223a2263616c6c5f31222c22696e707574223a7b226f72646572223a393030373139393235343734303939337d7d
14	23	1798706022744930	\\x7374617274	\\x636c65726b2f7475726e2d322f746f6f6c2d312f646f7562742d31	\\x7b226b696e64223a22696e5f646f756274222c226e616d65223a22726566756e64222c22656666656374223a2267726f7570222c22696e707574223a7b226964223a22613333373265366539646566222c226b696e64223a22696e5f646f756274222c2273746570223a22636c65726b2f7475726e2d322f746f6f6c2d31222c22746f6f6c223a22726566756e64222c2261726773223a7b226f72646572223a393030373139393235343734303939337d2c2270726f6d7074223a22726566756e64206d6179206f72206d6179206e6f7420686176652074616b656e206566666563743a20697420636f756c64206e6f742074656c6c2e227d7d
14	24	1798706022744985	\\x737461747573	\\x	\\x7b22737461747573223a22706175736564222c2277616974696e67223a5b22636c65726b2f7475726e2d322f746f6f6c2d312f646f7562742d31225d7d
15	1	1798706022745645	\\x72756e	\\x	\\x7b2276223a312c22656e747279223a22636c65726b222c226e6f6e6365223a2241344147344b4550434f4b364d51475749544656414547494d32222c2274656e616e74223a2261636d65222c2272656461637473223a5b2263617264222c22656d61696c222c226962616e222c226970222c2270686f6e65222c22736563726574222c2273736e225d2c22696e707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d7d
15	2	1798706022745653	\\x737461747573	\\x	\\x7b22737461747573223a2272756e6e696e67227d
15	3	1798706022745669	\\x7374617274	\\x636c65726b	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275657d
22	18	1798706022773131	\\x737461747573	\\x	\\x7b22737461747573223a22706175736564227d
15	5	1798706022745685	\\x656e64	\\x636c65726b2f696e707574	\\x7b226f7574707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d7d
15	6	1798706022745776	\\x7374617274	\\x636c65726b2f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2238303237326536336466333063386438222c22746f6f6c73223a2265643637666364373132623963393036222c226d65737361676573223a2238656664346232366563653639336462222c2273657474696e6773223a2234343133366661333535623336373861222c22696e737472756374696f6e735f74657874223a2248616e646c65206f72646572732e222c22746f6f6c5f6e616d6573223a5b22706f6c696379222c22636861726765222c22726566756e64225d7d7d
15	7	1798706022745798	\\x656e64	\\x636c65726b2f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a31312c226f75747075745f746f6b656e73223a31322c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2263616c6c222c226964223a2263616c6c5f31222c226e616d65223a22706f6c696379222c2261726773223a7b22696e707574223a2252657475726e733f227d7d2c7b226b696e64223a2263616c6c222c226964223a2263616c6c5f32222c226e616d65223a22636861726765222c2261726773223a7b226f72646572223a393030373139393235343734303939337d7d5d7d2c2273746f70223a22746f6f6c5f63616c6c73227d7d
15	8	1798706022745802	\\x7374617274	\\x636c65726b2f7475726e2d312f636865636b	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
15	9	1798706022745807	\\x656e64	\\x636c65726b2f7475726e2d312f636865636b	\\x7b226f7574707574223a7b2261726773223a5b7b22696e707574223a2252657475726e733f227d2c7b226f72646572223a393030373139393235343734303939337d5d7d7d
15	10	1798706022745840	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d31	\\x7b226b696e64223a22746f6f6c222c226e616d65223a22706f6c696379222c22656666656374223a2267726f7570222c2263616c6c5f6964223a2263616c6c5f31222c22696e707574223a7b22696e707574223a2252657475726e733f227d7d
15	11	1798706022745849	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c696379	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275652c2268656c64223a747275652c22696e707574223a7b2274657874223a2252657475726e733f227d7d
15	12	1798706022745860	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c6963792f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2265336230633434323938666331633134222c22746f6f6c73223a2265336230633434323938666331633134222c226d65737361676573223a2235396266636338333863666230363364222c2273657474696e6773223a2234343133366661333535623336373861227d7d
15	13	1798706022745869	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c6963792f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a332c226f75747075745f746f6b656e73223a382c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a22726561736f6e696e67222c2274657874223a22497420697320696e207468652068616e64626f6f6b2e227d2c7b226b696e64223a2274657874222c2274657874223a2233302064617973227d5d7d2c2273746f70223a22656e64227d7d
15	14	1798706022745876	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c696379	\\x7b226f7574707574223a7b2274657874223a2233302064617973222c2273746f70223a22656e64227d7d
15	15	1798706022745889	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d31	\\x7b226f7574707574223a7b2274657874223a2233302064617973222c2273746f70223a22656e64227d7d
15	16	1798706022745897	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d32	\\x7b226b696e64223a22746f6f6c222c226e616d65223a22636861726765222c22656666656374223a227772697465222c2263616c6c5f6964223a2263616c6c5f32222c22696e707574223a7b226f72646572223a393030373139393235343734303939337d7d
15	17	1798706022748692	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d32	\\x7b226f7574707574223a7b2274657874223a226368617267652039303037313939323534373430393933227d7d
15	18	1798706022748993	\\x7374617274	\\x636c65726b2f7475726e2d322f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2238303237326536336466333063386438222c22746f6f6c73223a2265643637666364373132623963393036222c226d65737361676573223a2265626232393535313331316563336463222c2273657474696e6773223a2234343133366661333535623336373861227d7d
15	19	1798706022749020	\\x656e64	\\x636c65726b2f7475726e2d322f6d6f64656c	\\x7b226572726f72223a7b226b696e64223a2261757468222c22636f6d706f6e656e74223a2274657374222c226d657373616765223a22746573743a207363726970746564206661696c7572653a2061757468222c2273756767657374696f6e223a22222c2273746570223a22636c65726b2f7475726e2d322f6d6f64656c227d2c226661637473223a7b22636175736573223a5b2273796e74682e4572726f724b696e642061757468225d2c2264657461696c5f74797065223a222a6c6c6d2e4572726f72222c2264657461696c223a7b224b696e64223a2261757468222c2250726f7669646572223a2274657374222c224d657373616765223a227363726970746564206661696c7572653a2061757468222c2253756767657374696f6e223a22222c22537461747573223a302c225265747279223a66616c73652c2252657472794166746572223a307d7d2c227573616765223a7b22696e7075745f746f6b656e73223a302c226f75747075745f746f6b656e73223a302c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d7d
15	20	1798706022749037	\\x656e64	\\x636c65726b	\\x7b226572726f72223a7b226b696e64223a2261757468222c22636f6d706f6e656e74223a2274657374222c226d657373616765223a22746573743a207363726970746564206661696c7572653a2061757468222c2273756767657374696f6e223a22222c2273746570223a22636c65726b2f7475726e2d322f6d6f64656c227d2c226661637473223a7b22636175736573223a5b2273796e74682e4572726f724b696e642061757468225d2c2264657461696c5f74797065223a222a6c6c6d2e4572726f72222c2264657461696c223a7b224b696e64223a2261757468222c2250726f7669646572223a2274657374222c224d657373616765223a227363726970746564206661696c7572653a2061757468222c2253756767657374696f6e223a22222c22537461747573223a302c225265747279223a66616c73652c2252657472794166746572223a307d2c2266726f6d223a5b22636c65726b2f7475726e2d322f6d6f64656c225d7d7d
15	21	1798706022749043	\\x737461747573	\\x	\\x7b22737461747573223a226661696c6564222c226572726f72223a7b226b696e64223a2261757468222c22636f6d706f6e656e74223a2274657374222c226d657373616765223a22746573743a207363726970746564206661696c7572653a2061757468222c2273756767657374696f6e223a22222c2273746570223a22636c65726b2f7475726e2d322f6d6f64656c227d7d
16	1	1798706022749882	\\x72756e	\\x	\\x7b2276223a312c22656e747279223a2271756f7465222c226e6f6e6365223a225241575754435156534851494b4f49415241563753464148374d222c2274656e616e74223a2261636d65222c22696e707574223a7b226a736f6e223a7b227072696365223a302c226e6f7465223a22227d7d7d
16	2	1798706022749894	\\x737461747573	\\x	\\x7b22737461747573223a2272756e6e696e67227d
16	3	1798706022749924	\\x7374617274	\\x71756f7465	\\x7b226b696e64223a226772617068222c22656666656374223a2267726f7570222c2272756e6e6572223a747275657d
16	4	1798706022749971	\\x7374617274	\\x71756f74652f7072696365	\\x7b226b696e64223a226e6f6465222c22656666656374223a2267726f7570222c22696e707574223a5b22225d7d
16	5	1798706022749977	\\x7374617274	\\x71756f74652f70726963652f72657365727665	\\x7b226b696e64223a2273746570222c22656666656374223a227772697465227d
16	6	1798706022750429	\\x656e64	\\x71756f74652f70726963652f72657365727665	\\x7b226f7574707574223a31327d
16	7	1798706022751145	\\x656e64	\\x71756f74652f7072696365	\\x7b226f7574707574223a7b226368616e676573223a7b227072696365223a7b22736574223a31327d7d2c22746f223a5b22726576696577225d7d7d
16	8	1798706022751178	\\x7374617274	\\x71756f74652f726576696577	\\x7b226b696e64223a226e6f6465222c22656666656374223a2267726f7570222c22696e707574223a5b227072696365225d7d
16	9	1798706022751195	\\x7374617274	\\x71756f74652f7265766965772f6e6f7465	\\x7b226b696e64223a227175657374696f6e222c22656666656374223a2267726f7570222c22696e707574223a7b226964223a22366239636531636565613738222c226b696e64223a227175657374696f6e222c2273746570223a2271756f74652f7265766965772f6e6f7465222c22746f6f6c223a22222c2261726773223a6e756c6c2c2270726f6d7074223a22416e79206e6f74653f222c22736368656d61223a7b2274797065223a22737472696e67227d7d7d
16	10	1798706022751224	\\x737461747573	\\x	\\x7b22737461747573223a22706175736564222c2277616974696e67223a5b2271756f74652f7265766965772f6e6f7465225d7d
17	1	1798706022751966	\\x6f70656e	\\x	\\x7b2276223a312c2272756e223a226f6e65227d
18	1	1798706022752327	\\x72756e	\\x	\\x7b2276223a312c22656e747279223a2274616c6b6572222c226e6f6e6365223a2259455145504b4c4f4f4b4e3656484155465a444b4342354c4a45222c2274656e616e74223a2261636d65222c22746872656164223a2274616c6b222c22696e707574223a7b2274657874223a226f6e65222c2266696c6573223a5b7b226b696e64223a22696d616765222c226e616d65223a22646f742e706e67222c226d656469615f74797065223a22696d6167652f706e67222c2264617461223a224150383d227d5d7d7d
18	2	1798706022752339	\\x737461747573	\\x	\\x7b22737461747573223a2272756e6e696e67227d
18	3	1798706022752357	\\x7374617274	\\x74616c6b6572	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275657d
18	4	1798706022752493	\\x7374617274	\\x74616c6b65722f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c22696e707574223a7b22696e737472756374696f6e73223a2265336230633434323938666331633134222c22746f6f6c73223a2265336230633434323938666331633134222c226d65737361676573223a2262366363333766323932306161343534222c2273657474696e6773223a2234343133366661333535623336373861227d7d
18	5	1798706022752542	\\x656e64	\\x74616c6b65722f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a312c226f75747075745f746f6b656e73223a312c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a226f6e65227d5d7d2c2273746f70223a22656e64227d7d
17	2	1798706022758462	\\x7475726e	\\x	\\x7b2276223a312c2272756e223a226f6e65222c226d65737361676573223a5b7b22726f6c65223a2275736572222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a226f6e65227d2c7b226b696e64223a22696d616765222c226e616d65223a22646f742e706e67222c226d656469615f74797065223a22696d6167652f706e67222c2264617461223a224150383d227d5d7d2c7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a226f6e65227d5d7d5d2c226261636b223a322c226e6f6e6365223a2233766d37653179673137326766227d
18	6	1798706022758808	\\x656e64	\\x74616c6b6572	\\x7b226f7574707574223a7b2274657874223a226f6e65222c2273746f70223a22656e64227d7d
18	7	1798706022758824	\\x737461747573	\\x	\\x7b22737461747573223a22646f6e65227d
17	3	1798706022759659	\\x6f70656e	\\x	\\x7b2276223a312c2272756e223a2274776f222c226261636b223a327d
19	1	1798706022759890	\\x72756e	\\x	\\x7b2276223a312c22656e747279223a2274616c6b6572222c226e6f6e6365223a225351524a55355158504e47444a37465742445852415643573649222c2274656e616e74223a2261636d65222c22746872656164223a2274616c6b222c227468726561645f736571223a322c227468726561645f6c656e223a322c22696e707574223a7b2274657874223a2274776f222c2266696c6573223a5b7b226b696e64223a22696d616765222c226e616d65223a22646f742e706e67222c226d656469615f74797065223a22696d6167652f706e67222c2264617461223a224150383d227d5d7d7d
19	2	1798706022759900	\\x737461747573	\\x	\\x7b22737461747573223a2272756e6e696e67227d
19	3	1798706022759921	\\x7374617274	\\x74616c6b6572	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275657d
19	4	1798706022760162	\\x7374617274	\\x74616c6b65722f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c22696e707574223a7b22696e737472756374696f6e73223a2265336230633434323938666331633134222c22746f6f6c73223a2265336230633434323938666331633134222c226d65737361676573223a2261646664323665616236653734663732222c2273657474696e6773223a2234343133366661333535623336373861227d7d
19	5	1798706022760186	\\x656e64	\\x74616c6b65722f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a352c226f75747075745f746f6b656e73223a322c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a226f6e652074776f227d5d7d2c2273746f70223a22656e64227d7d
17	4	1798706022761139	\\x7475726e	\\x	\\x7b2276223a312c2272756e223a2274776f222c227374617274223a322c226d65737361676573223a5b7b22726f6c65223a2275736572222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a2274776f227d2c7b226b696e64223a22696d616765222c226e616d65223a22646f742e706e67222c226d656469615f74797065223a22696d6167652f706e67222c2264617461223a224150383d227d5d7d2c7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a226f6e652074776f227d5d7d5d2c226261636b223a322c226e6f6e6365223a22776f697533637a6563396b62227d
19	6	1798706022761480	\\x656e64	\\x74616c6b6572	\\x7b226f7574707574223a7b2274657874223a226f6e652074776f222c2273746f70223a22656e64227d7d
19	7	1798706022761486	\\x737461747573	\\x	\\x7b22737461747573223a22646f6e65227d
17	5	1798706022762438	\\x6f70656e	\\x	\\x7b2276223a312c2272756e223a227468726565222c226261636b223a347d
20	1	1798706022762860	\\x72756e	\\x	\\x7b2276223a312c22656e747279223a2274616c6b6572222c226e6f6e6365223a22484f45534d43593242514e584143465648344159414f4c444848222c2274656e616e74223a2261636d65222c22746872656164223a2274616c6b222c227468726561645f736571223a342c227468726561645f6c656e223a342c22696e707574223a7b2274657874223a227468726565222c2266696c6573223a5b7b226b696e64223a22696d616765222c226e616d65223a22646f742e706e67222c226d656469615f74797065223a22696d6167652f706e67222c2264617461223a224150383d227d5d7d7d
20	2	1798706022762871	\\x737461747573	\\x	\\x7b22737461747573223a2272756e6e696e67227d
20	3	1798706022762893	\\x7374617274	\\x74616c6b6572	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275657d
20	4	1798706022763251	\\x7374617274	\\x74616c6b65722f7475726e2d312f636f6d70616374	\\x7b226b696e64223a22636f6d70616374696f6e222c22656666656374223a2267726f7570227d
20	5	1798706022763261	\\x656e64	\\x74616c6b65722f7475726e2d312f636f6d70616374	\\x7b226f7574707574223a7b2266726f6d223a312c226f70656e696e67223a226f6e65227d7d
20	6	1798706022763402	\\x7374617274	\\x74616c6b65722f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c22696e707574223a7b22696e737472756374696f6e73223a2265336230633434323938666331633134222c22746f6f6c73223a2265336230633434323938666331633134222c226d65737361676573223a2237343632323163373266646234396666222c2273657474696e6773223a2234343133366661333535623336373861227d7d
20	7	1798706022763424	\\x656e64	\\x74616c6b65722f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a35322c226f75747075745f746f6b656e73223a332c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a2274776f207468726565227d5d7d2c2273746f70223a22656e64227d7d
17	6	1798706022764370	\\x7475726e	\\x	\\x7b2276223a312c2272756e223a227468726565222c227374617274223a342c226d65737361676573223a5b7b22726f6c65223a2275736572222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a227468726565227d2c7b226b696e64223a22696d616765222c226e616d65223a22646f742e706e67222c226d656469615f74797065223a22696d6167652f706e67222c2264617461223a224150383d227d5d7d2c7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a2274776f207468726565227d5d7d5d2c2276696577223a7b2266726f6d223a312c226f70656e696e67223a226f6e65227d2c226261636b223a322c226e6f6e6365223a22336d70306862306b61727a646e227d
20	8	1798706022764650	\\x656e64	\\x74616c6b6572	\\x7b226f7574707574223a7b2274657874223a2274776f207468726565222c2273746f70223a22656e64227d7d
20	9	1798706022764656	\\x737461747573	\\x	\\x7b22737461747573223a22646f6e65227d
17	7	1798706022768335	\\x6f70656e	\\x	\\x7b2276223a312c2272756e223a22666f7572222c226261636b223a367d
21	1	1798706022768739	\\x72756e	\\x	\\x7b2276223a312c22656e747279223a2274616c6b6572222c226e6f6e6365223a225646494e3437565a5158494b57354a4242564c4d444634575057222c2274656e616e74223a2261636d65222c22746872656164223a2274616c6b222c227468726561645f736571223a362c227468726561645f6c656e223a362c22696e707574223a7b2274657874223a22666f7572222c2266696c6573223a5b7b226b696e64223a22696d616765222c226e616d65223a22646f742e706e67222c226d656469615f74797065223a22696d6167652f706e67222c2264617461223a224150383d227d5d7d7d
21	2	1798706022768757	\\x737461747573	\\x	\\x7b22737461747573223a2272756e6e696e67227d
21	3	1798706022768786	\\x7374617274	\\x74616c6b6572	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275657d
21	4	1798706022769044	\\x7374617274	\\x74616c6b65722f7475726e2d312f636f6d70616374	\\x7b226b696e64223a22636f6d70616374696f6e222c22656666656374223a2267726f7570227d
21	5	1798706022769053	\\x656e64	\\x74616c6b65722f7475726e2d312f636f6d70616374	\\x7b226f7574707574223a7b2266726f6d223a332c226f70656e696e67223a226f6e65227d7d
21	6	1798706022769172	\\x7374617274	\\x74616c6b65722f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c22696e707574223a7b22696e737472756374696f6e73223a2265336230633434323938666331633134222c22746f6f6c73223a2265336230633434323938666331633134222c226d65737361676573223a2264626534393865313136636533353934222c2273657474696e6773223a2234343133366661333535623336373861227d7d
21	7	1798706022769201	\\x656e64	\\x74616c6b65722f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a35332c226f75747075745f746f6b656e73223a332c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a22746872656520666f7572227d5d7d2c2273746f70223a22656e64227d7d
17	8	1798706022771275	\\x7475726e	\\x	\\x7b2276223a312c2272756e223a22666f7572222c227374617274223a362c226d65737361676573223a5b7b22726f6c65223a2275736572222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a22666f7572227d2c7b226b696e64223a22696d616765222c226e616d65223a22646f742e706e67222c226d656469615f74797065223a22696d6167652f706e67222c2264617461223a224150383d227d5d7d2c7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a22746872656520666f7572227d5d7d5d2c2276696577223a7b2266726f6d223a332c226f70656e696e67223a226f6e65227d2c226261636b223a342c226e6f6e6365223a226e3235366e7566726f64336d227d
21	8	1798706022771542	\\x656e64	\\x74616c6b6572	\\x7b226f7574707574223a7b2274657874223a22746872656520666f7572222c2273746f70223a22656e64227d7d
21	9	1798706022771556	\\x737461747573	\\x	\\x7b22737461747573223a22646f6e65227d
12	32	1798706022772328	\\x6e6f7465	\\x	\\x7b226e616d65223a2273636f7265222c2276616c7565223a302e357d
22	1	1798706022772936	\\x72756e	\\x	\\x7b2276223a312c22656e747279223a22636c65726b222c226e6f6e6365223a2241504a52594e345257465334564d4e564345514a463749423247222c226c6162656c73223a7b2275736572223a2237227d2c2274656e616e74223a2261636d65222c22666f726b5f6f66223a22646f6e65222c22696e68657269746564223a31372c2272656461637473223a5b2263617264222c22656d61696c222c226962616e222c226970222c2270686f6e65222c22736563726574222c2273736e225d2c22696e707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d7d
22	2	1798706022731177	\\x737461747573	\\x	\\x7b22737461747573223a2272756e6e696e67227d
22	3	1798706022731213	\\x7374617274	\\x636c65726b	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275657d
22	4	1798706022731234	\\x7374617274	\\x636c65726b2f696e707574	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
22	5	1798706022731244	\\x656e64	\\x636c65726b2f696e707574	\\x7b226f7574707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d7d
22	6	1798706022731438	\\x7374617274	\\x636c65726b2f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2238303237326536336466333063386438222c22746f6f6c73223a2265643637666364373132623963393036222c226d65737361676573223a2238656664346232366563653639336462222c2273657474696e6773223a2234343133366661333535623336373861222c22696e737472756374696f6e735f74657874223a2248616e646c65206f72646572732e222c22746f6f6c5f6e616d6573223a5b22706f6c696379222c22636861726765222c22726566756e64225d7d7d
22	7	1798706022731480	\\x656e64	\\x636c65726b2f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a31312c226f75747075745f746f6b656e73223a31322c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2263616c6c222c226964223a2263616c6c5f31222c226e616d65223a22706f6c696379222c2261726773223a7b22696e707574223a2252657475726e733f227d7d2c7b226b696e64223a2263616c6c222c226964223a2263616c6c5f32222c226e616d65223a22636861726765222c2261726773223a7b226f72646572223a393030373139393235343734303939337d7d5d7d2c2273746f70223a22746f6f6c5f63616c6c73227d7d
22	8	1798706022731492	\\x7374617274	\\x636c65726b2f7475726e2d312f636865636b	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
22	9	1798706022731505	\\x656e64	\\x636c65726b2f7475726e2d312f636865636b	\\x7b226f7574707574223a7b2261726773223a5b7b22696e707574223a2252657475726e733f227d2c7b226f72646572223a393030373139393235343734303939337d5d7d7d
22	10	1798706022731591	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d31	\\x7b226b696e64223a22746f6f6c222c226e616d65223a22706f6c696379222c22656666656374223a2267726f7570222c2263616c6c5f6964223a2263616c6c5f31222c22696e707574223a7b22696e707574223a2252657475726e733f227d7d
22	11	1798706022731611	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c696379	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275652c2268656c64223a747275652c22696e707574223a7b2274657874223a2252657475726e733f227d7d
22	12	1798706022731642	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c6963792f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2265336230633434323938666331633134222c22746f6f6c73223a2265336230633434323938666331633134222c226d65737361676573223a2235396266636338333863666230363364222c2273657474696e6773223a2234343133366661333535623336373861227d7d
22	13	1798706022731662	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c6963792f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a332c226f75747075745f746f6b656e73223a382c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a22726561736f6e696e67222c2274657874223a22497420697320696e207468652068616e64626f6f6b2e227d2c7b226b696e64223a2274657874222c2274657874223a2233302064617973227d5d7d2c2273746f70223a22656e64227d7d
22	14	1798706022731677	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c696379	\\x7b226f7574707574223a7b2274657874223a2233302064617973222c2273746f70223a22656e64227d7d
22	15	1798706022731698	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d31	\\x7b226f7574707574223a7b2274657874223a2233302064617973222c2273746f70223a22656e64227d7d
22	16	1798706022731702	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d32	\\x7b226b696e64223a22746f6f6c222c226e616d65223a22636861726765222c22656666656374223a227772697465222c2263616c6c5f6964223a2263616c6c5f32222c22696e707574223a7b226f72646572223a393030373139393235343734303939337d7d
22	17	1798706022733858	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d32	\\x7b226f7574707574223a7b2274657874223a226368617267652039303037313939323534373430393933227d7d
\.


--
-- Data for Name: synth_texts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.synth_texts (space, key, number, value, text, tokens) FROM stdin;
synth.tenant/acme/docs	returns	4105	\\x31	\\x50617263656c73206172652072657475726e65642077697468696e20333020646179732c20746f2074686520636166c3a920696e20e5a4a7e998aa2e	'§31e3e51fa37c10301' '§31e3e51fa37c10cafe1' '§31e3e51fa37c10dai1' '§31e3e51fa37c10parcel1' '§31e3e51fa37c10return1' '§31e3e51fa37c10within1' '§31e3e51fa37c10大1' '§31e3e51fa37c10大阪1' '§31e3e51fa37c10阪1'
synth.tenant/acme/docs	shipping	8198	\\x32	\\x412070617263656c20736869707320746f6461792e2045766572792070617263656c20697320747261636b65642e	'§31e3e51fa37c10everi1' '§31e3e51fa37c10parcel2' '§31e3e51fa37c10ship1' '§31e3e51fa37c10todai1' '§31e3e51fa37c10track1'
\.


--
-- Data for Name: synth_unposted; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.synth_unposted (n, account) FROM stdin;
\.


--
-- Data for Name: synth_usage; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.synth_usage (label, day, tenant, value, agent, model, runs, errors, unknown_cost, passed, flagged, blocked, ended, microseconds, calls, input, output, cached, cache_write, nanodollars) FROM stdin;
	20818			clerk		1	0	0	0	0	0	0	0	0	0	0	0	0	0
	20818			clerk	test	4	1	0	0	0	0	2	16172	13	198	116	0	0	0
	20818			quote		1	0	0	0	0	0	0	0	0	0	0	0	0	0
	20818			talker	test	4	0	0	0	0	0	4	30415	4	111	9	0	0	0
	20818	acme		clerk		1	0	0	0	0	0	0	0	0	0	0	0	0	0
	20818	acme		clerk	test	4	1	0	0	0	0	2	8163	13	198	116	0	0	0
	20818	acme		quote		1	0	0	0	0	0	0	0	0	0	0	0	0	0
	20818	acme		talker	test	4	0	0	0	0	0	4	12706	4	111	9	0	0	0
thread	20818		talk	talker	test	4	0	0	0	0	0	4	30415	4	111	9	0	0	0
thread	20818	acme	talk	talker	test	4	0	0	0	0	0	4	12706	4	111	9	0	0	0
user	20818		7	clerk		1	0	0	0	0	0	0	0	0	0	0	0	0	0
user	20818		7	clerk	test	1	0	0	0	0	0	1	13939	4	92	42	0	0	0
user	20818	acme	7	clerk		1	0	0	0	0	0	0	0	0	0	0	0	0	0
user	20818	acme	7	clerk	test	1	0	0	0	0	0	1	4765	4	92	42	0	0	0
\.


--
-- Data for Name: synth_vectors; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.synth_vectors (space, key, embedding, value) FROM stdin;
notes/shared	b493d48364afe44d	[1,0,0]	\\x7b226964223a2262343933643438333634616665343464222c2274657874223a2262616e616e61222c2274696d65223a22323032362d31322d33315430383a33333a34322e3635323234393434385a227d
notes/shared	873ac9ffea4dd04f	[0,1,0]	\\x7b226964223a2238373361633966666561346464303466222c2274657874223a22636865657365222c2274696d65223a22323032362d31322d33315430383a33333a34322e3636303032303037375a227d
synth.tenant/acme/notes/shared	b493d48364afe44d	[1,0,0]	\\x7b226964223a2262343933643438333634616665343464222c2274657874223a2262616e616e61222c2274696d65223a22323032362d31322d33315430383a33333a34322e3737383138393032345a227d
synth.tenant/acme/notes/shared	873ac9ffea4dd04f	[0,1,0]	\\x7b226964223a2238373361633966666561346464303466222c2274657874223a22636865657365222c2274696d65223a22323032362d31322d33315430383a33333a34322e3737383339383639365a227d
\.


--
-- Data for Name: synth_words; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.synth_words (id, created, words) FROM stdin;
done	1798706022508807	'30' '9007199254740993' 'charge' 'days' 'email' 'of' 'order' 'refund' 'the' '§run'
paused	1798706022524948	'email' 'of' 'order' 'refund' 'the' '§run'
doubt	1798706022533943	'email' 'of' 'order' 'refund' 'the' '§run'
failed	1798706022542211	'email' 'of' 'order' 'refund' 'the' '§run'
graph	1798706022546207	'0' 'note' 'price' '§run'
one	1798706022551558	'one' '§run'
two	1798706022573468	'one' 'two' '§run'
three	1798706022580949	'three' 'two' '§run'
four	1798706022585984	'four' 'three' '§run'
fork	1798706022593445	'email' 'of' 'order' 'refund' 'the' '§run'
synth.tenant/acme/done	1798706022731147	'30' '9007199254740993' 'charge' 'days' 'email' 'of' 'order' 'refund' 'the' '§synth.tenant/acme/run'
synth.tenant/acme/paused	1798706022737850	'email' 'of' 'order' 'refund' 'the' '§synth.tenant/acme/run'
synth.tenant/acme/doubt	1798706022743085	'email' 'of' 'order' 'refund' 'the' '§synth.tenant/acme/run'
synth.tenant/acme/failed	1798706022745645	'email' 'of' 'order' 'refund' 'the' '§synth.tenant/acme/run'
synth.tenant/acme/graph	1798706022749882	'0' 'note' 'price' '§synth.tenant/acme/run'
synth.tenant/acme/one	1798706022752327	'one' '§synth.tenant/acme/run'
synth.tenant/acme/two	1798706022759890	'one' 'two' '§synth.tenant/acme/run'
synth.tenant/acme/three	1798706022762860	'three' 'two' '§synth.tenant/acme/run'
synth.tenant/acme/four	1798706022768739	'four' 'three' '§synth.tenant/acme/run'
synth.tenant/acme/fork	1798706022772936	'email' 'of' 'order' 'refund' 'the' '§synth.tenant/acme/run'
\.


--
-- Name: synth_logs_n_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.synth_logs_n_seq', 22, true);


--
-- Name: synth_migrations_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.synth_migrations_id_seq', 3, true);


--
-- Name: synth_posts_n_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.synth_posts_n_seq', 1, false);


--
-- Name: synth_text_serials; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.synth_text_serials', 2, true);


--
-- Name: synth_unposted_n_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.synth_unposted_n_seq', 38, true);


--
-- Name: synth_accounts synth_accounts_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.synth_accounts
    ADD CONSTRAINT synth_accounts_pkey PRIMARY KEY (key);


--
-- Name: synth_claims synth_claims_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.synth_claims
    ADD CONSTRAINT synth_claims_pkey PRIMARY KEY (id);


--
-- Name: synth_kv synth_kv_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.synth_kv
    ADD CONSTRAINT synth_kv_pkey PRIMARY KEY (space, key);


--
-- Name: synth_logs synth_logs_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.synth_logs
    ADD CONSTRAINT synth_logs_pkey PRIMARY KEY (id);


--
-- Name: synth_migrations synth_migrations_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.synth_migrations
    ADD CONSTRAINT synth_migrations_pkey PRIMARY KEY (id);


--
-- Name: synth_owners synth_owners_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.synth_owners
    ADD CONSTRAINT synth_owners_pkey PRIMARY KEY (name);


--
-- Name: synth_posts synth_posts_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.synth_posts
    ADD CONSTRAINT synth_posts_pkey PRIMARY KEY (id, key);


--
-- Name: synth_records synth_records_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.synth_records
    ADD CONSTRAINT synth_records_pkey PRIMARY KEY (log, seq);


--
-- Name: synth_texts synth_texts_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.synth_texts
    ADD CONSTRAINT synth_texts_pkey PRIMARY KEY (space, key);


--
-- Name: synth_unposted synth_unposted_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.synth_unposted
    ADD CONSTRAINT synth_unposted_pkey PRIMARY KEY (n);


--
-- Name: synth_usage synth_usage_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.synth_usage
    ADD CONSTRAINT synth_usage_pkey PRIMARY KEY (label, day, tenant, value, agent, model);


--
-- Name: synth_vectors synth_vectors_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.synth_vectors
    ADD CONSTRAINT synth_vectors_pkey PRIMARY KEY (space, key);


--
-- Name: synth_words synth_words_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.synth_words
    ADD CONSTRAINT synth_words_pkey PRIMARY KEY (id);


--
-- Name: synth_claims_owner_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX synth_claims_owner_idx ON public.synth_claims USING btree (owner);


--
-- Name: synth_logs_kind_created_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX synth_logs_kind_created_id_idx ON public.synth_logs USING btree (kind, created, id);


--
-- Name: synth_logs_kind_name_created_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX synth_logs_kind_name_created_id_idx ON public.synth_logs USING btree (kind, name, created, id);


--
-- Name: synth_logs_kind_status_created_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX synth_logs_kind_status_created_id_idx ON public.synth_logs USING btree (kind, status, created, id);


--
-- Name: synth_logs_labels_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX synth_logs_labels_idx ON public.synth_logs USING gin (labels jsonb_path_ops);


--
-- Name: synth_logs_status_created_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX synth_logs_status_created_id_idx ON public.synth_logs USING btree (status, created, id) WHERE (status = ANY (ARRAY['queued'::text, 'running'::text, 'interrupted'::text]));


--
-- Name: synth_logs_wake_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX synth_logs_wake_idx ON public.synth_logs USING btree (wake) WHERE (wake IS NOT NULL);


--
-- Name: synth_texts_space_number_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX synth_texts_space_number_idx ON public.synth_texts USING btree (space, number);


--
-- Name: synth_texts_tokens_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX synth_texts_tokens_idx ON public.synth_texts USING gin (tokens);


--
-- Name: synth_words_words_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX synth_words_words_idx ON public.synth_words USING gin (words);


--
-- Name: synth_posts synth_posts_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.synth_posts
    ADD CONSTRAINT synth_posts_id_fkey FOREIGN KEY (id) REFERENCES public.synth_logs(id) ON DELETE CASCADE;


--
-- Name: synth_words synth_words_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.synth_words
    ADD CONSTRAINT synth_words_id_fkey FOREIGN KEY (id) REFERENCES public.synth_logs(id) ON DELETE CASCADE;


--
-- PostgreSQL database dump complete
--

\unrestrict fixed

