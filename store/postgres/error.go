package postgres

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/store/internal/storage"
)

// SQLSTATE codes.
const (
	undefinedTable = "42P01"
	noPrivilege    = "42501"
	noDatabase     = "3D000"
	noSchema       = "3F000"
	diskFull       = "53100"
)

func sqlState(err error) string {
	if e, ok := errors.AsType[*pgconn.PgError](err); ok {
		return e.Code
	}
	return ""
}

// transient reports whether err may pass: no answer, a lost connection, a
// server going down or coming up, a standby not yet promoted, or a deadlock.
func transient(err error) bool {
	state := sqlState(err)
	return state == "" || state[:2] == "08" || state[:2] == "40" || strings.HasPrefix(state, "57P") || state == "53300" || state == "25006"
}

func (s *store) name() string {
	c := s.pool.Config().ConnConfig
	return fmt.Sprintf("Postgres at %s:%d/%s", c.Host, c.Port, c.Database)
}

// explain turns a failure into one that says what to do. Pgx keeps passwords out of its errors.
func (s *store) explain(ctx context.Context, err error) error {
	if err == nil || storage.Explained(err) {
		return err
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	kind, problem, cure := journal.ErrStore, "failed", "See the server's log for the cause, then resume the run."
	switch state := sqlState(err); {
	case transient(err):
		problem, cure = "is not available", "Check the address and that the server is up, then resume the run."
	case state == diskFull:
		problem, cure = "has a full disk", "Free some space and resume the run. What was stored is intact."
	case state[:2] == "28":
		kind, problem, cure = journal.ErrConfig, "refused the login", "Check the user and password in the store's URL."
	case state == noDatabase, state == noSchema:
		kind, problem, cure = journal.ErrConfig, "has no such database or schema", "Create it, or correct the store's URL."
	case state == noPrivilege:
		kind, problem, cure = journal.ErrConfig, "refused access", "Grant the user CREATE on the schema, and the use of the synth_* tables."
	}
	return fault.New(kind, "store", cure, "%s %s: %s", s.name(), problem, strings.Join(strings.Fields(err.Error()), " "))
}
