package memory_test

import (
	"net"
	"slices"
	"testing"

	"github.com/synth/synth/internal/host/hosted"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/memory"
)

// viewsKeepTheBackEnd reads and writes notes through the views that a container's store is made of.
func viewsKeepTheBackEnd(t *testing.T, db journal.Store) {
	needSearch(t, db)
	ctx := t.Context()
	scoped, err := hosted.ClaimRun(ctx, journal.Checked(db), "run", "", "")
	must(t, err)
	defer scoped.Close()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	host := &hosted.Host{Store: scoped}
	defer host.Close()
	guest, err := hosted.Dial(ctx, "http://"+listener.Addr().String(), host.Start(listener))
	must(t, err)
	if got, want := journal.AbilitiesOf(guest.Store()).Vectors != nil, journal.AbilitiesOf(db).Vectors != nil; got != want {
		t.Fatalf("the store searches vectors: %v; its view: %v", want, got)
	}

	through := func(store journal.Store) *memory.Semantic {
		return &memory.Semantic{Store: store, Embedder: wordEmbedder(64)}
	}
	withoutAbilities := struct{ journal.Store }{db}
	_, err = through(withoutAbilities).Remember(ctx, "views", "red apples")
	must(t, err)
	_, err = through(guest.Store()).Remember(ctx, "views", "green apples")
	must(t, err)
	for _, store := range []journal.Store{db, guest.Store()} {
		if got := recall(t, through(store), "views", "green apples", 5); !slices.Equal(got, []string{"green apples", "red apples"}) {
			t.Errorf("recalled %q", got)
		}
	}
}
