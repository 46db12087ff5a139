package sqlite

import "strings"

// Files returns the database, the side files of SQLite and the folder of locks.
func (s *store) Files() []string {
	path := strings.TrimSuffix(s.owner.dir, "-owners") // absolute, with its links followed
	return []string{path, path + "-wal", path + "-shm", path + "-journal", s.owner.dir}
}
