package sqlite

import (
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/synth/synth/fault"
)

// SQLite needs free space to open a file and to delete from it. So that runs can be pruned
// on a full disk, a large store keeps a file that it gives up when either of those fails.

const (
	reserveName = "reserve"
	// reserveBytes leaves room to empty a write-ahead log of the usual size, and to fill it again.
	reserveBytes = 16 << 20
	// reserveFrom is the size below which a store is not worth a reserve.
	reserveFrom = 64 << 20
	// reserveEvery is how often a store that is being written to sees to its reserve.
	reserveEvery = time.Minute
)

func (s *store) reservePath() string { return filepath.Join(s.owner.dir, reserveName) }

// keepReserve makes the reserve if it is time to look, the store needs one, and there is room.
func (s *store) keepReserve() {
	now, last := time.Now().UnixNano(), s.reserveChecked.Load()
	if time.Duration(now-last) < reserveEvery || !s.reserveChecked.CompareAndSwap(last, now) {
		return
	}
	if info, err := os.Stat(s.Files()[0]); err != nil || info.Size() < reserveFrom {
		return
	}
	file, err := os.OpenFile(s.reservePath(), os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return
	}
	_, err = io.CopyN(file, rand.Reader, reserveBytes) // a file system may compress zeros away
	if errors.Join(err, file.Close()) != nil {
		_ = os.Remove(s.reservePath()) // the next look tries again
	}
}

// usingReserve calls do, and again without the reserve if the disk was full.
func (s *store) usingReserve(do func() error) error {
	err := do()
	failure, explained := errors.AsType[*fault.Error](err)
	if explained && failure.Suggestion == freeSpace && s.owner != nil && os.Remove(s.reservePath()) == nil {
		s.reserveChecked.Store(time.Now().UnixNano())
		return do()
	}
	return err
}
