package sqlite

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestALargeStoreGivesUpItsReserveOnAFullDisk(t *testing.T) {
	path := filepath.Join(t.TempDir(), "runs.db")
	s := &store{path: path, owner: newOwner(path + "-owners")}
	if err := os.Mkdir(s.owner.dir, 0o700); err != nil {
		t.Fatal(err)
	}
	hasReserve := func() bool {
		info, err := os.Stat(s.reservePath())
		return err == nil && info.Size() == reserveBytes
	}
	for _, size := range []int{reserveFrom - 1, reserveFrom} {
		if err := os.WriteFile(path, make([]byte, size), 0o600); err != nil {
			t.Fatal(err)
		}
		s.reserveChecked.Store(0)
		s.keepReserve()
		s.owner.sweep()
		if hasReserve() != (size == reserveFrom) {
			t.Errorf("at %d bytes, having a reserve is %v", size, hasReserve())
		}
	}
	if s.usingReserve(func() error { return s.explain(syscall.EIO) }) == nil || !hasReserve() {
		t.Error("another fault took the reserve")
	}
	err := s.usingReserve(func() error {
		if hasReserve() {
			return s.explain(syscall.ENOSPC)
		}
		return nil
	})
	if err != nil {
		t.Error(err)
	}
}
