package scaffold

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/synth/synth/cmd/synth/internal/release"
	"github.com/synth/synth/internal/command/console"
)

// gitURL matches "https://host/path", "file:///path" and "user@host:path".
var gitURL = regexp.MustCompile(`^([a-z+]+://|[\w.-]+@[\w.-]+:)`)

// fetchSource returns a folder in the user's cache that holds Synth from a git URL. The URL may
// end in "#" and a tag, branch or commit. By default that is the commit of a release, or else the latest.
func fetchSource(ctx context.Context, source string) (string, error) {
	address, revision, _ := strings.Cut(source, "#")
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	cache = filepath.Join(cache, "synth", "source")
	if err := os.MkdirAll(cache, 0o750); err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(cache, "fetching-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // it is gone once it has been renamed

	var said []byte
	for _, args := range [][]string{
		{"init", "-q"},
		{"fetch", "-q", "--depth=1", "--", address, cmp.Or(revision, release.Commit, "HEAD")},
		{"checkout", "-q", "FETCH_HEAD"},
		{"rev-parse", "--short=12", "HEAD"},
	} {
		cmd := exec.CommandContext(ctx, "git", args...)
		cmd.Dir = dir
		if said, err = cmd.CombinedOutput(); err != nil {
			reason := strings.TrimSpace(fmt.Sprintf("%v: %s", err, said))
			if u, err := url.Parse(address); err == nil && u.User != nil {
				reason = strings.ReplaceAll(reason, u.User.String()+"@", "") // it may be a token
			}
			return "", console.Usage("Check the URL. After a # you can name a tag, branch or commit.", "git cannot fetch Synth: %s", reason)
		}
	}
	kept := filepath.Join(cache, strings.TrimSpace(string(said)))
	if _, err := os.Stat(kept); err == nil {
		return kept, nil
	}
	if err := os.RemoveAll(filepath.Join(dir, ".git")); err != nil { // it records the URL
		return "", err
	}
	return kept, os.Rename(dir, kept)
}
