package sqlite

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"syscall"

	driver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/store/internal/storage"
)

// freeSpace is the suggestion of an error that a full disk caused.
const freeSpace = "Free some space and resume the run. What was stored is intact."

// explain turns a failure into one that says what to do.
func (s *store) explain(err error) error {
	if err == nil || storage.Explained(err) || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	if s.closed.Load() {
		return storage.ErrClosed
	}
	code := 0
	if e, ok := errors.AsType[*driver.Error](err); ok {
		code = e.Code()
	}
	kind, problem, cure := journal.ErrStore, "failed", "Check that its disk is healthy and has free space, then try again."
	switch primary := code & 0xff; {
	case primary == codes.SQLITE_FULL, code == codes.SQLITE_IOERR_SHMSIZE, errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		problem, cure = "cannot be written because the disk is full", freeSpace
	case primary == codes.SQLITE_CORRUPT, primary == codes.SQLITE_NOTADB:
		problem, cure = "is damaged or is not a database", "Restore it from a backup, salvage it with `sqlite3 FILE .recover`, or use another file."
	case primary == codes.SQLITE_BUSY:
		problem, cure = fmt.Sprintf("was locked by another process for %v", busyTimeout), "Close the program that holds a transaction open on it, and try again."
	case primary == codes.SQLITE_READONLY, primary == codes.SQLITE_CANTOPEN, errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.ENOTDIR), errors.Is(err, syscall.EROFS):
		kind, problem, cure = journal.ErrConfig, "cannot be opened for writing", "Choose a path in a folder that you may write to."
	}
	return fault.New(kind, "store", cure, "the store %s %s: %v", s.path, problem, err)
}
