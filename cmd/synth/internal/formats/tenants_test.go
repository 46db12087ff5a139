package formats

import (
	"bytes"
	"path/filepath"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/memory"
	"github.com/synth/synth/store"
	"github.com/synth/synth/store/encrypted"
)

const sampleTenant = "acme"

var (
	firstKey   = bytes.Repeat([]byte{1}, encrypted.KeySize)
	rotatedKey = bytes.Repeat([]byte{2}, encrypted.KeySize)
)

// fillTenant gives a tenant the runs of fill under the same ids, with texts and a budget.
func fillTenant(t *testing.T, db journal.Store) {
	ctx, view := t.Context(), journal.Tenant(db, sampleTenant)
	fill(t, view)
	check(t, synth.SetBudgets(ctx, view, synth.Budget{Label: "user", Per: "month", Tokens: 1 << 40}))
	check(t, journal.AbilitiesOf(view).FullText.PutTexts(ctx, "docs", []journal.Text{
		{Key: "returns", Text: "Parcels are returned within 30 days, to the café in 大阪.", Value: []byte("1")},
		{Key: "shipping", Text: "A parcel ships today. Every parcel is tracked.", Value: []byte("2")},
	}))
	get(synth.Search(ctx, view, synth.SearchQuery{Words: "refund"}))(t) // so that the index, too, is stored
}

// tenantContents returns what the tenant's searches and sums give.
func tenantContents(t *testing.T, db journal.Store) []byte {
	ctx, view := t.Context(), journal.Tenant(db, sampleTenant)
	wantIndexed(t, view)
	usage := get(synth.SumUsage(ctx, view, synth.UsageQuery{GroupBy: []string{"agent", "model", "label:user"}}))(t)
	usage.Total.LatencyMS = 0
	for i := range usage.Groups {
		usage.Groups[i].LatencyMS = 0
	}
	return strictjson.Must(map[string]any{
		"usage":   usage,
		"budgets": get(synth.Budgets(ctx, view))(t),
		"texts":   get(journal.AbilitiesOf(view).FullText.SearchTexts(ctx, "docs", "returning parcel cafe 大阪", 5))(t),
		"data":    get(memory.Data{Store: view}.Get(ctx, "shared", sampleKey))(t),
	})
}

// wantIndexed checks that the runs of fill can be searched and summed, even if they were stored before they could be.
func wantIndexed(t *testing.T, db journal.Store) {
	t.Helper()
	ctx := t.Context()
	for words, want := range map[string]int{"refund ORDER": 5, "charge 9007199254740993": 1, "three four": 1} {
		if page := get(synth.Search(ctx, db, synth.SearchQuery{Words: words}))(t); len(page.Runs) != want {
			t.Errorf("%d runs have %q, want %d", len(page.Runs), words, want)
		}
	}
	var tokens int64
	for _, run := range get(synth.List(ctx, db, journal.Query{}))(t) {
		tokens += int64(run.Usage.Total())
	}
	if sum := get(synth.SumUsage(ctx, db, synth.UsageQuery{}))(t).Total; sum.Runs != 10 || sum.Errors != 1 || sum.Input+sum.Output != tokens || tokens == 0 {
		t.Errorf("the ledger has %+v, and the runs have %d tokens", sum, tokens)
	}
}

// saveEncrypted saves an encrypted copy of a store, whose key has been rotated.
func saveEncrypted(t *testing.T, db journal.Store, path string) {
	ctx := t.Context()
	live, save := backends["sqlite.db"](t, path)
	raw := get(store.OpenWithKeys(ctx, live, nil))(t)
	get(store.Copy(ctx, db, get(encrypted.Open(ctx, raw, encrypted.Static(firstKey)))(t)))(t)
	check(t, encrypted.Rotate(ctx, raw, encrypted.Static(rotatedKey, firstKey)))
	check(t, raw.Close())
	save()
}

func TestEncryptedStoresOpenWholeAndGoOn(t *testing.T) {
	eachRelease(t, func(t *testing.T, dir string) {
		keys := encrypted.Static(rotatedKey)
		address, _ := backends["sqlite.db"](t, filepath.Join(dir, "encrypted.db"))
		db := get(store.OpenWithKeys(t.Context(), address, keys))(t)
		t.Cleanup(func() { db.Close() })
		if filepath.Base(dir) == "v1" { // which had no encryption, and is encrypted now
			plain, _ := backends["sqlite.db"](t, filepath.Join(dir, "sqlite.db"))
			old := get(store.Open(t.Context(), plain))(t)
			defer old.Close()
			get(store.Copy(t.Context(), old, db))(t)
		}
		opensWhole(t, db, dir)
	})
}
