package bundle

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/git-pkgs/gitignore"

	"github.com/synth/synth/fault"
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

// Names that hold local state, and names that hold secrets.
var (
	localNames = []string{
		".synth", ".git", ".hg", ".svn", ".ds_store", "node_modules", "__pycache__", ".venv", "venv", ManifestName, ProgramName,
		"*.synth.tgz", "*.db", "*.db-*", "*.sqlite", "*.sqlite-*", "*.sqlite3", "*.log",
	}
	secretNames = []string{
		".env", ".env.*", "*.env", ".envrc", ".netrc", ".npmrc", ".pypirc", ".pgpass", ".git-credentials", ".aws", ".ssh", ".kube", ".docker", ".gnupg",
		"*.key", "*.p12", "*.pfx", "id_rsa*", "id_ecdsa*", "id_ed25519*", "credentials", "credentials.*", "secrets", "secrets.*", "*.tfstate*",
	}
	privateKey = regexp.MustCompile(`-----BEGIN [A-Z ]*PRIVATE KEY-----(\s|\\n)+[A-Za-z0-9+/]{20}`)
	secretVar  = regexp.MustCompile(`(?i)(API_KEY|ACCESS_KEY|TOKEN|SECRET|PASSWORD)$`)
)

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(p string) bool { return doublestar.MatchUnvalidated(p, name) })
}

// Collect reads a folder's files, without secrets, local state, links, and what a
// .synthignore lists. It says what it left out that might be missed.
func Collect(ctx context.Context, dir string) (files []File, left []string, _ error) {
	folder, size := os.DirFS(dir), int64(0)
	listed, _ := fs.ReadFile(folder, ".synthignore") // there need be none
	ignored := gitignore.New("")
	ignored.AddPatterns(listed, "")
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
		case matchesAny(secretNames, strings.ToLower(base)):
			left = append(left, name+" (secret)")
			return skip
		case entry.IsDir():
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
		if privateKey.Match(data) {
			left = append(left, name+" (private key)")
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
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		if len(value) < 12 || !secretVar.MatchString(name) { // a short one would be found by chance
			continue
		}
		for _, file := range files {
			if bytes.Contains(file.Data, []byte(value)) {
				return fault.New(fault.Config, "bundle", "Read it from the environment there, or list the file in .synthignore.",
					"%s holds the value of %s", file.Name, name)
			}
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
