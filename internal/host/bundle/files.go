package bundle

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/git-pkgs/gitignore"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/text/secrets"
)

// The limits on what a bundle holds.
const (
	maxFiles    = 50_000
	maxUnpacked = 1 << 30
)

// A File is one member of a bundle.
type File struct {
	Name       string
	Data       []byte
	Executable bool
}

const ignoreFile = ".synthignore"

// Names that hold local state, and names that may hold secrets besides those that [secrets.IsFile] knows.
var (
	localNames = []string{
		".synth", ".git", ".hg", ".svn", ".ds_store", "node_modules", "__pycache__", ".venv", "venv", ManifestName, ProgramName,
		"*.synth.tgz", "*.db", "*.db-*", "*.sqlite", "*.sqlite-*", "*.sqlite3", "*.log",
	}
	secretNames = []string{".env.*", "*.env", ".docker", "*.key", "credentials", "credentials.*", "secrets", "secrets.*"}
)

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(p string) bool { return doublestar.MatchUnvalidated(p, name) })
}

// Collect reads a folder's files, without secrets, local state, links, Synth's own
// exports, and what a .gitignore or the .synthignore lists. It says what it left out that might be missed.
func Collect(ctx context.Context, dir string) (files []File, left []string, _ error) {
	folder, size := os.DirFS(dir), int64(0)
	listed, _ := fs.ReadFile(folder, ignoreFile) // there need be none
	ignored := gitignore.New("")
	ignored.AddPatterns(listed, "")
	untracked := newGitIgnored(dir)
	untracked.enter(dir, ".")
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || ctx.Err() != nil || name == "." {
			return cmp.Or(err, ctx.Err())
		}
		var skip error
		if entry.IsDir() {
			skip = fs.SkipDir
		}
		switch base := path.Base(name); {
		case matchesAny(localNames, strings.ToLower(base)), ignored.MatchPath(name, entry.IsDir()):
			return skip
		case matchesAny(secretNames, strings.ToLower(base)), secrets.IsFile(name):
			left = append(left, name+" (secret)")
			return skip
		case untracked.ignores(name, entry.IsDir()):
			left = append(left, name+" (in .gitignore)")
			return skip
		case entry.IsDir():
			untracked.enter(dir, name)
			return nil
		case !entry.Type().IsRegular():
			left = append(left, name+" (not a plain file)")
			return nil
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		if size += info.Size(); size > maxUnpacked || len(files) == maxFiles {
			return tooMuch()
		}
		data, err := fs.ReadFile(folder, name)
		if reason := privateContent(name, data); reason != "" {
			left = append(left, name+" ("+reason+")")
		} else {
			files = append(files, File{name, data, info.Mode()&0o100 != 0})
		}
		return err
	})
	return files, left, err
}

func tooMuch() error {
	return fault.New(fault.Config, "bundle", "List what it does not need in .synthignore.",
		"a bundle holds at most %d files and %d MiB", maxFiles, maxUnpacked>>20)
}

// RefuseSecrets reports a file that holds the value of one of the environment's keys.
func RefuseSecrets(files []File, environ []string) error {
	known := secrets.Of(environ)
	for _, file := range files {
		if name := known.Find(string(file.Data)); name != "" {
			return fault.New(fault.Config, "bundle", "Read it from the environment there, or list the file in .synthignore.",
				"%s holds the value of %s", file.Name, name)
		}
	}
	return nil
}

// Fingerprint returns a version that changes with the files or the settings.
func Fingerprint(files []File, config AgentConfig) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%#v", config)
	for _, file := range files {
		fmt.Fprintf(hash, "%q %t %d ", file.Name, file.Executable, len(file.Data))
		hash.Write(file.Data)
	}
	return fmt.Sprintf("%.6x", hash.Sum(nil))
}
