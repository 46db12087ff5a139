package tools

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/synth/synth/internal/proc"
	"github.com/synth/synth/internal/test/testenv"
	"github.com/synth/synth/store/sqlite"
)

func TestTheSandboxHidesWhatTheFileToolsRefuse(t *testing.T) {
	t.Setenv("PATH", os.Getenv("PATH")+string(os.PathListSeparator)+filepath.Dir(testenv.Program(t, "bwrap")))
	t.Setenv("TMPDIR", "/var/tmp") // the sandbox hides /tmp altogether
	secret := []string{"home/.ssh/id_rsa", "home/.netrc", "home/.config/gh/hosts.yml", ".env", "root/.env", "root/api/key.pem", "root/payroll.txt"}
	files := []string{"root/notes", "visible", "root/agent.yaml", "name: a", "root/.git/config", "[core]"}
	for _, name := range secret {
		files = append(files, name, plantedPEM)
	}
	outer := folder(t, files...)
	t.Setenv("HOME", filepath.Join(outer.Root, "home"))
	t.Setenv("XDG_CONFIG_HOME", "")
	k := Kit{Root: filepath.Join(outer.Root, "root"), Protected: []string{"agent.yaml"}, Shell: &Shell{Sandbox: true}}
	b := newBench(t, k, Permissions{Deny: []string{"read_file(payroll.txt)"}})
	b.store = must(sqlite.Open(t.Context(), filepath.Join(k.Root, "data", "runs.db")))
	defer b.store.Close()

	// The script is in a file, where the arguments of its commands cannot be seen.
	const script = `grep -rsha -e planted -e visible -e SQLite ..
		for f in data/runs.db agent.yaml .git/config; do echo x > $f; rm -f $f; done 2>/dev/null
		mv data moved 2>/dev/null
		echo x > .git/index && echo wrote`
	check(t, os.WriteFile(filepath.Join(k.Root, "script"), []byte(script), 0o644))
	b.want("shell", args{"command": "sh script | grep -v grep"}, "visible\nwrote", "planted", "SQLite")
	info, err := os.Stat(filepath.Join(k.Root, "data/runs.db"))
	if err != nil || info.Size() < 100 || contentOf(k, "agent.yaml") != "name: a" || contentOf(k, ".git/config") != "[core]" {
		t.Errorf("a protected file was changed: %v", err)
	}
}

func TestTheShellGetsNoSecretsAndNothingFromDotEnv(t *testing.T) {
	for _, name := range []string{"PGPASSWORD", "OTEL_EXPORTER_OTLP_HEADERS", "GITHUB_TOKEN", "FROM_FILE", "ORDINARY"} {
		t.Setenv(name, "planted")
	}
	t.Setenv("DATABASE_URL", "postgres://app:planted@db/app")
	t.Setenv(proc.DotEnvVar, "OTHER,FROM_FILE")
	wantText(t, folder(t), "shell", args{"command": "env | grep planted"}, "ORDINARY=planted\n")
}

func TestAnEditChangesOnlyTheText(t *testing.T) {
	k := folder(t, "owned", "a long line\n", "linked", "a long line\n")
	owned := filepath.Join(k.Root, "owned")
	owner := os.Getuid()
	if owner == 0 {
		owner = 1234
	}
	check(t, os.Chown(owned, owner, -1))
	hasAttributes := syscall.Setxattr(owned, "user.note", []byte("kept"), 0) == nil
	check(t, os.Link(filepath.Join(k.Root, "linked"), filepath.Join(k.Root, "twin")))
	for _, name := range []string{"owned", "linked"} {
		must(call(t, k, "edit_file", args{"path": name, "old_string": "a long line", "new_string": "b"}))
	}
	if got := must(os.Stat(owned)).Sys().(*syscall.Stat_t).Uid; int(got) != owner || contentOf(k, "owned") != "b\n" {
		t.Errorf("the file belongs to %d", got)
	}
	if size, _ := syscall.Getxattr(owned, "user.note", make([]byte, 8)); hasAttributes && size != len("kept") {
		t.Error("an extended attribute was lost")
	}
	if got := contentOf(k, "twin"); got != "b\n" || len(must(os.ReadDir(k.Root))) != 3 {
		t.Errorf("the hard link holds %q", got)
	}
}

func TestGitWorksBesideHiddenFiles(t *testing.T) {
	t.Setenv("PATH", os.Getenv("PATH")+string(os.PathListSeparator)+filepath.Dir(testenv.Program(t, "bwrap")))
	t.Setenv("TMPDIR", "/var/tmp")
	k := folder(t, ".npmrc", "committed", "a.txt", "one\n")
	outside := repository(t, k, ".npmrc a.txt")
	outside("echo planted > .npmrc; echo A=planted > .env")
	k.Shell = &Shell{Sandbox: true}
	b := newBench(t, k, Permissions{})
	b.want("shell", args{"command": "git status --short && git diff && echo clean"}, "clean", "npmrc", ".env")
	b.want("shell", args{"command": "echo two > a.txt && git stash -q && git stash pop -q && git commit -qam two && touch b && git add -A && git commit -qm b && echo fine"}, "fine", "npmrc")
	b.want("shell", args{"command": "grep -rs -e planted -e two --exclude-dir=.git ."}, "two", "planted")
	if got := outside("git status --short; git show HEAD:.npmrc; ls .git | grep synth; true"); got != " M .npmrc\n?? .env\ncommitted" {
		t.Errorf("got %q", got)
	}
}
