// Package storage holds what the SQLite, Postgres and Redis stores share: the
// bookkeeping of claims, retries, common errors and the encoding of heads.
package storage

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/journal"
)

// Missing reports that a log or key does not exist.
func Missing(id string) error {
	return fault.New(journal.ErrNotFound, "store", "Check the spelling, and that this is the store it was saved in.",
		"%q is not in this store", id)
}

// Claimed reports that the caller does not own a log.
func Claimed(id string) error {
	return fault.New(journal.ErrConflict, "store", "Wait for its owner to finish, or cancel the run.", "%q has another owner", id)
}

// Exists reports that a key to be added is there already.
func Exists(key string) error {
	return fault.New(journal.ErrConflict, "store", "Use another key, or replace the value.", "%q already has a value", key)
}

// Newer reports a store whose format this version does not know.
func Newer(store string, version, known int64) error {
	return fault.New(journal.ErrConfig, "store", "Upgrade Synth, or use another store. Nothing was changed.",
		"%s was written by a newer version of Synth (format %d; this version reads up to %d)", store, version, known)
}

// ErrClosed reports the use of a closed store.
var ErrClosed error = fault.New(journal.ErrStore, "store", "Close the store only after its runs have ended.", "the store is closed")

// Time reads a stored time, which is microseconds since 1970.
func Time(micros int64) time.Time { return time.UnixMicro(micros).UTC() }

// Wake returns a head's wake time as an SQL value.
func Wake(h *journal.Head) any {
	if h.Wake.IsZero() {
		return nil
	}
	return h.Wake.UnixMicro()
}

// Labels encodes labels as a JSON object, the same text for the same labels.
func Labels(labels map[string]string) string {
	if len(labels) == 0 {
		return "{}"
	}
	text, _ := json.Marshal(labels) // strings always encode
	return string(text)
}

// ScanHead reads the columns id, kind, name, status, labels, wake, summary,
// created, updated and seq.
func ScanHead(row interface{ Scan(...any) error }) (journal.Head, error) {
	var (
		h                journal.Head
		labels           string
		wake             *int64
		created, updated int64
	)
	err := row.Scan(&h.ID, &h.Kind, &h.Name, (*string)(&h.Status), &labels, &wake, (*[]byte)(&h.Summary), &created, &updated, &h.Seq)
	if err != nil {
		return h, err
	}
	h.Created, h.Updated = Time(created), Time(updated)
	if wake != nil {
		h.Wake = Time(*wake)
	}
	if labels != "{}" {
		err = json.Unmarshal([]byte(labels), &h.Labels)
	}
	return h, err
}

// StoredStatuses returns the statuses under which the logs that q asks for may
// be stored. Stores index logs by status, and merge one range for each of these.
func StoredStatuses(q journal.Query) []journal.Status {
	all := append([]journal.Status{""}, journal.Statuses()...)
	return slices.DeleteFunc(all, func(s journal.Status) bool {
		return len(q.Status) > 0 && !slices.Contains(q.Status, s) &&
			(s != journal.Running || !slices.Contains(q.Status, journal.Interrupted))
	})
}

// NewestFirst is the order of a listing.
func NewestFirst(a, b journal.Head) int {
	return cmp.Or(b.Created.Compare(a.Created), cmp.Compare(b.ID, a.ID))
}

// KindsSQL returns the query for the distinct kinds in a table of logs. It reads one entry of an index for each.
func KindsSQL(table string) string {
	return `WITH RECURSIVE kinds (kind) AS (SELECT min(kind) FROM ` + table + ` UNION ALL
		SELECT (SELECT min(kind) FROM ` + table + ` WHERE kind > kinds.kind) FROM kinds WHERE kind IS NOT NULL)
		SELECT kind FROM kinds WHERE kind IS NOT NULL`
}

// TenantsOf returns, in order, the tenants that qualified kinds belong to.
func TenantsOf(kinds []string) (tenants []string) {
	for _, kind := range kinds {
		if tenant, _ := journal.SplitID(kind); tenant != "" {
			tenants = append(tenants, tenant)
		}
	}
	slices.Sort(tenants)
	return slices.Compact(tenants)
}

// KindSQL returns the condition that the column kind has the given one, in any tenant. Position
// names the function that finds a text within another.
func KindSQL(kind, position string) string {
	prefix := strings.TrimSuffix(journal.JoinID("x", ""), "x/")
	rest := fmt.Sprintf("substr(kind, %d)", len(prefix)+1)
	return fmt.Sprintf("(kind = %[1]s OR substr(kind, 1, %[2]d) = '%[3]s' AND substr(%[4]s, %[5]s(%[4]s, '/') + 1) = %[1]s)", kind, len(prefix), prefix, rest, position)
}
