package redis

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/redis/go-redis/v9"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/store/internal/storage"
)

// code returns the first word of the server's refusal, or "" if it did not answer.
func code(err error) string {
	e, ok := errors.AsType[redis.Error](err)
	if !ok {
		return ""
	}
	word, _, _ := strings.Cut(e.Error(), " ")
	return word
}

// transient reports whether err may pass, as during a restart or a failover.
func transient(err error) bool {
	return slices.Contains([]string{"", "LOADING", "READONLY", "MASTERDOWN", "CLUSTERDOWN", "TRYAGAIN", "BUSY", "NOREPLICAS"}, code(err))
}

// explain turns a failure into one that says what to do.
func (s *store) explain(ctx context.Context, err error) error {
	if err == nil || storage.Explained(err) {
		return err
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	kind, problem, cure := journal.ErrStore, "failed", "See the server's log for the cause, then resume the run."
	switch code := code(err); {
	case transient(err):
		problem, cure = "is not available", "Check the address and that the server is up, then resume the run."
	case code == "OOM":
		problem, cure = "is full", "Raise maxmemory or delete old runs, then resume the run. What was stored is intact."
	case code == "MISCONF":
		problem, cure = "cannot write to its disk", "Free some space on the server, then resume the run."
	case code == "NOAUTH", code == "WRONGPASS", code == "NOPERM":
		kind, problem, cure = journal.ErrConfig, "refused access", "Check the user and password in the store's URL, and that the user may run scripts."
	case strings.Contains(err.Error(), "with args beginning with"):
		// A server that does not know a command quotes its arguments, which may be the password.
		err = errors.New("it lacks a command that the store needs")
	}
	return fault.New(kind, "store", cure, "%s %s: %v", s.name, problem, err)
}
