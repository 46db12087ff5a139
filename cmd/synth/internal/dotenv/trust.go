package dotenv

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/synth/synth/fault"
)

// configDir is looked up once, before any file has been applied, so that no file can move the list.
var configDir = sync.OnceValues(os.UserConfigDir)

// trustedFolders returns the file that lists the trusted folders, a line each, and those folders.
func trustedFolders() (list string, folders []string, _ error) {
	dir, err := configDir()
	if err != nil {
		return "", nil, err
	}
	list = filepath.Join(dir, "synth", "trusted")
	data, err := os.ReadFile(list)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return list, strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' }), err
}

// realPath returns a folder's absolute path, with its links followed if it exists.
func realPath(dir string) string {
	dir, _ = filepath.Abs(dir) // without a working folder it is empty, and matches nothing
	if target, err := filepath.EvalSymlinks(dir); err == nil {
		return target
	}
	return dir
}

// IsTrusted reports whether the user has trusted this very folder.
func IsTrusted(dir string) bool {
	_, folders, _ := trustedFolders() // without the list nothing is trusted
	return slices.Contains(folders, realPath(dir))
}

// SetTrusted records whether the user trusts a folder.
func SetTrusted(dir string, trusted bool) error {
	dir = realPath(dir)
	if strings.ContainsAny(dir, "\r\n") {
		return fault.New(fault.Config, "trust", "Rename the folder.", "the path %q has a line break", dir)
	}
	list, folders, err := trustedFolders()
	if err == nil {
		folders = slices.DeleteFunc(folders, func(folder string) bool { return folder == dir })
		if trusted {
			folders = append(folders, dir)
		}
		err = os.MkdirAll(filepath.Dir(list), 0o700)
	}
	if err == nil {
		err = os.WriteFile(list, []byte(strings.Join(folders, "\n")+"\n"), 0o600)
	}
	if err != nil {
		return fault.New(fault.Config, "trust", "Make the configuration folder writable, or export the variables in place of the .env.",
			"the list of trusted folders cannot be changed: %v", err)
	}
	return nil
}
