package store_test

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/synth/synth/internal/test/testenv"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/journal/storetest"
	"github.com/synth/synth/store"
)

// A server hands out the URLs of empty stores. More parameters may follow with &.
type server struct {
	*testenv.Database
	empty func(t *testing.T) string
}

func startPostgres(t *testing.T) server {
	db, n := testenv.Postgres(t), 0
	return server{db, func(t *testing.T) string {
		n++
		execSQL(t, db.URL, fmt.Sprintf("CREATE SCHEMA s%d", n))
		return fmt.Sprintf("%s&search_path=s%d", db.URL, n)
	}}
}

func execSQL(t testing.TB, url, statement string) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	must(t, err)
	defer conn.Close(t.Context())
	_, err = conn.Exec(t.Context(), statement)
	must(t, err)
}

func startRedis(t *testing.T) server {
	db, n := testenv.Redis(t), 0
	return server{db, func(*testing.T) string {
		n++
		return fmt.Sprintf("%s?prefix=s%d", db.URL, n)
	}}
}

func TestServers(t *testing.T) {
	for name, start := range map[string]func(*testing.T) server{"Postgres": startPostgres, "Redis": startRedis} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := start(t)
			t.Run("Suite", s.suite)
			t.Run("ManyOpenANewStoreAtOnce", s.manyOpenAtOnce)
			t.Run("DeadOwnerIsReplacedAtOnce", func(t *testing.T) { deadOwnerIsReplaced(t, s.empty(t)+"&lease=1h") })
			t.Run("LeaseIsRenewedAndFencesAStalledOwner", s.stalledOwnerIsFenced)
			t.Run("LostReplyDoublesNothing", s.lostReplyDoublesNothing)
			t.Run("RestartKeepsClaimsAndRecords", s.restartKeepsClaims)
			t.Run("RestartInMidRunIsRetried", s.restartInMidRunIsRetried)
			t.Run("OutageStopsARunThatThenResumesWhole", s.outageStopsARun)
			t.Run("AwkwardValuesSurviveAResume", func(t *testing.T) { awkwardValuesSurvive(t, open(t, s.empty(t))) })
			t.Run("PasswordsStayOutOfErrors", s.passwordsStayOut)
		})
	}
}

func (s server) suite(t *testing.T) {
	storetest.Suite{Create: func(t *testing.T) func() journal.Store {
		url := s.empty(t)
		return func() journal.Store { return open(t, url) }
	}}.Run(t)
}

func (s server) manyOpenAtOnce(t *testing.T) { manyOpenAtOnce(t, s.empty(t)) }

func (s server) stalledOwnerIsFenced(t *testing.T) {
	ctx, url := t.Context(), s.empty(t)
	link, other := newLink(t, url), open(t, url)
	lost := make(chan struct{})
	var once sync.Once
	w, err := open(t, link.url+"&lease=2s").Claim(ctx, "r", func() { once.Do(func() { close(lost) }) })
	must(t, err)
	must(t, w.Append(ctx, batch(1)))
	time.Sleep(2500 * time.Millisecond)
	_, err = other.Claim(ctx, "r", nil)
	wantError(t, err, journal.ErrConflict, "another owner")

	link.frozen.Lock()
	late := make(chan error, 1)
	go func() { late <- w.Append(ctx, batch(2)) }()
	next := claimSoon(t, other, "r")
	link.frozen.Unlock()
	wantError(t, <-late, journal.ErrConflict, "another owner")
	<-lost
	_, err = w.Inbox(ctx)
	wantError(t, err, journal.ErrConflict, "another owner")
	must(t, w.Release(ctx))
	must(t, next.Append(ctx, batch(2)))
	wantRecords(t, other, "r", 2)
}

func (s server) lostReplyDoublesNothing(t *testing.T) {
	for _, retry := range []string{"30s", "-1s"} {
		ctx, link := t.Context(), newLink(t, s.empty(t))
		db := open(t, link.url+"&retry_for="+retry)
		w, err := db.Claim(ctx, "r", nil)
		must(t, err)
		must(t, w.Append(ctx, batch(1)))
		marked := batch(2)
		marked.Records[0].Step = marker
		link.dropReply.Store(true)
		if err = w.Append(ctx, marked); retry == "-1s" {
			wantError(t, err, journal.ErrStore, "not available")
			wantRecords(t, db, "r", 2)
			err = w.Append(ctx, marked)
		}
		must(t, err)
		must(t, w.Append(ctx, batch(3)))
		wantRecords(t, db, "r", 3)
		if retry == "30s" {
			link.dropReply.Store(true)
			must(t, db.Add(ctx, "s", "k", []byte(marker)))
		}
		if link.dropReply.Load() {
			t.Fatal("no reply was dropped")
		}
	}
}

func (s server) restartKeepsClaims(t *testing.T) {
	ctx, url := t.Context(), s.empty(t)
	db, other, impatient := open(t, url+"&lease=1h"), open(t, url), open(t, url+"&retry_for=50ms")
	w, err := db.Claim(ctx, "r", nil)
	must(t, err)
	must(t, w.Append(ctx, batch(1)))
	s.Stop()
	_, err = impatient.Head(ctx, "r")
	wantError(t, err, journal.ErrStore, "not available")
	_, err = store.Open(ctx, url)
	wantError(t, err, journal.ErrStore, "not available")
	appended := make(chan error, 1)
	go func() { appended <- w.Append(ctx, batch(2)) }()
	s.Start()
	_, err = other.Claim(ctx, "r", nil)
	wantError(t, err, journal.ErrConflict, "another owner")
	must(t, <-appended)
	wantRecords(t, other, "r", 2)
}

func (s server) passwordsStayOut(t *testing.T) {
	for _, password := range []string{"hunter3", "hunter3%zz", "12/hunter3", "12#hunter3", "12?hunter3", "hunter3/x"} {
		_, err := store.Open(t.Context(), strings.Replace(s.URL, testenv.Password, password, 1))
		if !errors.Is(err, journal.ErrConfig) || strings.Contains(fmt.Sprintf("%#v", err), "hunter") {
			t.Errorf("with the password %q: %#v", password, err)
		}
	}
}
