package tools

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/synth/synth/internal/text/secrets"
)

// isDependencyFolder reports whether a folder holds installed packages. These are not
// searched for protected files: they are large, and the keys in them are other people's test data.
func isDependencyFolder(absolute string) bool {
	name := filepath.Base(absolute)
	return slices.Contains([]string{"node_modules", ".venv", "venv", "__pycache__"}, name) || name == ".env" && isPythonEnvironment(absolute)
}

// mounts returns bubblewrap's arguments that hide what the file tools may not read, and
// make read-only what they may not change. Folders are those that the command can write in.
func (g *gate) mounts(folders []string) (arguments, hidden []string) {
	var readOnly []string
	// consider reports whether the whole of a file or folder is now hidden.
	consider := func(absolute string) bool {
		name := relativeIfInside(g.dir, absolute)
		holdsFolder := slices.ContainsFunc(folders, func(folder string) bool { return within(absolute, folder) })
		switch {
		case holdsFolder:
		case g.offLimits(reads, name) != "" || g.rules(reads, name).verdict == deny:
			hidden = append(hidden, followLinks(absolute))
			return true
		case g.rules(writes, name).verdict == deny && !slices.ContainsFunc(readOnly, func(outer string) bool { return within(outer, absolute) }):
			readOnly = append(readOnly, followLinks(absolute))
		}
		return false
	}
	definitions := slices.Clone(g.protected)
	_ = filepath.WalkDir(g.dir, func(name string, entry fs.DirEntry, err error) error { // what cannot be listed cannot be read
		if err != nil {
			return nil //nolint:nilerr // the rest is still walked
		}
		if entry.Name() == ".git" {
			// Git must still be able to commit. These are the files that make it run programs.
			definitions = append(definitions, filepath.Join(name, "config"), filepath.Join(name, "hooks"))
		}
		done := consider(name) || entry.Name() == ".git" || isDependencyFolder(name)
		if done && entry.IsDir() && name != g.dir {
			return fs.SkipDir
		}
		return nil
	})
	for _, name := range slices.Concat(g.store, credentialsAround(slices.Concat(folders, g.protected))) {
		consider(name)
	}
	for _, name := range definitions {
		if g.offLimits(writes, relativeIfInside(g.dir, name)) != "" {
			readOnly = append(readOnly, name)
		}
	}
	return mountArguments(folders, readOnly, hidden), hidden
}

// credentialsAround returns the credentials in the home folder, and those that lie
// directly in the working folder, in one of the given paths, or in a folder above them.
func credentialsAround(paths []string) []string {
	var found []string
	if here, err := os.Getwd(); err == nil {
		paths = append(paths, here)
	}
	if home, err := os.UserHomeDir(); err == nil {
		paths = append(paths, home)
		for _, name := range secrets.HomePaths() {
			found = append(found, filepath.Join(home, name))
		}
	}
	if config, err := os.UserConfigDir(); err == nil {
		found = append(found, filepath.Join(config, "synth"))
	}
	seen := map[string]bool{}
	for _, dir := range paths {
		for ; !seen[dir]; dir = filepath.Dir(dir) {
			seen[dir] = true
			entries, _ := os.ReadDir(dir) // what cannot be listed has nothing to find
			for _, entry := range entries {
				if entry.Name() == stateFolder || secrets.IsFile(entry.Name()) {
					found = append(found, filepath.Join(dir, entry.Name()))
				}
			}
		}
	}
	return found
}

// mountArguments covers each hidden file with /dev/null, and each hidden folder with an empty one.
func mountArguments(folders, readOnly, hidden []string) []string {
	slices.Sort(hidden) // a folder comes before what it holds
	var pinned, covered, covers []string
	isWritable := func(name string) bool {
		return slices.ContainsFunc(folders, func(folder string) bool { return name != folder && within(folder, name) })
	}
	for i, name := range slices.Concat(readOnly, hidden) {
		info, err := os.Stat(name)
		isHidden := i >= len(readOnly)
		switch {
		case err != nil || slices.ContainsFunc(covered, func(outer string) bool { return within(outer, name) }):
			continue
		case !isHidden && !isWritable(name):
			continue
		case !isHidden:
			covers = append(covers, "--ro-bind", name, name)
		case info.IsDir():
			covers = append(covers, "--tmpfs", name, "--remount-ro", name)
			covered = append(covered, name)
		default:
			covers = append(covers, "--ro-bind", os.DevNull, name)
		}
		// A mount point cannot be renamed, which would take the file out of the next command's list.
		for dir := filepath.Dir(name); isWritable(dir); dir = filepath.Dir(dir) {
			pinned = append(pinned, dir)
		}
	}
	slices.Sort(pinned)
	var arguments []string
	for _, dir := range slices.Compact(pinned) {
		arguments = append(arguments, "--bind", dir, dir)
	}
	return append(arguments, covers...)
}
