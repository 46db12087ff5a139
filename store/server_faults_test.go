package store_test

import (
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"
	goredis "github.com/redis/go-redis/v9"

	"github.com/synth/synth/internal/test/testenv"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/store"
	"github.com/synth/synth/store/postgres"
	"github.com/synth/synth/store/redis"
)

func TestPostgresFromAPoolOfOne(t *testing.T) {
	ctx, server := t.Context(), testenv.Postgres(t)
	pool, err := pgxpool.New(ctx, server.URL+"&pool_max_conns=1")
	must(t, err)
	defer pool.Close()
	db, err := postgres.New(ctx, pool, postgres.Options{})
	must(t, err)
	must(t, claimSoon(t, db, "r").Append(ctx, batch(1)))
	must(t, db.Close())

	_, err = pool.Exec(ctx, "INSERT INTO synth_migrations (version_id, is_applied) VALUES (99, true)")
	must(t, err)
	_, err = store.Open(ctx, server.URL)
	wantError(t, err, journal.ErrConfig, "newer version")
}

func TestRedisThatCannotKeepRunsSaysSo(t *testing.T) {
	ctx, server := t.Context(), testenv.Redis(t, "--appendonly", "no")
	config, err := goredis.ParseURL(server.URL)
	must(t, err)
	client := goredis.NewClient(config)
	defer client.Close()
	db, err := redis.New(ctx, client, redis.Options{})
	must(t, err)
	w := claimSoon(t, db, "r")
	must(t, w.Append(ctx, batch(1)))

	must(t, client.ConfigSet(ctx, "maxmemory", "1").Err())
	wantError(t, w.Append(ctx, batch(2)), journal.ErrStore, "is full")
	wantRecords(t, db, "r", 1)
	must(t, client.ConfigSet(ctx, "maxmemory", "1gb").Err())
	must(t, w.Append(ctx, batch(2)))

	must(t, client.ConfigSet(ctx, "maxmemory-policy", "allkeys-lru").Err())
	_, err = store.Open(ctx, server.URL)
	wantError(t, err, journal.ErrConfig, "cache")

	server.Restart()
	wantError(t, w.Append(ctx, batch(3)), journal.ErrStore, "no longer has records")
	must(t, db.Close())

	must(t, client.Set(ctx, "{synth}:format", 99, 0).Err())
	_, err = store.Open(ctx, server.URL)
	wantError(t, err, journal.ErrConfig, "newer version")
}
