package console

import (
	"os"
	"path/filepath"
)

// DefaultStore is where a project keeps its runs, from its own folder.
const DefaultStore = ".synth/runs.db"

// FindStore returns the path of the default store: that of the nearest folder, from the working
// one up, that has a store or a synth.toml. Without one it is that of the working folder.
//
// The search stays within a repository and below the home folder, and ends at a folder
// such as /tmp, where anyone could have put a store.
func FindStore() string {
	dir, err := os.Getwd()
	home, _ := os.UserHomeDir() // the other limits still hold
	has := func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	}
	for above := false; err == nil; above = true {
		if has(DefaultStore) || has("synth.toml") {
			if above {
				return filepath.Join(dir, DefaultStore)
			}
			break
		}
		parent := filepath.Dir(dir)
		info, err := os.Stat(parent)
		if err != nil || parent == dir || parent == home || dir == home || has(".git") || info.Mode()&os.ModeSticky != 0 {
			break
		}
		dir = parent
	}
	return DefaultStore
}
