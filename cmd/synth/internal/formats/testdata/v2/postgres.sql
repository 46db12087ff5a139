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
663ea0a097a4960fafd96f79790e9	{"key": "663ea0a097a4960fafd96f79790e9", "agent": "clerk", "lines": [{"day": 20818, "sums": [1, 0, 0, 0, 0, 0, 1, 11642, 4, 92, 42, 0, 0, 0], "model": "test"}], "labels": {"user": "7"}, "tenant": ""}
663ea0a09b0c456c450e6b6263521	{"key": "663ea0a09b0c456c450e6b6263521", "agent": "clerk", "lines": [{"day": 20818, "sums": [1, 0, 0, 0, 0, 0, 0, 0, 3, 46, 27, 0, 0, 0], "model": "test"}], "tenant": ""}
663ea0a09c26948769c82fab26a27	{"key": "663ea0a09c26948769c82fab26a27", "agent": "clerk", "lines": [{"day": 20818, "sums": [1, 0, 0, 0, 0, 0, 0, 0, 3, 46, 27, 0, 0, 0], "model": "test"}], "tenant": ""}
663ea0a09d5b94d3dc44b6b80f12a	{"key": "663ea0a09d5b94d3dc44b6b80f12a", "agent": "clerk", "lines": [{"day": 20818, "sums": [1, 1, 0, 0, 0, 0, 1, 2229, 3, 14, 20, 0, 0, 0], "model": "test"}], "tenant": ""}
663ea0a09e3383df2c7d4564a6253	{"key": "663ea0a09e3383df2c7d4564a6253", "agent": "quote", "lines": [{"day": 20818, "sums": [1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], "model": ""}], "tenant": ""}
663ea0a09efe52c2e8f882a43a075	{"key": "663ea0a09efe52c2e8f882a43a075", "agent": "talker", "lines": [{"day": 20818, "sums": [1, 0, 0, 0, 0, 0, 1, 7738, 1, 1, 1, 0, 0, 0], "model": "test"}], "labels": {"thread": "talk"}, "tenant": ""}
663ea0a0a188f926f70a2a493d787	{"key": "663ea0a0a188f926f70a2a493d787", "agent": "talker", "lines": [{"day": 20818, "sums": [1, 0, 0, 0, 0, 0, 1, 3713, 1, 5, 2, 0, 0, 0], "model": "test"}], "labels": {"thread": "talk"}, "tenant": ""}
663ea0a0a30f9c7ee7ed7b48164f8	{"key": "663ea0a0a30f9c7ee7ed7b48164f8", "agent": "talker", "lines": [{"day": 20818, "sums": [1, 0, 0, 0, 0, 0, 1, 3448, 1, 52, 3, 0, 0, 0], "model": "test"}], "labels": {"thread": "talk"}, "tenant": ""}
663ea0a0a455df803b422df30cbbb	{"key": "663ea0a0a455df803b422df30cbbb", "agent": "talker", "lines": [{"day": 20818, "sums": [1, 0, 0, 0, 0, 0, 1, 3255, 1, 53, 3, 0, 0, 0], "model": "test"}], "labels": {"thread": "talk"}, "tenant": ""}
663ea0a0a5eb2d4aa6e0bcaf36ed3	{"key": "663ea0a0a5eb2d4aa6e0bcaf36ed3", "agent": "clerk", "lines": [{"day": 20818, "sums": [1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], "model": ""}], "labels": {"user": "7"}, "tenant": ""}
synth.tenant/acme/663ea0a0be6fed5ae8dbb9151f264	{"key": "synth.tenant/acme/663ea0a0be6fed5ae8dbb9151f264", "agent": "clerk", "lines": [{"day": 20818, "sums": [1, 0, 0, 0, 0, 0, 1, 7552, 4, 92, 42, 0, 0, 0], "model": "test"}], "labels": {"user": "7"}, "tenant": "acme"}
synth.tenant/acme/663ea0a0c0d41d598ca567a2390e1	{"key": "synth.tenant/acme/663ea0a0c0d41d598ca567a2390e1", "agent": "clerk", "lines": [{"day": 20818, "sums": [1, 0, 0, 0, 0, 0, 0, 0, 3, 46, 27, 0, 0, 0], "model": "test"}], "tenant": "acme"}
synth.tenant/acme/663ea0a0c2725c47eac8c59b55e89	{"key": "synth.tenant/acme/663ea0a0c2725c47eac8c59b55e89", "agent": "clerk", "lines": [{"day": 20818, "sums": [1, 0, 0, 0, 0, 0, 0, 0, 3, 46, 27, 0, 0, 0], "model": "test"}], "tenant": "acme"}
synth.tenant/acme/663ea0a0c383e3d46ff74dc89ed5c	{"key": "synth.tenant/acme/663ea0a0c383e3d46ff74dc89ed5c", "agent": "clerk", "lines": [{"day": 20818, "sums": [1, 1, 0, 0, 0, 0, 1, 2112, 3, 14, 20, 0, 0, 0], "model": "test"}], "tenant": "acme"}
synth.tenant/acme/663ea0a0c44b857258b988ce8bc5f	{"key": "synth.tenant/acme/663ea0a0c44b857258b988ce8bc5f", "agent": "quote", "lines": [{"day": 20818, "sums": [1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], "model": ""}], "tenant": "acme"}
synth.tenant/acme/663ea0a0c55d13afeeef39034cd38	{"key": "synth.tenant/acme/663ea0a0c55d13afeeef39034cd38", "agent": "talker", "lines": [{"day": 20818, "sums": [1, 0, 0, 0, 0, 0, 1, 4835, 1, 1, 1, 0, 0, 0], "model": "test"}], "labels": {"thread": "talk"}, "tenant": "acme"}
synth.tenant/acme/663ea0a0c7016408bde4826468922	{"key": "synth.tenant/acme/663ea0a0c7016408bde4826468922", "agent": "talker", "lines": [{"day": 20818, "sums": [1, 0, 0, 0, 0, 0, 1, 2862, 1, 5, 2, 0, 0, 0], "model": "test"}], "labels": {"thread": "talk"}, "tenant": "acme"}
synth.tenant/acme/663ea0a0c83d8539c4e4beec58e77	{"key": "synth.tenant/acme/663ea0a0c83d8539c4e4beec58e77", "agent": "talker", "lines": [{"day": 20818, "sums": [1, 0, 0, 0, 0, 0, 1, 3555, 1, 52, 3, 0, 0, 0], "model": "test"}], "labels": {"thread": "talk"}, "tenant": "acme"}
synth.tenant/acme/663ea0a0c9b421f1346941ae2e632	{"key": "synth.tenant/acme/663ea0a0c9b421f1346941ae2e632", "agent": "talker", "lines": [{"day": 20818, "sums": [1, 0, 0, 0, 0, 0, 1, 3120, 1, 53, 3, 0, 0, 0], "model": "test"}], "labels": {"thread": "talk"}, "tenant": "acme"}
synth.tenant/acme/663ea0a0cb3035c32b0e305687759	{"key": "synth.tenant/acme/663ea0a0cb3035c32b0e305687759", "agent": "clerk", "lines": [{"day": 20818, "sums": [1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], "model": ""}], "labels": {"user": "7"}, "tenant": "acme"}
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
synth/keys	66743da0eb92cd4c408ece8a6baadd23b90c8da97853759a7cd6a84bd0611b44	\\x7b226e616d65223a22726561646572222c2273636f706573223a5b2272656164225d2c2263726561746564223a22323032362d31322d33315430383a34353a30322e3236313532323033325a227d	5020799194921129704
synth/bundle-content	6022e9ff7c5dbcc69265bd8c45acd411de0a994eec2f3920eb64be7b2d5a44d5/0	\\x1f8b08000000000000ffec54c18e9b3010cd99af18f95c214396ace4637fa35a455e185877b18dec495354f1ef954d0351449243d3566d7917c76fc2cc3c8fe6f9ded05baaa551357a4a3f7b6b368f06e79cef9e9ee2c939bf3cb33c2f4ebf473edbf222df007f78270b3878926ec37fbad6a5b8bf04df1200565ba7253101d9877035522313c0b07cb32c325fd079654d20a52cb6bb6a8b3b591563503668685f5a53ab860908190198b615b6e103424ff18f81945ff764dfd17826809f918ad049523606327e0af9de13ea7de7acee427fec23c2ab5358a72c0118627992aec1188c8da4bdd4edd8181a727d6795a190f5534c3976b72432b2efca5453aa995e1203c08eca54f6c804e471e613ef09d1c9d736142077c0b3806c706e2672a5d59d2c83f629f154f1c7fd259e4302f0324ab6b68d59c66b8326bc1e56f3eb2fa8bb39c46b63bcae7d6994378779779ca3c22119923fbd14ff11e69df97535eef83fe7c5f385ff67d973b6faffef40300a01c12692b8e802c29a27ca787287e84a5ec0b4a6eb66ae58b162c5bf82ef010000ffff275025ea000e0000	\N
synth/bundles	echo@aa536d3e6ad5	\\x7b226e616d65223a226563686f222c2276657273696f6e223a22616135333664336536616435222c22646967657374223a2236303232653966663763356462636336393236356264386334356163643431316465306139393465656332663339323065623634626537623264356134346435222c2273697a65223a3431322c226465706c6f796564223a22323032362d31322d33315430383a34353a30322e3236323638343238315a222c226279223a226170692d6b6579222c2263757272656e74223a66616c73652c226d616e6966657374223a7b22666f726d6174223a312c226e616d65223a226563686f222c2276657273696f6e223a22616135333664336536616435222c226167656e745f636f6e666967223a7b226d6f64656c223a2274657374222c226d61785f746f6b656e73223a302c226d61785f697465726174696f6e73223a3130302c2273797374656d5f70726f6d7074223a2242652062726965662e227d2c22746172676574223a226167656e742e79616d6c222c22656e747279706f696e7473223a5b7b226e616d65223a226563686f222c226b696e64223a226167656e74222c226d6f64656c223a2274657374222c2277696e646f77223a3230303030302c22737465657261626c65223a747275652c22737461676573223a5b22636f6d70616374696f6e222c226d6f64656c225d7d5d2c22746f6f6c73223a5b5d2c2267656e657261746564223a7b226e616d65223a226563686f222c2276657273696f6e223a22616135333664336536616435222c226167656e745f636f6e666967223a7b226d6f64656c223a2274657374222c226d61785f746f6b656e73223a302c226d61785f697465726174696f6e73223a3130302c2273797374656d5f70726f6d7074223a2242652062726965662e227d7d7d7d	5992086318922182080
synth/bundle-current	echo	\\x616135333664336536616435	\N
synth/documents/prompts	greeting	\\x7b226e616d65223a226772656574696e67222c227265766973696f6e223a312c2275706461746564223a22323032362d31322d33315430383a34353a30322e3236343639363832355a222c2276616c7565223a7b2274657874223a2248656c6c6f2c207b7b6e616d657d7d227d7d	\N
synth.tenant/acme/data/shared	ordersé	\\x7b227072696365223a332c226e6f7465223a22227d	\N
synth.tenant/acme/synth/budgets	all	\\x5b7b226c6162656c223a2275736572222c22706572223a226d6f6e7468222c22746f6b656e73223a313039393531313632373737367d5d	\N
\.


--
-- Data for Name: synth_logs; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.synth_logs (n, id, kind, name, status, labels, wake, created, updated, seq, summary) FROM stdin;
11	fork	run	clerk	paused	{"user": "7"}	\N	1798706702212786	1798706702213226	18	\\x7b22696e707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d2c22636f73745f757364223a302c226c6174656e63795f6e73223a3434303030302c22666f726b5f6f66223a22646f6e65227d
15	synth.tenant/acme/failed	synth.tenant/acme/run	clerk	failed	{}	\N	1798706702334014	1798706702336126	21	\\x7b22696e707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d2c227573616765223a7b22696e7075745f746f6b656e73223a31342c226f75747075745f746f6b656e73223a32302c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f73745f757364223a302c226c6174656e63795f6e73223a323131323030302c226572726f72223a7b226b696e64223a2261757468222c226d657373616765223a22746573743a207363726970746564206661696c7572653a2061757468222c2273756767657374696f6e223a22227d7d
20	synth.tenant/acme/three	synth.tenant/acme/run	talker	done	{"thread": "talk"}	\N	1798706702353368	1798706702356923	9	\\x7b22696e707574223a7b2274657874223a227468726565227d2c2274657874223a2274776f207468726565222c227573616765223a7b22696e7075745f746f6b656e73223a35322c226f75747075745f746f6b656e73223a332c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f73745f757364223a302c226c6174656e63795f6e73223a333535353030302c227468726561645f6964223a2274616c6b227d
2	paused	run	clerk	paused	{}	\N	1798706702168260	1798706702171061	23	\\x7b22696e707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d2c227573616765223a7b22696e7075745f746f6b656e73223a34362c226f75747075745f746f6b656e73223a32372c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f73745f757364223a302c226c6174656e63795f6e73223a323830313030302c2270656e64696e67223a5b7b226964223a22323964616364656235636239222c226b696e64223a22617070726f76616c222c2273746570223a22636c65726b2f7475726e2d322f746f6f6c2d31222c22746f6f6c223a22726566756e64222c2263616c6c5f6964223a2263616c6c5f31222c2261726773223a6e756c6c2c2270726f6d7074223a22416c6c6f77207468652063616c6c20746f20726566756e643f227d5d7d
16	synth.tenant/acme/graph	synth.tenant/acme/run	quote	paused	{}	\N	1798706702337208	1798706702338988	10	\\x7b22696e707574223a7b2274657874223a227b5c2270726963655c223a302c5c226e6f74655c223a5c225c227d227d2c22636f73745f757364223a302c226c6174656e63795f6e73223a313738303030302c2270656e64696e67223a5b7b226964223a22366239636531636565613738222c226b696e64223a227175657374696f6e222c2273746570223a2271756f74652f7265766965772f6e6f7465222c22746f6f6c223a22222c2261726773223a6e756c6c2c2270726f6d7074223a22416e79206e6f74653f227d5d7d
3	doubt	run	clerk	paused	{"synth.in_doubt": "true"}	\N	1798706702172777	1798706702175903	24	\\x7b22696e707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d2c227573616765223a7b22696e7075745f746f6b656e73223a34362c226f75747075745f746f6b656e73223a32372c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f73745f757364223a302c226c6174656e63795f6e73223a333132363030302c2270656e64696e67223a5b7b226964223a22613333373265366539646566222c226b696e64223a22696e5f646f756274222c2273746570223a22636c65726b2f7475726e2d322f746f6f6c2d31222c22746f6f6c223a22726566756e64222c2261726773223a6e756c6c2c2270726f6d7074223a22726566756e64206d6179206f72206d6179206e6f7420686176652074616b656e206566666563743a20697420636f756c64206e6f742074656c6c2e227d5d7d
4	failed	run	clerk	failed	{}	\N	1798706702177721	1798706702179950	21	\\x7b22696e707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d2c227573616765223a7b22696e7075745f746f6b656e73223a31342c226f75747075745f746f6b656e73223a32302c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f73745f757364223a302c226c6174656e63795f6e73223a323232393030302c226572726f72223a7b226b696e64223a2261757468222c226d657373616765223a22746573743a207363726970746564206661696c7572653a2061757468222c2273756767657374696f6e223a22227d7d
5	graph	run	quote	paused	{}	\N	1798706702181176	1798706702182322	10	\\x7b22696e707574223a7b2274657874223a227b5c2270726963655c223a302c5c226e6f74655c223a5c225c227d227d2c22636f73745f757364223a302c226c6174656e63795f6e73223a313134363030302c2270656e64696e67223a5b7b226964223a22366239636531636565613738222c226b696e64223a227175657374696f6e222c2273746570223a2271756f74652f7265766965772f6e6f7465222c22746f6f6c223a22222c2261726773223a6e756c6c2c2270726f6d7074223a22416e79206e6f74653f227d5d7d
7	one	run	talker	done	{"thread": "talk"}	\N	1798706702184421	1798706702192159	7	\\x7b22696e707574223a7b2274657874223a226f6e65227d2c2274657874223a226f6e65222c227573616765223a7b22696e7075745f746f6b656e73223a312c226f75747075745f746f6b656e73223a312c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f73745f757364223a302c226c6174656e63795f6e73223a373733383030302c227468726561645f6964223a2274616c6b227d
13	synth.tenant/acme/paused	synth.tenant/acme/run	clerk	paused	{}	\N	1798706702323009	1798706702327622	23	\\x7b22696e707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d2c227573616765223a7b22696e7075745f746f6b656e73223a34362c226f75747075745f746f6b656e73223a32372c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f73745f757364223a302c226c6174656e63795f6e73223a343631333030302c2270656e64696e67223a5b7b226964223a22323964616364656235636239222c226b696e64223a22617070726f76616c222c2273746570223a22636c65726b2f7475726e2d322f746f6f6c2d31222c22746f6f6c223a22726566756e64222c2263616c6c5f6964223a2263616c6c5f31222c2261726773223a6e756c6c2c2270726f6d7074223a22416c6c6f77207468652063616c6c20746f20726566756e643f227d5d7d
8	two	run	talker	done	{"thread": "talk"}	\N	1798706702194831	1798706702198544	7	\\x7b22696e707574223a7b2274657874223a2274776f227d2c2274657874223a226f6e652074776f222c227573616765223a7b22696e7075745f746f6b656e73223a352c226f75747075745f746f6b656e73223a322c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f73745f757364223a302c226c6174656e63795f6e73223a333731333030302c227468726561645f6964223a2274616c6b227d
9	three	run	talker	done	{"thread": "talk"}	\N	1798706702201081	1798706702204529	9	\\x7b22696e707574223a7b2274657874223a227468726565227d2c2274657874223a2274776f207468726565222c227573616765223a7b22696e7075745f746f6b656e73223a35322c226f75747075745f746f6b656e73223a332c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f73745f757364223a302c226c6174656e63795f6e73223a333434383030302c227468726561645f6964223a2274616c6b227d
14	synth.tenant/acme/doubt	synth.tenant/acme/run	clerk	paused	{"synth.in_doubt": "true"}	\N	1798706702329637	1798706702332614	24	\\x7b22696e707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d2c227573616765223a7b22696e7075745f746f6b656e73223a34362c226f75747075745f746f6b656e73223a32372c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f73745f757364223a302c226c6174656e63795f6e73223a323937373030302c2270656e64696e67223a5b7b226964223a22613333373265366539646566222c226b696e64223a22696e5f646f756274222c2273746570223a22636c65726b2f7475726e2d322f746f6f6c2d31222c22746f6f6c223a22726566756e64222c2261726773223a6e756c6c2c2270726f6d7074223a22726566756e64206d6179206f72206d6179206e6f7420686176652074616b656e206566666563743a20697420636f756c64206e6f742074656c6c2e227d5d7d
6	thread/talk	thread	one		{}	\N	1798706702183781	1798706702208852	8	\N
10	four	run	talker	done	{"thread": "talk"}	\N	1798706702206301	1798706702209556	9	\\x7b22696e707574223a7b2274657874223a22666f7572227d2c2274657874223a22746872656520666f7572222c227573616765223a7b22696e7075745f746f6b656e73223a35332c226f75747075745f746f6b656e73223a332c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f73745f757364223a302c226c6174656e63795f6e73223a333235353030302c227468726561645f6964223a2274616c6b227d
1	done	run	clerk	done	{"user": "7"}	\N	1798706702154313	1798706702211393	32	\\x7b22696e707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d2c2274657874223a22333020646179733b2063686172676520393030373139393235343734303939333b20726566756e642039303037313939323534373430393933222c227573616765223a7b22696e7075745f746f6b656e73223a39322c226f75747075745f746f6b656e73223a34322c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f73745f757364223a302c226c6174656e63795f6e73223a31313634323030307d
19	synth.tenant/acme/two	synth.tenant/acme/run	talker	done	{"thread": "talk"}	\N	1798706702348310	1798706702351172	7	\\x7b22696e707574223a7b2274657874223a2274776f227d2c2274657874223a226f6e652074776f222c227573616765223a7b22696e7075745f746f6b656e73223a352c226f75747075745f746f6b656e73223a322c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f73745f757364223a302c226c6174656e63795f6e73223a323836323030302c227468726561645f6964223a2274616c6b227d
18	synth.tenant/acme/one	synth.tenant/acme/run	talker	done	{"thread": "talk"}	\N	1798706702341585	1798706702346420	7	\\x7b22696e707574223a7b2274657874223a226f6e65227d2c2274657874223a226f6e65222c227573616765223a7b22696e7075745f746f6b656e73223a312c226f75747075745f746f6b656e73223a312c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f73745f757364223a302c226c6174656e63795f6e73223a343833353030302c227468726561645f6964223a2274616c6b227d
12	synth.tenant/acme/done	synth.tenant/acme/run	clerk	done	{"user": "7"}	\N	1798706702313214	1798706702364219	32	\\x7b22696e707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d2c2274657874223a22333020646179733b2063686172676520393030373139393235343734303939333b20726566756e642039303037313939323534373430393933222c227573616765223a7b22696e7075745f746f6b656e73223a39322c226f75747075745f746f6b656e73223a34322c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f73745f757364223a302c226c6174656e63795f6e73223a373535323030307d
17	synth.tenant/acme/thread/talk	synth.tenant/acme/thread	one		{}	\N	1798706702340725	1798706702361816	8	\N
21	synth.tenant/acme/four	synth.tenant/acme/run	talker	done	{"thread": "talk"}	\N	1798706702359362	1798706702362482	9	\\x7b22696e707574223a7b2274657874223a22666f7572227d2c2274657874223a22746872656520666f7572222c227573616765223a7b22696e7075745f746f6b656e73223a35332c226f75747075745f746f6b656e73223a332c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f73745f757364223a302c226c6174656e63795f6e73223a333132303030302c227468726561645f6964223a2274616c6b227d
22	synth.tenant/acme/fork	synth.tenant/acme/run	clerk	paused	{"user": "7"}	\N	1798706702365443	1798706702365967	18	\\x7b22696e707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d2c22636f73745f757364223a302c226c6174656e63795f6e73223a3532343030302c22666f726b5f6f66223a22646f6e65227d
\.


--
-- Data for Name: synth_migrations; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.synth_migrations (id, version_id, is_applied, tstamp) FROM stdin;
1	0	t	2026-12-31 08:45:02.090054
2	1	t	2026-12-31 08:45:02.097102
3	2	t	2026-12-31 08:45:02.120844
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
1	1	1798706702154313	\\x72756e	\\x	\\x7b2276223a312c22656e747279223a22636c65726b222c226e6f6e6365223a225a4f425042574f5241455245354a464e4e443545453553513553222c226c6162656c73223a7b2275736572223a2237227d2c2272656461637473223a5b2263617264222c22656d61696c222c226962616e222c226970222c2270686f6e65222c22736563726574222c2273736e225d2c22696e707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d7d
1	2	1798706702154336	\\x737461747573	\\x	\\x7b22737461747573223a2272756e6e696e67227d
1	3	1798706702154378	\\x7374617274	\\x636c65726b	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275657d
1	4	1798706702154403	\\x7374617274	\\x636c65726b2f696e707574	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
1	5	1798706702154412	\\x656e64	\\x636c65726b2f696e707574	\\x7b226f7574707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d7d
1	6	1798706702154990	\\x7374617274	\\x636c65726b2f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2238303237326536336466333063386438222c22746f6f6c73223a2265643637666364373132623963393036222c226d65737361676573223a2238656664346232366563653639336462222c2273657474696e6773223a2234343133366661333535623336373861222c22696e737472756374696f6e735f74657874223a2248616e646c65206f72646572732e222c22746f6f6c5f6e616d6573223a5b22706f6c696379222c22636861726765222c22726566756e64225d7d7d
1	7	1798706702155092	\\x656e64	\\x636c65726b2f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a31312c226f75747075745f746f6b656e73223a31322c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2263616c6c222c226964223a2263616c6c5f31222c226e616d65223a22706f6c696379222c2261726773223a7b22696e707574223a2252657475726e733f227d7d2c7b226b696e64223a2263616c6c222c226964223a2263616c6c5f32222c226e616d65223a22636861726765222c2261726773223a7b226f72646572223a393030373139393235343734303939337d7d5d7d2c2273746f70223a22746f6f6c5f63616c6c73227d7d
1	8	1798706702155106	\\x7374617274	\\x636c65726b2f7475726e2d312f636865636b	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
1	9	1798706702155158	\\x656e64	\\x636c65726b2f7475726e2d312f636865636b	\\x7b226f7574707574223a7b2261726773223a5b7b22696e707574223a2252657475726e733f227d2c7b226f72646572223a393030373139393235343734303939337d5d7d7d
1	10	1798706702155281	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d31	\\x7b226b696e64223a22746f6f6c222c226e616d65223a22706f6c696379222c22656666656374223a2267726f7570222c2263616c6c5f6964223a2263616c6c5f31222c22696e707574223a7b22696e707574223a2252657475726e733f227d7d
1	11	1798706702155335	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c696379	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275652c2268656c64223a747275652c22696e707574223a7b2274657874223a2252657475726e733f227d7d
1	12	1798706702155361	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c6963792f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2265336230633434323938666331633134222c22746f6f6c73223a2265336230633434323938666331633134222c226d65737361676573223a2235396266636338333863666230363364222c2273657474696e6773223a2234343133366661333535623336373861227d7d
1	13	1798706702155381	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c6963792f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a332c226f75747075745f746f6b656e73223a382c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a22726561736f6e696e67222c2274657874223a22497420697320696e207468652068616e64626f6f6b2e227d2c7b226b696e64223a2274657874222c2274657874223a2233302064617973227d5d7d2c2273746f70223a22656e64227d7d
1	14	1798706702155428	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c696379	\\x7b226f7574707574223a7b2274657874223a2233302064617973222c2273746f70223a22656e64227d7d
1	15	1798706702155452	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d31	\\x7b226f7574707574223a7b2274657874223a2233302064617973222c2273746f70223a22656e64227d7d
1	16	1798706702155455	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d32	\\x7b226b696e64223a22746f6f6c222c226e616d65223a22636861726765222c22656666656374223a227772697465222c2263616c6c5f6964223a2263616c6c5f32222c22696e707574223a7b226f72646572223a393030373139393235343734303939337d7d
1	17	1798706702161842	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d32	\\x7b226f7574707574223a7b2274657874223a226368617267652039303037313939323534373430393933227d7d
1	18	1798706702163293	\\x7374617274	\\x636c65726b2f7475726e2d322f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2238303237326536336466333063386438222c22746f6f6c73223a2265643637666364373132623963393036222c226d65737361676573223a2265626232393535313331316563336463222c2273657474696e6773223a2234343133366661333535623336373861227d7d
1	19	1798706702163363	\\x656e64	\\x636c65726b2f7475726e2d322f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a33322c226f75747075745f746f6b656e73223a372c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2263616c6c222c226964223a2263616c6c5f31222c226e616d65223a22726566756e64222c2261726773223a7b226f72646572223a393030373139393235343734303939337d7d5d7d2c2273746f70223a22746f6f6c5f63616c6c73227d7d
1	20	1798706702163379	\\x7374617274	\\x636c65726b2f7475726e2d322f636865636b	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
1	21	1798706702163389	\\x656e64	\\x636c65726b2f7475726e2d322f636865636b	\\x7b226f7574707574223a7b2261726773223a5b7b226f72646572223a393030373139393235343734303939337d5d7d7d
1	22	1798706702163461	\\x7374617274	\\x636c65726b2f7475726e2d322f746f6f6c2d317e617070726f76616c	\\x7b226b696e64223a22617070726f76616c222c226e616d65223a22726566756e64222c22656666656374223a2267726f7570222c22696e707574223a7b226964223a22323964616364656235636239222c226b696e64223a22617070726f76616c222c2273746570223a22636c65726b2f7475726e2d322f746f6f6c2d31222c22746f6f6c223a22726566756e64222c2263616c6c5f6964223a2263616c6c5f31222c2261726773223a7b226f72646572223a393030373139393235343734303939337d2c2270726f6d7074223a22416c6c6f77207468652063616c6c20746f20726566756e643f222c22736368656d61223a7b2274797065223a226f626a656374222c2270726f70657274696573223a7b226f72646572223a7b2274797065223a22696e7465676572227d7d2c227265717569726564223a5b226f72646572225d2c226164646974696f6e616c50726f70657274696573223a66616c73657d7d7d
1	23	1798706702164223	\\x656e64	\\x636c65726b2f7475726e2d322f746f6f6c2d317e617070726f76616c	\\x7b226f7574707574223a7b226964223a22323964616364656235636239222c22616374696f6e223a22617070726f7665222c226279223a226f70657261746f72222c226174223a22323032362d31322d33315430383a34353a30322e3136343136343434355a227d7d
1	24	1798706702164258	\\x7374617274	\\x636c65726b2f7475726e2d322f746f6f6c2d31	\\x7b226b696e64223a22746f6f6c222c226e616d65223a22726566756e64222c22656666656374223a227772697465222c2263616c6c5f6964223a2263616c6c5f31222c22696e707574223a7b226f72646572223a393030373139393235343734303939337d7d
1	25	1798706702165138	\\x656e64	\\x636c65726b2f7475726e2d322f746f6f6c2d31	\\x7b226f7574707574223a7b2274657874223a22726566756e642039303037313939323534373430393933227d7d
1	26	1798706702165818	\\x7374617274	\\x636c65726b2f7475726e2d332f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2238303237326536336466333063386438222c22746f6f6c73223a2265643637666364373132623963393036222c226d65737361676573223a2230666438366430653039333464653263222c2273657474696e6773223a2234343133366661333535623336373861227d7d
1	27	1798706702165881	\\x656e64	\\x636c65726b2f7475726e2d332f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a34362c226f75747075745f746f6b656e73223a31352c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a22333020646179733b2063686172676520393030373139393235343734303939333b20726566756e642039303037313939323534373430393933227d5d7d2c2273746f70223a22656e64227d7d
1	28	1798706702165896	\\x7374617274	\\x636c65726b2f616e73776572	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
1	29	1798706702165929	\\x656e64	\\x636c65726b2f616e73776572	\\x7b226f7574707574223a7b2274657874223a22333020646179733b2063686172676520393030373139393235343734303939333b20726566756e642039303037313939323534373430393933227d7d
1	30	1798706702165948	\\x656e64	\\x636c65726b	\\x7b226f7574707574223a7b2274657874223a22333020646179733b2063686172676520393030373139393235343734303939333b20726566756e642039303037313939323534373430393933222c2273746f70223a22656e64227d7d
1	31	1798706702165955	\\x737461747573	\\x	\\x7b22737461747573223a22646f6e65227d
2	1	1798706702168260	\\x72756e	\\x	\\x7b2276223a312c22656e747279223a22636c65726b222c226e6f6e6365223a225059524b553437424556484852574d5056554436454f444f4c52222c2272656461637473223a5b2263617264222c22656d61696c222c226962616e222c226970222c2270686f6e65222c22736563726574222c2273736e225d2c22696e707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d7d
2	2	1798706702168274	\\x737461747573	\\x	\\x7b22737461747573223a2272756e6e696e67227d
2	3	1798706702168300	\\x7374617274	\\x636c65726b	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275657d
2	4	1798706702168321	\\x7374617274	\\x636c65726b2f696e707574	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
2	5	1798706702168330	\\x656e64	\\x636c65726b2f696e707574	\\x7b226f7574707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d7d
2	6	1798706702168538	\\x7374617274	\\x636c65726b2f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2238303237326536336466333063386438222c22746f6f6c73223a2265643637666364373132623963393036222c226d65737361676573223a2238656664346232366563653639336462222c2273657474696e6773223a2234343133366661333535623336373861222c22696e737472756374696f6e735f74657874223a2248616e646c65206f72646572732e222c22746f6f6c5f6e616d6573223a5b22706f6c696379222c22636861726765222c22726566756e64225d7d7d
2	7	1798706702168583	\\x656e64	\\x636c65726b2f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a31312c226f75747075745f746f6b656e73223a31322c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2263616c6c222c226964223a2263616c6c5f31222c226e616d65223a22706f6c696379222c2261726773223a7b22696e707574223a2252657475726e733f227d7d2c7b226b696e64223a2263616c6c222c226964223a2263616c6c5f32222c226e616d65223a22636861726765222c2261726773223a7b226f72646572223a393030373139393235343734303939337d7d5d7d2c2273746f70223a22746f6f6c5f63616c6c73227d7d
2	8	1798706702168593	\\x7374617274	\\x636c65726b2f7475726e2d312f636865636b	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
2	9	1798706702168600	\\x656e64	\\x636c65726b2f7475726e2d312f636865636b	\\x7b226f7574707574223a7b2261726773223a5b7b22696e707574223a2252657475726e733f227d2c7b226f72646572223a393030373139393235343734303939337d5d7d7d
2	10	1798706702168673	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d31	\\x7b226b696e64223a22746f6f6c222c226e616d65223a22706f6c696379222c22656666656374223a2267726f7570222c2263616c6c5f6964223a2263616c6c5f31222c22696e707574223a7b22696e707574223a2252657475726e733f227d7d
2	11	1798706702168691	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c696379	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275652c2268656c64223a747275652c22696e707574223a7b2274657874223a2252657475726e733f227d7d
2	12	1798706702168711	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c6963792f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2265336230633434323938666331633134222c22746f6f6c73223a2265336230633434323938666331633134222c226d65737361676573223a2235396266636338333863666230363364222c2273657474696e6773223a2234343133366661333535623336373861227d7d
2	13	1798706702168727	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c6963792f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a332c226f75747075745f746f6b656e73223a382c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a22726561736f6e696e67222c2274657874223a22497420697320696e207468652068616e64626f6f6b2e227d2c7b226b696e64223a2274657874222c2274657874223a2233302064617973227d5d7d2c2273746f70223a22656e64227d7d
2	14	1798706702168738	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c696379	\\x7b226f7574707574223a7b2274657874223a2233302064617973222c2273746f70223a22656e64227d7d
2	15	1798706702168752	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d31	\\x7b226f7574707574223a7b2274657874223a2233302064617973222c2273746f70223a22656e64227d7d
2	16	1798706702168755	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d32	\\x7b226b696e64223a22746f6f6c222c226e616d65223a22636861726765222c22656666656374223a227772697465222c2263616c6c5f6964223a2263616c6c5f32222c22696e707574223a7b226f72646572223a393030373139393235343734303939337d7d
2	17	1798706702170141	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d32	\\x7b226f7574707574223a7b2274657874223a226368617267652039303037313939323534373430393933227d7d
2	18	1798706702170686	\\x7374617274	\\x636c65726b2f7475726e2d322f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2238303237326536336466333063386438222c22746f6f6c73223a2265643637666364373132623963393036222c226d65737361676573223a2265626232393535313331316563336463222c2273657474696e6773223a2234343133366661333535623336373861227d7d
2	19	1798706702170831	\\x656e64	\\x636c65726b2f7475726e2d322f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a33322c226f75747075745f746f6b656e73223a372c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2263616c6c222c226964223a2263616c6c5f31222c226e616d65223a22726566756e64222c2261726773223a7b226f72646572223a393030373139393235343734303939337d7d5d7d2c2273746f70223a22746f6f6c5f63616c6c73227d7d
2	20	1798706702170840	\\x7374617274	\\x636c65726b2f7475726e2d322f636865636b	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
2	21	1798706702170911	\\x656e64	\\x636c65726b2f7475726e2d322f636865636b	\\x7b226f7574707574223a7b2261726773223a5b7b226f72646572223a393030373139393235343734303939337d5d7d7d
2	22	1798706702171013	\\x7374617274	\\x636c65726b2f7475726e2d322f746f6f6c2d317e617070726f76616c	\\x7b226b696e64223a22617070726f76616c222c226e616d65223a22726566756e64222c22656666656374223a2267726f7570222c22696e707574223a7b226964223a22323964616364656235636239222c226b696e64223a22617070726f76616c222c2273746570223a22636c65726b2f7475726e2d322f746f6f6c2d31222c22746f6f6c223a22726566756e64222c2263616c6c5f6964223a2263616c6c5f31222c2261726773223a7b226f72646572223a393030373139393235343734303939337d2c2270726f6d7074223a22416c6c6f77207468652063616c6c20746f20726566756e643f222c22736368656d61223a7b2274797065223a226f626a656374222c2270726f70657274696573223a7b226f72646572223a7b2274797065223a22696e7465676572227d7d2c227265717569726564223a5b226f72646572225d2c226164646974696f6e616c50726f70657274696573223a66616c73657d7d7d
2	23	1798706702171061	\\x737461747573	\\x	\\x7b22737461747573223a22706175736564222c2277616974696e67223a5b22636c65726b2f7475726e2d322f746f6f6c2d317e617070726f76616c225d7d
3	1	1798706702172777	\\x72756e	\\x	\\x7b2276223a312c22656e747279223a22636c65726b222c226e6f6e6365223a22495a4858484743454235465a5737344e43434d4d584b4c463345222c2272656461637473223a5b2263617264222c22656d61696c222c226962616e222c226970222c2270686f6e65222c22736563726574222c2273736e225d2c22696e707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d7d
3	2	1798706702172802	\\x737461747573	\\x	\\x7b22737461747573223a2272756e6e696e67227d
3	3	1798706702172873	\\x7374617274	\\x636c65726b	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275657d
3	4	1798706702172893	\\x7374617274	\\x636c65726b2f696e707574	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
3	5	1798706702172901	\\x656e64	\\x636c65726b2f696e707574	\\x7b226f7574707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d7d
3	6	1798706702173204	\\x7374617274	\\x636c65726b2f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2238303237326536336466333063386438222c22746f6f6c73223a2265643637666364373132623963393036222c226d65737361676573223a2238656664346232366563653639336462222c2273657474696e6773223a2234343133366661333535623336373861222c22696e737472756374696f6e735f74657874223a2248616e646c65206f72646572732e222c22746f6f6c5f6e616d6573223a5b22706f6c696379222c22636861726765222c22726566756e64225d7d7d
3	7	1798706702173242	\\x656e64	\\x636c65726b2f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a31312c226f75747075745f746f6b656e73223a31322c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2263616c6c222c226964223a2263616c6c5f31222c226e616d65223a22706f6c696379222c2261726773223a7b22696e707574223a2252657475726e733f227d7d2c7b226b696e64223a2263616c6c222c226964223a2263616c6c5f32222c226e616d65223a22636861726765222c2261726773223a7b226f72646572223a393030373139393235343734303939337d7d5d7d2c2273746f70223a22746f6f6c5f63616c6c73227d7d
3	8	1798706702173303	\\x7374617274	\\x636c65726b2f7475726e2d312f636865636b	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
3	9	1798706702173312	\\x656e64	\\x636c65726b2f7475726e2d312f636865636b	\\x7b226f7574707574223a7b2261726773223a5b7b22696e707574223a2252657475726e733f227d2c7b226f72646572223a393030373139393235343734303939337d5d7d7d
3	10	1798706702173379	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d31	\\x7b226b696e64223a22746f6f6c222c226e616d65223a22706f6c696379222c22656666656374223a2267726f7570222c2263616c6c5f6964223a2263616c6c5f31222c22696e707574223a7b22696e707574223a2252657475726e733f227d7d
3	11	1798706702173399	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c696379	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275652c2268656c64223a747275652c22696e707574223a7b2274657874223a2252657475726e733f227d7d
3	12	1798706702173422	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c6963792f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2265336230633434323938666331633134222c22746f6f6c73223a2265336230633434323938666331633134222c226d65737361676573223a2235396266636338333863666230363364222c2273657474696e6773223a2234343133366661333535623336373861227d7d
3	13	1798706702173440	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c6963792f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a332c226f75747075745f746f6b656e73223a382c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a22726561736f6e696e67222c2274657874223a22497420697320696e207468652068616e64626f6f6b2e227d2c7b226b696e64223a2274657874222c2274657874223a2233302064617973227d5d7d2c2273746f70223a22656e64227d7d
3	14	1798706702173452	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c696379	\\x7b226f7574707574223a7b2274657874223a2233302064617973222c2273746f70223a22656e64227d7d
3	15	1798706702173466	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d31	\\x7b226f7574707574223a7b2274657874223a2233302064617973222c2273746f70223a22656e64227d7d
3	16	1798706702173469	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d32	\\x7b226b696e64223a22746f6f6c222c226e616d65223a22636861726765222c22656666656374223a227772697465222c2263616c6c5f6964223a2263616c6c5f32222c22696e707574223a7b226f72646572223a393030373139393235343734303939337d7d
3	17	1798706702174563	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d32	\\x7b226f7574707574223a7b2274657874223a226368617267652039303037313939323534373430393933227d7d
3	18	1798706702175220	\\x7374617274	\\x636c65726b2f7475726e2d322f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2238303237326536336466333063386438222c22746f6f6c73223a2265643637666364373132623963393036222c226d65737361676573223a2265626232393535313331316563336463222c2273657474696e6773223a2234343133366661333535623336373861227d7d
3	19	1798706702175281	\\x656e64	\\x636c65726b2f7475726e2d322f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a33322c226f75747075745f746f6b656e73223a372c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2263616c6c222c226964223a2263616c6c5f31222c226e616d65223a22726566756e64222c2261726773223a7b226f72646572223a393030373139393235343734303939337d7d5d7d2c2273746f70223a22746f6f6c5f63616c6c73227d7d
3	20	1798706702175289	\\x7374617274	\\x636c65726b2f7475726e2d322f636865636b	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
3	21	1798706702175296	\\x656e64	\\x636c65726b2f7475726e2d322f636865636b	\\x7b226f7574707574223a7b2261726773223a5b7b226f72646572223a393030373139393235343734303939337d5d7d7d
3	22	1798706702175336	\\x7374617274	\\x636c65726b2f7475726e2d322f746f6f6c2d31	\\x7b226b696e64223a22746f6f6c222c226e616d65223a22726566756e64222c22656666656374223a227772697465222c2263616c6c5f6964223a2263616c6c5f31222c22696e707574223a7b226f72646572223a393030373139393235343734303939337d7d
3	23	1798706702175806	\\x7374617274	\\x636c65726b2f7475726e2d322f746f6f6c2d312f646f7562742d31	\\x7b226b696e64223a22696e5f646f756274222c226e616d65223a22726566756e64222c22656666656374223a2267726f7570222c22696e707574223a7b226964223a22613333373265366539646566222c226b696e64223a22696e5f646f756274222c2273746570223a22636c65726b2f7475726e2d322f746f6f6c2d31222c22746f6f6c223a22726566756e64222c2261726773223a7b226f72646572223a393030373139393235343734303939337d2c2270726f6d7074223a22726566756e64206d6179206f72206d6179206e6f7420686176652074616b656e206566666563743a20697420636f756c64206e6f742074656c6c2e227d7d
3	24	1798706702175903	\\x737461747573	\\x	\\x7b22737461747573223a22706175736564222c2277616974696e67223a5b22636c65726b2f7475726e2d322f746f6f6c2d312f646f7562742d31225d7d
4	1	1798706702177721	\\x72756e	\\x	\\x7b2276223a312c22656e747279223a22636c65726b222c226e6f6e6365223a22594c42344d474e41415a545151464e4532495144415649593241222c2272656461637473223a5b2263617264222c22656d61696c222c226962616e222c226970222c2270686f6e65222c22736563726574222c2273736e225d2c22696e707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d7d
4	2	1798706702177734	\\x737461747573	\\x	\\x7b22737461747573223a2272756e6e696e67227d
4	3	1798706702177755	\\x7374617274	\\x636c65726b	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275657d
4	4	1798706702177769	\\x7374617274	\\x636c65726b2f696e707574	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
4	5	1798706702177822	\\x656e64	\\x636c65726b2f696e707574	\\x7b226f7574707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d7d
4	6	1798706702178079	\\x7374617274	\\x636c65726b2f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2238303237326536336466333063386438222c22746f6f6c73223a2265643637666364373132623963393036222c226d65737361676573223a2238656664346232366563653639336462222c2273657474696e6773223a2234343133366661333535623336373861222c22696e737472756374696f6e735f74657874223a2248616e646c65206f72646572732e222c22746f6f6c5f6e616d6573223a5b22706f6c696379222c22636861726765222c22726566756e64225d7d7d
4	7	1798706702178174	\\x656e64	\\x636c65726b2f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a31312c226f75747075745f746f6b656e73223a31322c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2263616c6c222c226964223a2263616c6c5f31222c226e616d65223a22706f6c696379222c2261726773223a7b22696e707574223a2252657475726e733f227d7d2c7b226b696e64223a2263616c6c222c226964223a2263616c6c5f32222c226e616d65223a22636861726765222c2261726773223a7b226f72646572223a393030373139393235343734303939337d7d5d7d2c2273746f70223a22746f6f6c5f63616c6c73227d7d
4	8	1798706702178183	\\x7374617274	\\x636c65726b2f7475726e2d312f636865636b	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
4	9	1798706702178194	\\x656e64	\\x636c65726b2f7475726e2d312f636865636b	\\x7b226f7574707574223a7b2261726773223a5b7b22696e707574223a2252657475726e733f227d2c7b226f72646572223a393030373139393235343734303939337d5d7d7d
4	10	1798706702178308	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d31	\\x7b226b696e64223a22746f6f6c222c226e616d65223a22706f6c696379222c22656666656374223a2267726f7570222c2263616c6c5f6964223a2263616c6c5f31222c22696e707574223a7b22696e707574223a2252657475726e733f227d7d
4	11	1798706702178369	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c696379	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275652c2268656c64223a747275652c22696e707574223a7b2274657874223a2252657475726e733f227d7d
4	12	1798706702178390	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c6963792f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2265336230633434323938666331633134222c22746f6f6c73223a2265336230633434323938666331633134222c226d65737361676573223a2235396266636338333863666230363364222c2273657474696e6773223a2234343133366661333535623336373861227d7d
4	13	1798706702178456	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c6963792f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a332c226f75747075745f746f6b656e73223a382c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a22726561736f6e696e67222c2274657874223a22497420697320696e207468652068616e64626f6f6b2e227d2c7b226b696e64223a2274657874222c2274657874223a2233302064617973227d5d7d2c2273746f70223a22656e64227d7d
4	14	1798706702178470	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c696379	\\x7b226f7574707574223a7b2274657874223a2233302064617973222c2273746f70223a22656e64227d7d
4	15	1798706702178482	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d31	\\x7b226f7574707574223a7b2274657874223a2233302064617973222c2273746f70223a22656e64227d7d
4	16	1798706702178485	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d32	\\x7b226b696e64223a22746f6f6c222c226e616d65223a22636861726765222c22656666656374223a227772697465222c2263616c6c5f6964223a2263616c6c5f32222c22696e707574223a7b226f72646572223a393030373139393235343734303939337d7d
4	17	1798706702179500	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d32	\\x7b226f7574707574223a7b2274657874223a226368617267652039303037313939323534373430393933227d7d
4	18	1798706702179875	\\x7374617274	\\x636c65726b2f7475726e2d322f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2238303237326536336466333063386438222c22746f6f6c73223a2265643637666364373132623963393036222c226d65737361676573223a2265626232393535313331316563336463222c2273657474696e6773223a2234343133366661333535623336373861227d7d
4	19	1798706702179918	\\x656e64	\\x636c65726b2f7475726e2d322f6d6f64656c	\\x7b226572726f72223a7b226b696e64223a2261757468222c22636f6d706f6e656e74223a2274657374222c226d657373616765223a22746573743a207363726970746564206661696c7572653a2061757468222c2273756767657374696f6e223a22222c2273746570223a22636c65726b2f7475726e2d322f6d6f64656c227d2c226661637473223a7b22636175736573223a5b2273796e74682e4572726f724b696e642061757468225d2c2264657461696c5f74797065223a222a6c6c6d2e4572726f72222c2264657461696c223a7b224b696e64223a2261757468222c2250726f7669646572223a2274657374222c224d657373616765223a227363726970746564206661696c7572653a2061757468222c2253756767657374696f6e223a22222c22537461747573223a302c225265747279223a66616c73652c2252657472794166746572223a307d7d2c227573616765223a7b22696e7075745f746f6b656e73223a302c226f75747075745f746f6b656e73223a302c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d7d
4	20	1798706702179940	\\x656e64	\\x636c65726b	\\x7b226572726f72223a7b226b696e64223a2261757468222c22636f6d706f6e656e74223a2274657374222c226d657373616765223a22746573743a207363726970746564206661696c7572653a2061757468222c2273756767657374696f6e223a22222c2273746570223a22636c65726b2f7475726e2d322f6d6f64656c227d2c226661637473223a7b22636175736573223a5b2273796e74682e4572726f724b696e642061757468225d2c2264657461696c5f74797065223a222a6c6c6d2e4572726f72222c2264657461696c223a7b224b696e64223a2261757468222c2250726f7669646572223a2274657374222c224d657373616765223a227363726970746564206661696c7572653a2061757468222c2253756767657374696f6e223a22222c22537461747573223a302c225265747279223a66616c73652c2252657472794166746572223a307d2c2266726f6d223a5b22636c65726b2f7475726e2d322f6d6f64656c225d7d7d
4	21	1798706702179950	\\x737461747573	\\x	\\x7b22737461747573223a226661696c6564222c226572726f72223a7b226b696e64223a2261757468222c22636f6d706f6e656e74223a2274657374222c226d657373616765223a22746573743a207363726970746564206661696c7572653a2061757468222c2273756767657374696f6e223a22222c2273746570223a22636c65726b2f7475726e2d322f6d6f64656c227d7d
5	1	1798706702181176	\\x72756e	\\x	\\x7b2276223a312c22656e747279223a2271756f7465222c226e6f6e6365223a2243373550485744573242324f5542374c42585542523241583741222c22696e707574223a7b226a736f6e223a7b227072696365223a302c226e6f7465223a22227d7d7d
5	2	1798706702181186	\\x737461747573	\\x	\\x7b22737461747573223a2272756e6e696e67227d
5	3	1798706702181219	\\x7374617274	\\x71756f7465	\\x7b226b696e64223a226772617068222c22656666656374223a2267726f7570222c2272756e6e6572223a747275657d
5	4	1798706702181327	\\x7374617274	\\x71756f74652f7072696365	\\x7b226b696e64223a226e6f6465222c22656666656374223a2267726f7570222c22696e707574223a5b22225d7d
5	5	1798706702181335	\\x7374617274	\\x71756f74652f70726963652f72657365727665	\\x7b226b696e64223a2273746570222c22656666656374223a227772697465227d
5	6	1798706702181905	\\x656e64	\\x71756f74652f70726963652f72657365727665	\\x7b226f7574707574223a31327d
5	7	1798706702182226	\\x656e64	\\x71756f74652f7072696365	\\x7b226f7574707574223a7b226368616e676573223a7b227072696365223a7b22736574223a31327d7d2c22746f223a5b22726576696577225d7d7d
5	8	1798706702182260	\\x7374617274	\\x71756f74652f726576696577	\\x7b226b696e64223a226e6f6465222c22656666656374223a2267726f7570222c22696e707574223a5b227072696365225d7d
5	9	1798706702182280	\\x7374617274	\\x71756f74652f7265766965772f6e6f7465	\\x7b226b696e64223a227175657374696f6e222c22656666656374223a2267726f7570222c22696e707574223a7b226964223a22366239636531636565613738222c226b696e64223a227175657374696f6e222c2273746570223a2271756f74652f7265766965772f6e6f7465222c22746f6f6c223a22222c2261726773223a6e756c6c2c2270726f6d7074223a22416e79206e6f74653f222c22736368656d61223a7b2274797065223a22737472696e67227d7d7d
5	10	1798706702182322	\\x737461747573	\\x	\\x7b22737461747573223a22706175736564222c2277616974696e67223a5b2271756f74652f7265766965772f6e6f7465225d7d
6	1	1798706702183781	\\x6f70656e	\\x	\\x7b2276223a312c2272756e223a226f6e65227d
7	1	1798706702184421	\\x72756e	\\x	\\x7b2276223a312c22656e747279223a2274616c6b6572222c226e6f6e6365223a2241344d444e48413652355148554e514c4d37595549323552554f222c22746872656164223a2274616c6b222c22696e707574223a7b2274657874223a226f6e65222c2266696c6573223a5b7b226b696e64223a22696d616765222c226e616d65223a22646f742e706e67222c226d656469615f74797065223a22696d6167652f706e67222c2264617461223a224150383d227d5d7d7d
7	2	1798706702184435	\\x737461747573	\\x	\\x7b22737461747573223a2272756e6e696e67227d
7	3	1798706702184514	\\x7374617274	\\x74616c6b6572	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275657d
7	4	1798706702184857	\\x7374617274	\\x74616c6b65722f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c22696e707574223a7b22696e737472756374696f6e73223a2265336230633434323938666331633134222c22746f6f6c73223a2265336230633434323938666331633134222c226d65737361676573223a2262366363333766323932306161343534222c2273657474696e6773223a2234343133366661333535623336373861227d7d
7	5	1798706702184886	\\x656e64	\\x74616c6b65722f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a312c226f75747075745f746f6b656e73223a312c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a226f6e65227d5d7d2c2273746f70223a22656e64227d7d
6	2	1798706702191251	\\x7475726e	\\x	\\x7b2276223a312c2272756e223a226f6e65222c226d65737361676573223a5b7b22726f6c65223a2275736572222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a226f6e65227d2c7b226b696e64223a22696d616765222c226e616d65223a22646f742e706e67222c226d656469615f74797065223a22696d6167652f706e67222c2264617461223a224150383d227d5d7d2c7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a226f6e65227d5d7d5d2c226261636b223a322c226e6f6e6365223a22796538636b6d7a726f687363227d
7	6	1798706702192140	\\x656e64	\\x74616c6b6572	\\x7b226f7574707574223a7b2274657874223a226f6e65222c2273746f70223a22656e64227d7d
7	7	1798706702192159	\\x737461747573	\\x	\\x7b22737461747573223a22646f6e65227d
6	3	1798706702194311	\\x6f70656e	\\x	\\x7b2276223a312c2272756e223a2274776f222c226261636b223a327d
8	1	1798706702194831	\\x72756e	\\x	\\x7b2276223a312c22656e747279223a2274616c6b6572222c226e6f6e6365223a22335942544c515054444a435a45434b5242443743483745363551222c22746872656164223a2274616c6b222c227468726561645f736571223a322c227468726561645f6c656e223a322c22696e707574223a7b2274657874223a2274776f222c2266696c6573223a5b7b226b696e64223a22696d616765222c226e616d65223a22646f742e706e67222c226d656469615f74797065223a22696d6167652f706e67222c2264617461223a224150383d227d5d7d7d
8	2	1798706702194850	\\x737461747573	\\x	\\x7b22737461747573223a2272756e6e696e67227d
8	3	1798706702194930	\\x7374617274	\\x74616c6b6572	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275657d
8	4	1798706702196045	\\x7374617274	\\x74616c6b65722f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c22696e707574223a7b22696e737472756374696f6e73223a2265336230633434323938666331633134222c22746f6f6c73223a2265336230633434323938666331633134222c226d65737361676573223a2261646664323665616236653734663732222c2273657474696e6773223a2234343133366661333535623336373861227d7d
11	18	1798706702213226	\\x737461747573	\\x	\\x7b22737461747573223a22706175736564227d
15	4	1798706702334127	\\x7374617274	\\x636c65726b2f696e707574	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
8	5	1798706702196131	\\x656e64	\\x74616c6b65722f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a352c226f75747075745f746f6b656e73223a322c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a226f6e652074776f227d5d7d2c2273746f70223a22656e64227d7d
6	4	1798706702197958	\\x7475726e	\\x	\\x7b2276223a312c2272756e223a2274776f222c227374617274223a322c226d65737361676573223a5b7b22726f6c65223a2275736572222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a2274776f227d2c7b226b696e64223a22696d616765222c226e616d65223a22646f742e706e67222c226d656469615f74797065223a22696d6167652f706e67222c2264617461223a224150383d227d5d7d2c7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a226f6e652074776f227d5d7d5d2c226261636b223a322c226e6f6e6365223a2237776f687a613278646f6535227d
8	6	1798706702198491	\\x656e64	\\x74616c6b6572	\\x7b226f7574707574223a7b2274657874223a226f6e652074776f222c2273746f70223a22656e64227d7d
8	7	1798706702198544	\\x737461747573	\\x	\\x7b22737461747573223a22646f6e65227d
6	5	1798706702200501	\\x6f70656e	\\x	\\x7b2276223a312c2272756e223a227468726565222c226261636b223a347d
9	1	1798706702201081	\\x72756e	\\x	\\x7b2276223a312c22656e747279223a2274616c6b6572222c226e6f6e6365223a224e4b47544e475148434e415643464355484851594f4d524c5437222c22746872656164223a2274616c6b222c227468726561645f736571223a342c227468726561645f6c656e223a342c22696e707574223a7b2274657874223a227468726565222c2266696c6573223a5b7b226b696e64223a22696d616765222c226e616d65223a22646f742e706e67222c226d656469615f74797065223a22696d6167652f706e67222c2264617461223a224150383d227d5d7d7d
9	2	1798706702201097	\\x737461747573	\\x	\\x7b22737461747573223a2272756e6e696e67227d
9	3	1798706702201152	\\x7374617274	\\x74616c6b6572	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275657d
9	4	1798706702201843	\\x7374617274	\\x74616c6b65722f7475726e2d312f636f6d70616374	\\x7b226b696e64223a22636f6d70616374696f6e222c22656666656374223a2267726f7570227d
9	5	1798706702201860	\\x656e64	\\x74616c6b65722f7475726e2d312f636f6d70616374	\\x7b226f7574707574223a7b2266726f6d223a312c226f70656e696e67223a226f6e65227d7d
9	6	1798706702202056	\\x7374617274	\\x74616c6b65722f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c22696e707574223a7b22696e737472756374696f6e73223a2265336230633434323938666331633134222c22746f6f6c73223a2265336230633434323938666331633134222c226d65737361676573223a2237343632323163373266646234396666222c2273657474696e6773223a2234343133366661333535623336373861227d7d
9	7	1798706702202145	\\x656e64	\\x74616c6b65722f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a35322c226f75747075745f746f6b656e73223a332c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a2274776f207468726565227d5d7d2c2273746f70223a22656e64227d7d
6	6	1798706702203941	\\x7475726e	\\x	\\x7b2276223a312c2272756e223a227468726565222c227374617274223a342c226d65737361676573223a5b7b22726f6c65223a2275736572222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a227468726565227d2c7b226b696e64223a22696d616765222c226e616d65223a22646f742e706e67222c226d656469615f74797065223a22696d6167652f706e67222c2264617461223a224150383d227d5d7d2c7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a2274776f207468726565227d5d7d5d2c2276696577223a7b2266726f6d223a312c226f70656e696e67223a226f6e65227d2c226261636b223a322c226e6f6e6365223a22757837356631647975323570227d
9	8	1798706702204511	\\x656e64	\\x74616c6b6572	\\x7b226f7574707574223a7b2274657874223a2274776f207468726565222c2273746f70223a22656e64227d7d
9	9	1798706702204529	\\x737461747573	\\x	\\x7b22737461747573223a22646f6e65227d
6	7	1798706702205828	\\x6f70656e	\\x	\\x7b2276223a312c2272756e223a22666f7572222c226261636b223a367d
10	1	1798706702206301	\\x72756e	\\x	\\x7b2276223a312c22656e747279223a2274616c6b6572222c226e6f6e6365223a224d59414f4b514f43444a41335045415745425946543737495553222c22746872656164223a2274616c6b222c227468726561645f736571223a362c227468726561645f6c656e223a362c22696e707574223a7b2274657874223a22666f7572222c2266696c6573223a5b7b226b696e64223a22696d616765222c226e616d65223a22646f742e706e67222c226d656469615f74797065223a22696d6167652f706e67222c2264617461223a224150383d227d5d7d7d
10	2	1798706702206314	\\x737461747573	\\x	\\x7b22737461747573223a2272756e6e696e67227d
10	3	1798706702206346	\\x7374617274	\\x74616c6b6572	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275657d
10	4	1798706702207110	\\x7374617274	\\x74616c6b65722f7475726e2d312f636f6d70616374	\\x7b226b696e64223a22636f6d70616374696f6e222c22656666656374223a2267726f7570227d
10	5	1798706702207123	\\x656e64	\\x74616c6b65722f7475726e2d312f636f6d70616374	\\x7b226f7574707574223a7b2266726f6d223a332c226f70656e696e67223a226f6e65227d7d
10	6	1798706702207374	\\x7374617274	\\x74616c6b65722f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c22696e707574223a7b22696e737472756374696f6e73223a2265336230633434323938666331633134222c22746f6f6c73223a2265336230633434323938666331633134222c226d65737361676573223a2264626534393865313136636533353934222c2273657474696e6773223a2234343133366661333535623336373861227d7d
10	7	1798706702207405	\\x656e64	\\x74616c6b65722f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a35332c226f75747075745f746f6b656e73223a332c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a22746872656520666f7572227d5d7d2c2273746f70223a22656e64227d7d
6	8	1798706702208852	\\x7475726e	\\x	\\x7b2276223a312c2272756e223a22666f7572222c227374617274223a362c226d65737361676573223a5b7b22726f6c65223a2275736572222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a22666f7572227d2c7b226b696e64223a22696d616765222c226e616d65223a22646f742e706e67222c226d656469615f74797065223a22696d6167652f706e67222c2264617461223a224150383d227d5d7d2c7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a22746872656520666f7572227d5d7d5d2c2276696577223a7b2266726f6d223a332c226f70656e696e67223a226f6e65227d2c226261636b223a342c226e6f6e6365223a226d3177713566687378363369227d
10	8	1798706702209547	\\x656e64	\\x74616c6b6572	\\x7b226f7574707574223a7b2274657874223a22746872656520666f7572222c2273746f70223a22656e64227d7d
10	9	1798706702209556	\\x737461747573	\\x	\\x7b22737461747573223a22646f6e65227d
1	32	1798706702211393	\\x6e6f7465	\\x	\\x7b226e616d65223a2273636f7265222c2276616c7565223a302e357d
11	1	1798706702212786	\\x72756e	\\x	\\x7b2276223a312c22656e747279223a22636c65726b222c226e6f6e6365223a224644513334533744594654464444484e3651514d435833344a49222c226c6162656c73223a7b2275736572223a2237227d2c22666f726b5f6f66223a22646f6e65222c22696e68657269746564223a31372c2272656461637473223a5b2263617264222c22656d61696c222c226962616e222c226970222c2270686f6e65222c22736563726574222c2273736e225d2c22696e707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d7d
11	2	1798706702154336	\\x737461747573	\\x	\\x7b22737461747573223a2272756e6e696e67227d
11	3	1798706702154378	\\x7374617274	\\x636c65726b	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275657d
11	4	1798706702154403	\\x7374617274	\\x636c65726b2f696e707574	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
11	5	1798706702154412	\\x656e64	\\x636c65726b2f696e707574	\\x7b226f7574707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d7d
11	6	1798706702154990	\\x7374617274	\\x636c65726b2f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2238303237326536336466333063386438222c22746f6f6c73223a2265643637666364373132623963393036222c226d65737361676573223a2238656664346232366563653639336462222c2273657474696e6773223a2234343133366661333535623336373861222c22696e737472756374696f6e735f74657874223a2248616e646c65206f72646572732e222c22746f6f6c5f6e616d6573223a5b22706f6c696379222c22636861726765222c22726566756e64225d7d7d
11	7	1798706702155092	\\x656e64	\\x636c65726b2f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a31312c226f75747075745f746f6b656e73223a31322c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2263616c6c222c226964223a2263616c6c5f31222c226e616d65223a22706f6c696379222c2261726773223a7b22696e707574223a2252657475726e733f227d7d2c7b226b696e64223a2263616c6c222c226964223a2263616c6c5f32222c226e616d65223a22636861726765222c2261726773223a7b226f72646572223a393030373139393235343734303939337d7d5d7d2c2273746f70223a22746f6f6c5f63616c6c73227d7d
11	8	1798706702155106	\\x7374617274	\\x636c65726b2f7475726e2d312f636865636b	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
11	9	1798706702155158	\\x656e64	\\x636c65726b2f7475726e2d312f636865636b	\\x7b226f7574707574223a7b2261726773223a5b7b22696e707574223a2252657475726e733f227d2c7b226f72646572223a393030373139393235343734303939337d5d7d7d
11	10	1798706702155281	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d31	\\x7b226b696e64223a22746f6f6c222c226e616d65223a22706f6c696379222c22656666656374223a2267726f7570222c2263616c6c5f6964223a2263616c6c5f31222c22696e707574223a7b22696e707574223a2252657475726e733f227d7d
11	11	1798706702155335	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c696379	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275652c2268656c64223a747275652c22696e707574223a7b2274657874223a2252657475726e733f227d7d
11	12	1798706702155361	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c6963792f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2265336230633434323938666331633134222c22746f6f6c73223a2265336230633434323938666331633134222c226d65737361676573223a2235396266636338333863666230363364222c2273657474696e6773223a2234343133366661333535623336373861227d7d
11	13	1798706702155381	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c6963792f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a332c226f75747075745f746f6b656e73223a382c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a22726561736f6e696e67222c2274657874223a22497420697320696e207468652068616e64626f6f6b2e227d2c7b226b696e64223a2274657874222c2274657874223a2233302064617973227d5d7d2c2273746f70223a22656e64227d7d
11	14	1798706702155428	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c696379	\\x7b226f7574707574223a7b2274657874223a2233302064617973222c2273746f70223a22656e64227d7d
11	15	1798706702155452	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d31	\\x7b226f7574707574223a7b2274657874223a2233302064617973222c2273746f70223a22656e64227d7d
11	16	1798706702155455	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d32	\\x7b226b696e64223a22746f6f6c222c226e616d65223a22636861726765222c22656666656374223a227772697465222c2263616c6c5f6964223a2263616c6c5f32222c22696e707574223a7b226f72646572223a393030373139393235343734303939337d7d
11	17	1798706702161842	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d32	\\x7b226f7574707574223a7b2274657874223a226368617267652039303037313939323534373430393933227d7d
12	1	1798706702313214	\\x72756e	\\x	\\x7b2276223a312c22656e747279223a22636c65726b222c226e6f6e6365223a2259373442335650354a5459524c5a5152344c5132413652515a4c222c226c6162656c73223a7b2275736572223a2237227d2c2274656e616e74223a2261636d65222c2272656461637473223a5b2263617264222c22656d61696c222c226962616e222c226970222c2270686f6e65222c22736563726574222c2273736e225d2c22696e707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d7d
12	2	1798706702313232	\\x737461747573	\\x	\\x7b22737461747573223a2272756e6e696e67227d
12	3	1798706702313352	\\x7374617274	\\x636c65726b	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275657d
12	4	1798706702313377	\\x7374617274	\\x636c65726b2f696e707574	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
12	5	1798706702313388	\\x656e64	\\x636c65726b2f696e707574	\\x7b226f7574707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d7d
12	6	1798706702313589	\\x7374617274	\\x636c65726b2f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2238303237326536336466333063386438222c22746f6f6c73223a2265643637666364373132623963393036222c226d65737361676573223a2238656664346232366563653639336462222c2273657474696e6773223a2234343133366661333535623336373861222c22696e737472756374696f6e735f74657874223a2248616e646c65206f72646572732e222c22746f6f6c5f6e616d6573223a5b22706f6c696379222c22636861726765222c22726566756e64225d7d7d
12	7	1798706702313640	\\x656e64	\\x636c65726b2f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a31312c226f75747075745f746f6b656e73223a31322c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2263616c6c222c226964223a2263616c6c5f31222c226e616d65223a22706f6c696379222c2261726773223a7b22696e707574223a2252657475726e733f227d7d2c7b226b696e64223a2263616c6c222c226964223a2263616c6c5f32222c226e616d65223a22636861726765222c2261726773223a7b226f72646572223a393030373139393235343734303939337d7d5d7d2c2273746f70223a22746f6f6c5f63616c6c73227d7d
12	8	1798706702313653	\\x7374617274	\\x636c65726b2f7475726e2d312f636865636b	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
12	9	1798706702313664	\\x656e64	\\x636c65726b2f7475726e2d312f636865636b	\\x7b226f7574707574223a7b2261726773223a5b7b22696e707574223a2252657475726e733f227d2c7b226f72646572223a393030373139393235343734303939337d5d7d7d
12	10	1798706702313740	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d31	\\x7b226b696e64223a22746f6f6c222c226e616d65223a22706f6c696379222c22656666656374223a2267726f7570222c2263616c6c5f6964223a2263616c6c5f31222c22696e707574223a7b22696e707574223a2252657475726e733f227d7d
12	11	1798706702313774	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c696379	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275652c2268656c64223a747275652c22696e707574223a7b2274657874223a2252657475726e733f227d7d
12	12	1798706702313799	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c6963792f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2265336230633434323938666331633134222c22746f6f6c73223a2265336230633434323938666331633134222c226d65737361676573223a2235396266636338333863666230363364222c2273657474696e6773223a2234343133366661333535623336373861227d7d
12	13	1798706702313819	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c6963792f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a332c226f75747075745f746f6b656e73223a382c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a22726561736f6e696e67222c2274657874223a22497420697320696e207468652068616e64626f6f6b2e227d2c7b226b696e64223a2274657874222c2274657874223a2233302064617973227d5d7d2c2273746f70223a22656e64227d7d
12	14	1798706702313832	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c696379	\\x7b226f7574707574223a7b2274657874223a2233302064617973222c2273746f70223a22656e64227d7d
12	15	1798706702313849	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d31	\\x7b226f7574707574223a7b2274657874223a2233302064617973222c2273746f70223a22656e64227d7d
12	16	1798706702313852	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d32	\\x7b226b696e64223a22746f6f6c222c226e616d65223a22636861726765222c22656666656374223a227772697465222c2263616c6c5f6964223a2263616c6c5f32222c22696e707574223a7b226f72646572223a393030373139393235343734303939337d7d
12	17	1798706702316274	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d32	\\x7b226f7574707574223a7b2274657874223a226368617267652039303037313939323534373430393933227d7d
12	18	1798706702316937	\\x7374617274	\\x636c65726b2f7475726e2d322f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2238303237326536336466333063386438222c22746f6f6c73223a2265643637666364373132623963393036222c226d65737361676573223a2265626232393535313331316563336463222c2273657474696e6773223a2234343133366661333535623336373861227d7d
12	19	1798706702316994	\\x656e64	\\x636c65726b2f7475726e2d322f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a33322c226f75747075745f746f6b656e73223a372c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2263616c6c222c226964223a2263616c6c5f31222c226e616d65223a22726566756e64222c2261726773223a7b226f72646572223a393030373139393235343734303939337d7d5d7d2c2273746f70223a22746f6f6c5f63616c6c73227d7d
12	20	1798706702317006	\\x7374617274	\\x636c65726b2f7475726e2d322f636865636b	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
12	21	1798706702317014	\\x656e64	\\x636c65726b2f7475726e2d322f636865636b	\\x7b226f7574707574223a7b2261726773223a5b7b226f72646572223a393030373139393235343734303939337d5d7d7d
12	22	1798706702317112	\\x7374617274	\\x636c65726b2f7475726e2d322f746f6f6c2d317e617070726f76616c	\\x7b226b696e64223a22617070726f76616c222c226e616d65223a22726566756e64222c22656666656374223a2267726f7570222c22696e707574223a7b226964223a22323964616364656235636239222c226b696e64223a22617070726f76616c222c2273746570223a22636c65726b2f7475726e2d322f746f6f6c2d31222c22746f6f6c223a22726566756e64222c2263616c6c5f6964223a2263616c6c5f31222c2261726773223a7b226f72646572223a393030373139393235343734303939337d2c2270726f6d7074223a22416c6c6f77207468652063616c6c20746f20726566756e643f222c22736368656d61223a7b2274797065223a226f626a656374222c2270726f70657274696573223a7b226f72646572223a7b2274797065223a22696e7465676572227d7d2c227265717569726564223a5b226f72646572225d2c226164646974696f6e616c50726f70657274696573223a66616c73657d7d7d
12	23	1798706702317658	\\x656e64	\\x636c65726b2f7475726e2d322f746f6f6c2d317e617070726f76616c	\\x7b226f7574707574223a7b226964223a22323964616364656235636239222c22616374696f6e223a22617070726f7665222c226279223a226f70657261746f72222c226174223a22323032362d31322d33315430383a34353a30322e3331373537393632355a227d7d
12	24	1798706702317682	\\x7374617274	\\x636c65726b2f7475726e2d322f746f6f6c2d31	\\x7b226b696e64223a22746f6f6c222c226e616d65223a22726566756e64222c22656666656374223a227772697465222c2263616c6c5f6964223a2263616c6c5f31222c22696e707574223a7b226f72646572223a393030373139393235343734303939337d7d
12	25	1798706702318521	\\x656e64	\\x636c65726b2f7475726e2d322f746f6f6c2d31	\\x7b226f7574707574223a7b2274657874223a22726566756e642039303037313939323534373430393933227d7d
12	26	1798706702320359	\\x7374617274	\\x636c65726b2f7475726e2d332f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2238303237326536336466333063386438222c22746f6f6c73223a2265643637666364373132623963393036222c226d65737361676573223a2230666438366430653039333464653263222c2273657474696e6773223a2234343133366661333535623336373861227d7d
12	27	1798706702320459	\\x656e64	\\x636c65726b2f7475726e2d332f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a34362c226f75747075745f746f6b656e73223a31352c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a22333020646179733b2063686172676520393030373139393235343734303939333b20726566756e642039303037313939323534373430393933227d5d7d2c2273746f70223a22656e64227d7d
12	28	1798706702320481	\\x7374617274	\\x636c65726b2f616e73776572	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
12	29	1798706702320511	\\x656e64	\\x636c65726b2f616e73776572	\\x7b226f7574707574223a7b2274657874223a22333020646179733b2063686172676520393030373139393235343734303939333b20726566756e642039303037313939323534373430393933227d7d
12	30	1798706702320753	\\x656e64	\\x636c65726b	\\x7b226f7574707574223a7b2274657874223a22333020646179733b2063686172676520393030373139393235343734303939333b20726566756e642039303037313939323534373430393933222c2273746f70223a22656e64227d7d
12	31	1798706702320766	\\x737461747573	\\x	\\x7b22737461747573223a22646f6e65227d
13	1	1798706702323009	\\x72756e	\\x	\\x7b2276223a312c22656e747279223a22636c65726b222c226e6f6e6365223a2259363344534a57353442544b45474c49334546545654434d3757222c2274656e616e74223a2261636d65222c2272656461637473223a5b2263617264222c22656d61696c222c226962616e222c226970222c2270686f6e65222c22736563726574222c2273736e225d2c22696e707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d7d
13	2	1798706702323022	\\x737461747573	\\x	\\x7b22737461747573223a2272756e6e696e67227d
13	3	1798706702323047	\\x7374617274	\\x636c65726b	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275657d
13	4	1798706702323065	\\x7374617274	\\x636c65726b2f696e707574	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
13	5	1798706702323073	\\x656e64	\\x636c65726b2f696e707574	\\x7b226f7574707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d7d
13	6	1798706702323256	\\x7374617274	\\x636c65726b2f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2238303237326536336466333063386438222c22746f6f6c73223a2265643637666364373132623963393036222c226d65737361676573223a2238656664346232366563653639336462222c2273657474696e6773223a2234343133366661333535623336373861222c22696e737472756374696f6e735f74657874223a2248616e646c65206f72646572732e222c22746f6f6c5f6e616d6573223a5b22706f6c696379222c22636861726765222c22726566756e64225d7d7d
13	7	1798706702323299	\\x656e64	\\x636c65726b2f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a31312c226f75747075745f746f6b656e73223a31322c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2263616c6c222c226964223a2263616c6c5f31222c226e616d65223a22706f6c696379222c2261726773223a7b22696e707574223a2252657475726e733f227d7d2c7b226b696e64223a2263616c6c222c226964223a2263616c6c5f32222c226e616d65223a22636861726765222c2261726773223a7b226f72646572223a393030373139393235343734303939337d7d5d7d2c2273746f70223a22746f6f6c5f63616c6c73227d7d
13	8	1798706702323306	\\x7374617274	\\x636c65726b2f7475726e2d312f636865636b	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
13	9	1798706702323316	\\x656e64	\\x636c65726b2f7475726e2d312f636865636b	\\x7b226f7574707574223a7b2261726773223a5b7b22696e707574223a2252657475726e733f227d2c7b226f72646572223a393030373139393235343734303939337d5d7d7d
13	10	1798706702323384	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d31	\\x7b226b696e64223a22746f6f6c222c226e616d65223a22706f6c696379222c22656666656374223a2267726f7570222c2263616c6c5f6964223a2263616c6c5f31222c22696e707574223a7b22696e707574223a2252657475726e733f227d7d
13	11	1798706702323402	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c696379	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275652c2268656c64223a747275652c22696e707574223a7b2274657874223a2252657475726e733f227d7d
13	12	1798706702323424	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c6963792f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2265336230633434323938666331633134222c22746f6f6c73223a2265336230633434323938666331633134222c226d65737361676573223a2235396266636338333863666230363364222c2273657474696e6773223a2234343133366661333535623336373861227d7d
13	13	1798706702323450	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c6963792f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a332c226f75747075745f746f6b656e73223a382c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a22726561736f6e696e67222c2274657874223a22497420697320696e207468652068616e64626f6f6b2e227d2c7b226b696e64223a2274657874222c2274657874223a2233302064617973227d5d7d2c2273746f70223a22656e64227d7d
13	14	1798706702323459	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c696379	\\x7b226f7574707574223a7b2274657874223a2233302064617973222c2273746f70223a22656e64227d7d
13	15	1798706702323472	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d31	\\x7b226f7574707574223a7b2274657874223a2233302064617973222c2273746f70223a22656e64227d7d
13	16	1798706702323475	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d32	\\x7b226b696e64223a22746f6f6c222c226e616d65223a22636861726765222c22656666656374223a227772697465222c2263616c6c5f6964223a2263616c6c5f32222c22696e707574223a7b226f72646572223a393030373139393235343734303939337d7d
13	17	1798706702324533	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d32	\\x7b226f7574707574223a7b2274657874223a226368617267652039303037313939323534373430393933227d7d
13	18	1798706702327357	\\x7374617274	\\x636c65726b2f7475726e2d322f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2238303237326536336466333063386438222c22746f6f6c73223a2265643637666364373132623963393036222c226d65737361676573223a2265626232393535313331316563336463222c2273657474696e6773223a2234343133366661333535623336373861227d7d
13	19	1798706702327468	\\x656e64	\\x636c65726b2f7475726e2d322f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a33322c226f75747075745f746f6b656e73223a372c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2263616c6c222c226964223a2263616c6c5f31222c226e616d65223a22726566756e64222c2261726773223a7b226f72646572223a393030373139393235343734303939337d7d5d7d2c2273746f70223a22746f6f6c5f63616c6c73227d7d
13	20	1798706702327484	\\x7374617274	\\x636c65726b2f7475726e2d322f636865636b	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
13	21	1798706702327495	\\x656e64	\\x636c65726b2f7475726e2d322f636865636b	\\x7b226f7574707574223a7b2261726773223a5b7b226f72646572223a393030373139393235343734303939337d5d7d7d
13	22	1798706702327573	\\x7374617274	\\x636c65726b2f7475726e2d322f746f6f6c2d317e617070726f76616c	\\x7b226b696e64223a22617070726f76616c222c226e616d65223a22726566756e64222c22656666656374223a2267726f7570222c22696e707574223a7b226964223a22323964616364656235636239222c226b696e64223a22617070726f76616c222c2273746570223a22636c65726b2f7475726e2d322f746f6f6c2d31222c22746f6f6c223a22726566756e64222c2263616c6c5f6964223a2263616c6c5f31222c2261726773223a7b226f72646572223a393030373139393235343734303939337d2c2270726f6d7074223a22416c6c6f77207468652063616c6c20746f20726566756e643f222c22736368656d61223a7b2274797065223a226f626a656374222c2270726f70657274696573223a7b226f72646572223a7b2274797065223a22696e7465676572227d7d2c227265717569726564223a5b226f72646572225d2c226164646974696f6e616c50726f70657274696573223a66616c73657d7d7d
13	23	1798706702327622	\\x737461747573	\\x	\\x7b22737461747573223a22706175736564222c2277616974696e67223a5b22636c65726b2f7475726e2d322f746f6f6c2d317e617070726f76616c225d7d
14	1	1798706702329637	\\x72756e	\\x	\\x7b2276223a312c22656e747279223a22636c65726b222c226e6f6e6365223a224a444c4537324c43455858514359544545355259415953445250222c2274656e616e74223a2261636d65222c2272656461637473223a5b2263617264222c22656d61696c222c226962616e222c226970222c2270686f6e65222c22736563726574222c2273736e225d2c22696e707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d7d
14	2	1798706702329656	\\x737461747573	\\x	\\x7b22737461747573223a2272756e6e696e67227d
14	3	1798706702329720	\\x7374617274	\\x636c65726b	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275657d
14	4	1798706702329743	\\x7374617274	\\x636c65726b2f696e707574	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
14	5	1798706702329754	\\x656e64	\\x636c65726b2f696e707574	\\x7b226f7574707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d7d
14	6	1798706702330000	\\x7374617274	\\x636c65726b2f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2238303237326536336466333063386438222c22746f6f6c73223a2265643637666364373132623963393036222c226d65737361676573223a2238656664346232366563653639336462222c2273657474696e6773223a2234343133366661333535623336373861222c22696e737472756374696f6e735f74657874223a2248616e646c65206f72646572732e222c22746f6f6c5f6e616d6573223a5b22706f6c696379222c22636861726765222c22726566756e64225d7d7d
14	7	1798706702330059	\\x656e64	\\x636c65726b2f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a31312c226f75747075745f746f6b656e73223a31322c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2263616c6c222c226964223a2263616c6c5f31222c226e616d65223a22706f6c696379222c2261726773223a7b22696e707574223a2252657475726e733f227d7d2c7b226b696e64223a2263616c6c222c226964223a2263616c6c5f32222c226e616d65223a22636861726765222c2261726773223a7b226f72646572223a393030373139393235343734303939337d7d5d7d2c2273746f70223a22746f6f6c5f63616c6c73227d7d
14	8	1798706702330071	\\x7374617274	\\x636c65726b2f7475726e2d312f636865636b	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
14	9	1798706702330099	\\x656e64	\\x636c65726b2f7475726e2d312f636865636b	\\x7b226f7574707574223a7b2261726773223a5b7b22696e707574223a2252657475726e733f227d2c7b226f72646572223a393030373139393235343734303939337d5d7d7d
14	10	1798706702330177	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d31	\\x7b226b696e64223a22746f6f6c222c226e616d65223a22706f6c696379222c22656666656374223a2267726f7570222c2263616c6c5f6964223a2263616c6c5f31222c22696e707574223a7b22696e707574223a2252657475726e733f227d7d
14	11	1798706702330198	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c696379	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275652c2268656c64223a747275652c22696e707574223a7b2274657874223a2252657475726e733f227d7d
14	12	1798706702330225	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c6963792f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2265336230633434323938666331633134222c22746f6f6c73223a2265336230633434323938666331633134222c226d65737361676573223a2235396266636338333863666230363364222c2273657474696e6773223a2234343133366661333535623336373861227d7d
14	13	1798706702330243	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c6963792f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a332c226f75747075745f746f6b656e73223a382c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a22726561736f6e696e67222c2274657874223a22497420697320696e207468652068616e64626f6f6b2e227d2c7b226b696e64223a2274657874222c2274657874223a2233302064617973227d5d7d2c2273746f70223a22656e64227d7d
14	14	1798706702330256	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c696379	\\x7b226f7574707574223a7b2274657874223a2233302064617973222c2273746f70223a22656e64227d7d
14	15	1798706702330270	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d31	\\x7b226f7574707574223a7b2274657874223a2233302064617973222c2273746f70223a22656e64227d7d
14	16	1798706702330274	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d32	\\x7b226b696e64223a22746f6f6c222c226e616d65223a22636861726765222c22656666656374223a227772697465222c2263616c6c5f6964223a2263616c6c5f32222c22696e707574223a7b226f72646572223a393030373139393235343734303939337d7d
14	17	1798706702331217	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d32	\\x7b226f7574707574223a7b2274657874223a226368617267652039303037313939323534373430393933227d7d
14	18	1798706702331724	\\x7374617274	\\x636c65726b2f7475726e2d322f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2238303237326536336466333063386438222c22746f6f6c73223a2265643637666364373132623963393036222c226d65737361676573223a2265626232393535313331316563336463222c2273657474696e6773223a2234343133366661333535623336373861227d7d
14	19	1798706702331830	\\x656e64	\\x636c65726b2f7475726e2d322f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a33322c226f75747075745f746f6b656e73223a372c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2263616c6c222c226964223a2263616c6c5f31222c226e616d65223a22726566756e64222c2261726773223a7b226f72646572223a393030373139393235343734303939337d7d5d7d2c2273746f70223a22746f6f6c5f63616c6c73227d7d
14	20	1798706702331845	\\x7374617274	\\x636c65726b2f7475726e2d322f636865636b	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
14	21	1798706702331863	\\x656e64	\\x636c65726b2f7475726e2d322f636865636b	\\x7b226f7574707574223a7b2261726773223a5b7b226f72646572223a393030373139393235343734303939337d5d7d7d
14	22	1798706702331929	\\x7374617274	\\x636c65726b2f7475726e2d322f746f6f6c2d31	\\x7b226b696e64223a22746f6f6c222c226e616d65223a22726566756e64222c22656666656374223a227772697465222c2263616c6c5f6964223a2263616c6c5f31222c22696e707574223a7b226f72646572223a393030373139393235343734303939337d7d
14	23	1798706702332565	\\x7374617274	\\x636c65726b2f7475726e2d322f746f6f6c2d312f646f7562742d31	\\x7b226b696e64223a22696e5f646f756274222c226e616d65223a22726566756e64222c22656666656374223a2267726f7570222c22696e707574223a7b226964223a22613333373265366539646566222c226b696e64223a22696e5f646f756274222c2273746570223a22636c65726b2f7475726e2d322f746f6f6c2d31222c22746f6f6c223a22726566756e64222c2261726773223a7b226f72646572223a393030373139393235343734303939337d2c2270726f6d7074223a22726566756e64206d6179206f72206d6179206e6f7420686176652074616b656e206566666563743a20697420636f756c64206e6f742074656c6c2e227d7d
14	24	1798706702332614	\\x737461747573	\\x	\\x7b22737461747573223a22706175736564222c2277616974696e67223a5b22636c65726b2f7475726e2d322f746f6f6c2d312f646f7562742d31225d7d
15	1	1798706702334014	\\x72756e	\\x	\\x7b2276223a312c22656e747279223a22636c65726b222c226e6f6e6365223a2235594352495a4f42464c4b344c354b4a44484356344946334649222c2274656e616e74223a2261636d65222c2272656461637473223a5b2263617264222c22656d61696c222c226962616e222c226970222c2270686f6e65222c22736563726574222c2273736e225d2c22696e707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d7d
15	2	1798706702334049	\\x737461747573	\\x	\\x7b22737461747573223a2272756e6e696e67227d
15	3	1798706702334102	\\x7374617274	\\x636c65726b	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275657d
22	18	1798706702365967	\\x737461747573	\\x	\\x7b22737461747573223a22706175736564227d
15	5	1798706702334137	\\x656e64	\\x636c65726b2f696e707574	\\x7b226f7574707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d7d
15	6	1798706702334374	\\x7374617274	\\x636c65726b2f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2238303237326536336466333063386438222c22746f6f6c73223a2265643637666364373132623963393036222c226d65737361676573223a2238656664346232366563653639336462222c2273657474696e6773223a2234343133366661333535623336373861222c22696e737472756374696f6e735f74657874223a2248616e646c65206f72646572732e222c22746f6f6c5f6e616d6573223a5b22706f6c696379222c22636861726765222c22726566756e64225d7d7d
15	7	1798706702334432	\\x656e64	\\x636c65726b2f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a31312c226f75747075745f746f6b656e73223a31322c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2263616c6c222c226964223a2263616c6c5f31222c226e616d65223a22706f6c696379222c2261726773223a7b22696e707574223a2252657475726e733f227d7d2c7b226b696e64223a2263616c6c222c226964223a2263616c6c5f32222c226e616d65223a22636861726765222c2261726773223a7b226f72646572223a393030373139393235343734303939337d7d5d7d2c2273746f70223a22746f6f6c5f63616c6c73227d7d
15	8	1798706702334447	\\x7374617274	\\x636c65726b2f7475726e2d312f636865636b	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
15	9	1798706702334457	\\x656e64	\\x636c65726b2f7475726e2d312f636865636b	\\x7b226f7574707574223a7b2261726773223a5b7b22696e707574223a2252657475726e733f227d2c7b226f72646572223a393030373139393235343734303939337d5d7d7d
15	10	1798706702334533	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d31	\\x7b226b696e64223a22746f6f6c222c226e616d65223a22706f6c696379222c22656666656374223a2267726f7570222c2263616c6c5f6964223a2263616c6c5f31222c22696e707574223a7b22696e707574223a2252657475726e733f227d7d
15	11	1798706702334555	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c696379	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275652c2268656c64223a747275652c22696e707574223a7b2274657874223a2252657475726e733f227d7d
15	12	1798706702334588	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c6963792f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2265336230633434323938666331633134222c22746f6f6c73223a2265336230633434323938666331633134222c226d65737361676573223a2235396266636338333863666230363364222c2273657474696e6773223a2234343133366661333535623336373861227d7d
15	13	1798706702334608	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c6963792f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a332c226f75747075745f746f6b656e73223a382c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a22726561736f6e696e67222c2274657874223a22497420697320696e207468652068616e64626f6f6b2e227d2c7b226b696e64223a2274657874222c2274657874223a2233302064617973227d5d7d2c2273746f70223a22656e64227d7d
15	14	1798706702334643	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c696379	\\x7b226f7574707574223a7b2274657874223a2233302064617973222c2273746f70223a22656e64227d7d
15	15	1798706702334659	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d31	\\x7b226f7574707574223a7b2274657874223a2233302064617973222c2273746f70223a22656e64227d7d
15	16	1798706702334662	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d32	\\x7b226b696e64223a22746f6f6c222c226e616d65223a22636861726765222c22656666656374223a227772697465222c2263616c6c5f6964223a2263616c6c5f32222c22696e707574223a7b226f72646572223a393030373139393235343734303939337d7d
15	17	1798706702335691	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d32	\\x7b226f7574707574223a7b2274657874223a226368617267652039303037313939323534373430393933227d7d
15	18	1798706702336046	\\x7374617274	\\x636c65726b2f7475726e2d322f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2238303237326536336466333063386438222c22746f6f6c73223a2265643637666364373132623963393036222c226d65737361676573223a2265626232393535313331316563336463222c2273657474696e6773223a2234343133366661333535623336373861227d7d
15	19	1798706702336091	\\x656e64	\\x636c65726b2f7475726e2d322f6d6f64656c	\\x7b226572726f72223a7b226b696e64223a2261757468222c22636f6d706f6e656e74223a2274657374222c226d657373616765223a22746573743a207363726970746564206661696c7572653a2061757468222c2273756767657374696f6e223a22222c2273746570223a22636c65726b2f7475726e2d322f6d6f64656c227d2c226661637473223a7b22636175736573223a5b2273796e74682e4572726f724b696e642061757468225d2c2264657461696c5f74797065223a222a6c6c6d2e4572726f72222c2264657461696c223a7b224b696e64223a2261757468222c2250726f7669646572223a2274657374222c224d657373616765223a227363726970746564206661696c7572653a2061757468222c2253756767657374696f6e223a22222c22537461747573223a302c225265747279223a66616c73652c2252657472794166746572223a307d7d2c227573616765223a7b22696e7075745f746f6b656e73223a302c226f75747075745f746f6b656e73223a302c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d7d
15	20	1798706702336117	\\x656e64	\\x636c65726b	\\x7b226572726f72223a7b226b696e64223a2261757468222c22636f6d706f6e656e74223a2274657374222c226d657373616765223a22746573743a207363726970746564206661696c7572653a2061757468222c2273756767657374696f6e223a22222c2273746570223a22636c65726b2f7475726e2d322f6d6f64656c227d2c226661637473223a7b22636175736573223a5b2273796e74682e4572726f724b696e642061757468225d2c2264657461696c5f74797065223a222a6c6c6d2e4572726f72222c2264657461696c223a7b224b696e64223a2261757468222c2250726f7669646572223a2274657374222c224d657373616765223a227363726970746564206661696c7572653a2061757468222c2253756767657374696f6e223a22222c22537461747573223a302c225265747279223a66616c73652c2252657472794166746572223a307d2c2266726f6d223a5b22636c65726b2f7475726e2d322f6d6f64656c225d7d7d
15	21	1798706702336126	\\x737461747573	\\x	\\x7b22737461747573223a226661696c6564222c226572726f72223a7b226b696e64223a2261757468222c22636f6d706f6e656e74223a2274657374222c226d657373616765223a22746573743a207363726970746564206661696c7572653a2061757468222c2273756767657374696f6e223a22222c2273746570223a22636c65726b2f7475726e2d322f6d6f64656c227d7d
16	1	1798706702337208	\\x72756e	\\x	\\x7b2276223a312c22656e747279223a2271756f7465222c226e6f6e6365223a2248523255594f41374859524134444836554b3749353558595532222c2274656e616e74223a2261636d65222c22696e707574223a7b226a736f6e223a7b227072696365223a302c226e6f7465223a22227d7d7d
16	2	1798706702337220	\\x737461747573	\\x	\\x7b22737461747573223a2272756e6e696e67227d
16	3	1798706702337374	\\x7374617274	\\x71756f7465	\\x7b226b696e64223a226772617068222c22656666656374223a2267726f7570222c2272756e6e6572223a747275657d
16	4	1798706702337469	\\x7374617274	\\x71756f74652f7072696365	\\x7b226b696e64223a226e6f6465222c22656666656374223a2267726f7570222c22696e707574223a5b22225d7d
16	5	1798706702337478	\\x7374617274	\\x71756f74652f70726963652f72657365727665	\\x7b226b696e64223a2273746570222c22656666656374223a227772697465227d
16	6	1798706702338287	\\x656e64	\\x71756f74652f70726963652f72657365727665	\\x7b226f7574707574223a31327d
16	7	1798706702338819	\\x656e64	\\x71756f74652f7072696365	\\x7b226f7574707574223a7b226368616e676573223a7b227072696365223a7b22736574223a31327d7d2c22746f223a5b22726576696577225d7d7d
16	8	1798706702338866	\\x7374617274	\\x71756f74652f726576696577	\\x7b226b696e64223a226e6f6465222c22656666656374223a2267726f7570222c22696e707574223a5b227072696365225d7d
16	9	1798706702338888	\\x7374617274	\\x71756f74652f7265766965772f6e6f7465	\\x7b226b696e64223a227175657374696f6e222c22656666656374223a2267726f7570222c22696e707574223a7b226964223a22366239636531636565613738222c226b696e64223a227175657374696f6e222c2273746570223a2271756f74652f7265766965772f6e6f7465222c22746f6f6c223a22222c2261726773223a6e756c6c2c2270726f6d7074223a22416e79206e6f74653f222c22736368656d61223a7b2274797065223a22737472696e67227d7d7d
16	10	1798706702338988	\\x737461747573	\\x	\\x7b22737461747573223a22706175736564222c2277616974696e67223a5b2271756f74652f7265766965772f6e6f7465225d7d
17	1	1798706702340725	\\x6f70656e	\\x	\\x7b2276223a312c2272756e223a226f6e65227d
18	1	1798706702341585	\\x72756e	\\x	\\x7b2276223a312c22656e747279223a2274616c6b6572222c226e6f6e6365223a224f4655485a35425434414b41504241364d354b4c53544d485835222c2274656e616e74223a2261636d65222c22746872656164223a2274616c6b222c22696e707574223a7b2274657874223a226f6e65222c2266696c6573223a5b7b226b696e64223a22696d616765222c226e616d65223a22646f742e706e67222c226d656469615f74797065223a22696d6167652f706e67222c2264617461223a224150383d227d5d7d7d
18	2	1798706702341609	\\x737461747573	\\x	\\x7b22737461747573223a2272756e6e696e67227d
18	3	1798706702341640	\\x7374617274	\\x74616c6b6572	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275657d
18	4	1798706702342130	\\x7374617274	\\x74616c6b65722f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c22696e707574223a7b22696e737472756374696f6e73223a2265336230633434323938666331633134222c22746f6f6c73223a2265336230633434323938666331633134222c226d65737361676573223a2262366363333766323932306161343534222c2273657474696e6773223a2234343133366661333535623336373861227d7d
18	5	1798706702342239	\\x656e64	\\x74616c6b65722f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a312c226f75747075745f746f6b656e73223a312c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a226f6e65227d5d7d2c2273746f70223a22656e64227d7d
17	2	1798706702345712	\\x7475726e	\\x	\\x7b2276223a312c2272756e223a226f6e65222c226d65737361676573223a5b7b22726f6c65223a2275736572222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a226f6e65227d2c7b226b696e64223a22696d616765222c226e616d65223a22646f742e706e67222c226d656469615f74797065223a22696d6167652f706e67222c2264617461223a224150383d227d5d7d2c7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a226f6e65227d5d7d5d2c226261636b223a322c226e6f6e6365223a2232623977687a70327666327a66227d
18	6	1798706702346408	\\x656e64	\\x74616c6b6572	\\x7b226f7574707574223a7b2274657874223a226f6e65222c2273746f70223a22656e64227d7d
18	7	1798706702346420	\\x737461747573	\\x	\\x7b22737461747573223a22646f6e65227d
17	3	1798706702347835	\\x6f70656e	\\x	\\x7b2276223a312c2272756e223a2274776f222c226261636b223a327d
19	1	1798706702348310	\\x72756e	\\x	\\x7b2276223a312c22656e747279223a2274616c6b6572222c226e6f6e6365223a22504b495a41424e413341545935495641375a4554594f4d4d3458222c2274656e616e74223a2261636d65222c22746872656164223a2274616c6b222c227468726561645f736571223a322c227468726561645f6c656e223a322c22696e707574223a7b2274657874223a2274776f222c2266696c6573223a5b7b226b696e64223a22696d616765222c226e616d65223a22646f742e706e67222c226d656469615f74797065223a22696d6167652f706e67222c2264617461223a224150383d227d5d7d7d
19	2	1798706702348326	\\x737461747573	\\x	\\x7b22737461747573223a2272756e6e696e67227d
19	3	1798706702348354	\\x7374617274	\\x74616c6b6572	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275657d
19	4	1798706702348762	\\x7374617274	\\x74616c6b65722f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c22696e707574223a7b22696e737472756374696f6e73223a2265336230633434323938666331633134222c22746f6f6c73223a2265336230633434323938666331633134222c226d65737361676573223a2261646664323665616236653734663732222c2273657474696e6773223a2234343133366661333535623336373861227d7d
19	5	1798706702348794	\\x656e64	\\x74616c6b65722f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a352c226f75747075745f746f6b656e73223a322c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a226f6e652074776f227d5d7d2c2273746f70223a22656e64227d7d
17	4	1798706702350584	\\x7475726e	\\x	\\x7b2276223a312c2272756e223a2274776f222c227374617274223a322c226d65737361676573223a5b7b22726f6c65223a2275736572222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a2274776f227d2c7b226b696e64223a22696d616765222c226e616d65223a22646f742e706e67222c226d656469615f74797065223a22696d6167652f706e67222c2264617461223a224150383d227d5d7d2c7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a226f6e652074776f227d5d7d5d2c226261636b223a322c226e6f6e6365223a2233347077676665697738626176227d
19	6	1798706702351117	\\x656e64	\\x74616c6b6572	\\x7b226f7574707574223a7b2274657874223a226f6e652074776f222c2273746f70223a22656e64227d7d
19	7	1798706702351172	\\x737461747573	\\x	\\x7b22737461747573223a22646f6e65227d
17	5	1798706702352768	\\x6f70656e	\\x	\\x7b2276223a312c2272756e223a227468726565222c226261636b223a347d
20	1	1798706702353368	\\x72756e	\\x	\\x7b2276223a312c22656e747279223a2274616c6b6572222c226e6f6e6365223a22523258584f4537434b4736463259424b48504a5953424e355253222c2274656e616e74223a2261636d65222c22746872656164223a2274616c6b222c227468726561645f736571223a342c227468726561645f6c656e223a342c22696e707574223a7b2274657874223a227468726565222c2266696c6573223a5b7b226b696e64223a22696d616765222c226e616d65223a22646f742e706e67222c226d656469615f74797065223a22696d6167652f706e67222c2264617461223a224150383d227d5d7d7d
20	2	1798706702353384	\\x737461747573	\\x	\\x7b22737461747573223a2272756e6e696e67227d
20	3	1798706702353414	\\x7374617274	\\x74616c6b6572	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275657d
20	4	1798706702354227	\\x7374617274	\\x74616c6b65722f7475726e2d312f636f6d70616374	\\x7b226b696e64223a22636f6d70616374696f6e222c22656666656374223a2267726f7570227d
20	5	1798706702354242	\\x656e64	\\x74616c6b65722f7475726e2d312f636f6d70616374	\\x7b226f7574707574223a7b2266726f6d223a312c226f70656e696e67223a226f6e65227d7d
20	6	1798706702354517	\\x7374617274	\\x74616c6b65722f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c22696e707574223a7b22696e737472756374696f6e73223a2265336230633434323938666331633134222c22746f6f6c73223a2265336230633434323938666331633134222c226d65737361676573223a2237343632323163373266646234396666222c2273657474696e6773223a2234343133366661333535623336373861227d7d
20	7	1798706702354600	\\x656e64	\\x74616c6b65722f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a35322c226f75747075745f746f6b656e73223a332c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a2274776f207468726565227d5d7d2c2273746f70223a22656e64227d7d
17	6	1798706702356137	\\x7475726e	\\x	\\x7b2276223a312c2272756e223a227468726565222c227374617274223a342c226d65737361676573223a5b7b22726f6c65223a2275736572222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a227468726565227d2c7b226b696e64223a22696d616765222c226e616d65223a22646f742e706e67222c226d656469615f74797065223a22696d6167652f706e67222c2264617461223a224150383d227d5d7d2c7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a2274776f207468726565227d5d7d5d2c2276696577223a7b2266726f6d223a312c226f70656e696e67223a226f6e65227d2c226261636b223a322c226e6f6e6365223a22613678313661626e6d387177227d
20	8	1798706702356859	\\x656e64	\\x74616c6b6572	\\x7b226f7574707574223a7b2274657874223a2274776f207468726565222c2273746f70223a22656e64227d7d
20	9	1798706702356923	\\x737461747573	\\x	\\x7b22737461747573223a22646f6e65227d
17	7	1798706702358724	\\x6f70656e	\\x	\\x7b2276223a312c2272756e223a22666f7572222c226261636b223a367d
21	1	1798706702359362	\\x72756e	\\x	\\x7b2276223a312c22656e747279223a2274616c6b6572222c226e6f6e6365223a22504f424c48523742324d4f4b53533433515945484d504f533652222c2274656e616e74223a2261636d65222c22746872656164223a2274616c6b222c227468726561645f736571223a362c227468726561645f6c656e223a362c22696e707574223a7b2274657874223a22666f7572222c2266696c6573223a5b7b226b696e64223a22696d616765222c226e616d65223a22646f742e706e67222c226d656469615f74797065223a22696d6167652f706e67222c2264617461223a224150383d227d5d7d7d
21	2	1798706702359379	\\x737461747573	\\x	\\x7b22737461747573223a2272756e6e696e67227d
21	3	1798706702359413	\\x7374617274	\\x74616c6b6572	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275657d
21	4	1798706702360069	\\x7374617274	\\x74616c6b65722f7475726e2d312f636f6d70616374	\\x7b226b696e64223a22636f6d70616374696f6e222c22656666656374223a2267726f7570227d
21	5	1798706702360083	\\x656e64	\\x74616c6b65722f7475726e2d312f636f6d70616374	\\x7b226f7574707574223a7b2266726f6d223a332c226f70656e696e67223a226f6e65227d7d
21	6	1798706702360361	\\x7374617274	\\x74616c6b65722f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c22696e707574223a7b22696e737472756374696f6e73223a2265336230633434323938666331633134222c22746f6f6c73223a2265336230633434323938666331633134222c226d65737361676573223a2264626534393865313136636533353934222c2273657474696e6773223a2234343133366661333535623336373861227d7d
21	7	1798706702360439	\\x656e64	\\x74616c6b65722f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a35332c226f75747075745f746f6b656e73223a332c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a22746872656520666f7572227d5d7d2c2273746f70223a22656e64227d7d
17	8	1798706702361816	\\x7475726e	\\x	\\x7b2276223a312c2272756e223a22666f7572222c227374617274223a362c226d65737361676573223a5b7b22726f6c65223a2275736572222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a22666f7572227d2c7b226b696e64223a22696d616765222c226e616d65223a22646f742e706e67222c226d656469615f74797065223a22696d6167652f706e67222c2264617461223a224150383d227d5d7d2c7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2274657874222c2274657874223a22746872656520666f7572227d5d7d5d2c2276696577223a7b2266726f6d223a332c226f70656e696e67223a226f6e65227d2c226261636b223a342c226e6f6e6365223a2233736e6e6e707930646f663539227d
21	8	1798706702362407	\\x656e64	\\x74616c6b6572	\\x7b226f7574707574223a7b2274657874223a22746872656520666f7572222c2273746f70223a22656e64227d7d
21	9	1798706702362482	\\x737461747573	\\x	\\x7b22737461747573223a22646f6e65227d
12	32	1798706702364219	\\x6e6f7465	\\x	\\x7b226e616d65223a2273636f7265222c2276616c7565223a302e357d
22	1	1798706702365443	\\x72756e	\\x	\\x7b2276223a312c22656e747279223a22636c65726b222c226e6f6e6365223a2237534b3646464644465456484c4c59465644434652534a474d49222c226c6162656c73223a7b2275736572223a2237227d2c2274656e616e74223a2261636d65222c22666f726b5f6f66223a22646f6e65222c22696e68657269746564223a31372c2272656461637473223a5b2263617264222c22656d61696c222c226962616e222c226970222c2270686f6e65222c22736563726574222c2273736e225d2c22696e707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d7d
22	2	1798706702313232	\\x737461747573	\\x	\\x7b22737461747573223a2272756e6e696e67227d
22	3	1798706702313352	\\x7374617274	\\x636c65726b	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275657d
22	4	1798706702313377	\\x7374617274	\\x636c65726b2f696e707574	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
22	5	1798706702313388	\\x656e64	\\x636c65726b2f696e707574	\\x7b226f7574707574223a7b2274657874223a22526566756e6420746865206f72646572206f66205b454d41494c5d2e227d7d
22	6	1798706702313589	\\x7374617274	\\x636c65726b2f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2238303237326536336466333063386438222c22746f6f6c73223a2265643637666364373132623963393036222c226d65737361676573223a2238656664346232366563653639336462222c2273657474696e6773223a2234343133366661333535623336373861222c22696e737472756374696f6e735f74657874223a2248616e646c65206f72646572732e222c22746f6f6c5f6e616d6573223a5b22706f6c696379222c22636861726765222c22726566756e64225d7d7d
22	7	1798706702313640	\\x656e64	\\x636c65726b2f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a31312c226f75747075745f746f6b656e73223a31322c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a2263616c6c222c226964223a2263616c6c5f31222c226e616d65223a22706f6c696379222c2261726773223a7b22696e707574223a2252657475726e733f227d7d2c7b226b696e64223a2263616c6c222c226964223a2263616c6c5f32222c226e616d65223a22636861726765222c2261726773223a7b226f72646572223a393030373139393235343734303939337d7d5d7d2c2273746f70223a22746f6f6c5f63616c6c73227d7d
22	8	1798706702313653	\\x7374617274	\\x636c65726b2f7475726e2d312f636865636b	\\x7b226b696e64223a226775617264222c22656666656374223a2267726f7570227d
22	9	1798706702313664	\\x656e64	\\x636c65726b2f7475726e2d312f636865636b	\\x7b226f7574707574223a7b2261726773223a5b7b22696e707574223a2252657475726e733f227d2c7b226f72646572223a393030373139393235343734303939337d5d7d7d
22	10	1798706702313740	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d31	\\x7b226b696e64223a22746f6f6c222c226e616d65223a22706f6c696379222c22656666656374223a2267726f7570222c2263616c6c5f6964223a2263616c6c5f31222c22696e707574223a7b22696e707574223a2252657475726e733f227d7d
22	11	1798706702313774	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c696379	\\x7b226b696e64223a226167656e74222c22656666656374223a2267726f7570222c2272756e6e6572223a747275652c2268656c64223a747275652c22696e707574223a7b2274657874223a2252657475726e733f227d7d
22	12	1798706702313799	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c6963792f7475726e2d312f6d6f64656c	\\x7b226b696e64223a226d6f64656c222c226e616d65223a2274657374222c22656666656374223a2272656164222c2268656c64223a747275652c22696e707574223a7b22696e737472756374696f6e73223a2265336230633434323938666331633134222c22746f6f6c73223a2265336230633434323938666331633134222c226d65737361676573223a2235396266636338333863666230363364222c2273657474696e6773223a2234343133366661333535623336373861227d7d
22	13	1798706702313819	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c6963792f7475726e2d312f6d6f64656c	\\x7b227573616765223a7b22696e7075745f746f6b656e73223a332c226f75747075745f746f6b656e73223a382c226361636865645f746f6b656e73223a302c2263616368655f77726974655f746f6b656e73223a307d2c22636f7374223a302c226f7574707574223a7b226d657373616765223a7b22726f6c65223a22617373697374616e74222c227061727473223a5b7b226b696e64223a22726561736f6e696e67222c2274657874223a22497420697320696e207468652068616e64626f6f6b2e227d2c7b226b696e64223a2274657874222c2274657874223a2233302064617973227d5d7d2c2273746f70223a22656e64227d7d
22	14	1798706702313832	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d312f706f6c696379	\\x7b226f7574707574223a7b2274657874223a2233302064617973222c2273746f70223a22656e64227d7d
22	15	1798706702313849	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d31	\\x7b226f7574707574223a7b2274657874223a2233302064617973222c2273746f70223a22656e64227d7d
22	16	1798706702313852	\\x7374617274	\\x636c65726b2f7475726e2d312f746f6f6c2d32	\\x7b226b696e64223a22746f6f6c222c226e616d65223a22636861726765222c22656666656374223a227772697465222c2263616c6c5f6964223a2263616c6c5f32222c22696e707574223a7b226f72646572223a393030373139393235343734303939337d7d
22	17	1798706702316274	\\x656e64	\\x636c65726b2f7475726e2d312f746f6f6c2d32	\\x7b226f7574707574223a7b2274657874223a226368617267652039303037313939323534373430393933227d7d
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
	20818			clerk	test	4	1	0	0	0	0	2	13871	13	198	116	0	0	0
	20818			quote		1	0	0	0	0	0	0	0	0	0	0	0	0	0
	20818			talker	test	4	0	0	0	0	0	4	18154	4	111	9	0	0	0
	20818	acme		clerk		1	0	0	0	0	0	0	0	0	0	0	0	0	0
	20818	acme		clerk	test	4	1	0	0	0	0	2	9664	13	198	116	0	0	0
	20818	acme		quote		1	0	0	0	0	0	0	0	0	0	0	0	0	0
	20818	acme		talker	test	4	0	0	0	0	0	4	14372	4	111	9	0	0	0
thread	20818		talk	talker	test	4	0	0	0	0	0	4	18154	4	111	9	0	0	0
thread	20818	acme	talk	talker	test	4	0	0	0	0	0	4	14372	4	111	9	0	0	0
user	20818		7	clerk		1	0	0	0	0	0	0	0	0	0	0	0	0	0
user	20818		7	clerk	test	1	0	0	0	0	0	1	11642	4	92	42	0	0	0
user	20818	acme	7	clerk		1	0	0	0	0	0	0	0	0	0	0	0	0	0
user	20818	acme	7	clerk	test	1	0	0	0	0	0	1	7552	4	92	42	0	0	0
\.


--
-- Data for Name: synth_vectors; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.synth_vectors (space, key, embedding, value) FROM stdin;
notes/shared	b493d48364afe44d	[1,0,0]	\\x7b226964223a2262343933643438333634616665343464222c2274657874223a2262616e616e61222c2274696d65223a22323032362d31322d33315430383a34353a30322e3235383031323833325a227d
notes/shared	873ac9ffea4dd04f	[0,1,0]	\\x7b226964223a2238373361633966666561346464303466222c2274657874223a22636865657365222c2274696d65223a22323032362d31322d33315430383a34353a30322e3235393333303632325a227d
synth.tenant/acme/notes/shared	b493d48364afe44d	[1,0,0]	\\x7b226964223a2262343933643438333634616665343464222c2274657874223a2262616e616e61222c2274696d65223a22323032362d31322d33315430383a34353a30322e3336383038363830315a227d
synth.tenant/acme/notes/shared	873ac9ffea4dd04f	[0,1,0]	\\x7b226964223a2238373361633966666561346464303466222c2274657874223a22636865657365222c2274696d65223a22323032362d31322d33315430383a34353a30322e3336383633303330395a227d
\.


--
-- Data for Name: synth_words; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.synth_words (id, created, words) FROM stdin;
done	1798706702154313	'30' '9007199254740993' 'charge' 'days' 'email' 'of' 'order' 'refund' 'the' '§run'
paused	1798706702168260	'email' 'of' 'order' 'refund' 'the' '§run'
doubt	1798706702172777	'email' 'of' 'order' 'refund' 'the' '§run'
failed	1798706702177721	'email' 'of' 'order' 'refund' 'the' '§run'
graph	1798706702181176	'0' 'note' 'price' '§run'
one	1798706702184421	'one' '§run'
two	1798706702194831	'one' 'two' '§run'
three	1798706702201081	'three' 'two' '§run'
four	1798706702206301	'four' 'three' '§run'
fork	1798706702212786	'email' 'of' 'order' 'refund' 'the' '§run'
synth.tenant/acme/done	1798706702313214	'30' '9007199254740993' 'charge' 'days' 'email' 'of' 'order' 'refund' 'the' '§synth.tenant/acme/run'
synth.tenant/acme/paused	1798706702323009	'email' 'of' 'order' 'refund' 'the' '§synth.tenant/acme/run'
synth.tenant/acme/doubt	1798706702329637	'email' 'of' 'order' 'refund' 'the' '§synth.tenant/acme/run'
synth.tenant/acme/failed	1798706702334014	'email' 'of' 'order' 'refund' 'the' '§synth.tenant/acme/run'
synth.tenant/acme/graph	1798706702337208	'0' 'note' 'price' '§synth.tenant/acme/run'
synth.tenant/acme/one	1798706702341585	'one' '§synth.tenant/acme/run'
synth.tenant/acme/two	1798706702348310	'one' 'two' '§synth.tenant/acme/run'
synth.tenant/acme/three	1798706702353368	'three' 'two' '§synth.tenant/acme/run'
synth.tenant/acme/four	1798706702359362	'four' 'three' '§synth.tenant/acme/run'
synth.tenant/acme/fork	1798706702365443	'email' 'of' 'order' 'refund' 'the' '§synth.tenant/acme/run'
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

