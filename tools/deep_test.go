package tools

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/synth/synth/internal/test/testenv"
)

// repository commits some of a kit's files, and returns a function that runs a line there unchecked.
func repository(t *testing.T, k Kit, tracked string) func(line string) string {
	testenv.Program(t, "git")
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	run := func(line string) string {
		cmd := exec.Command("sh", "-c", line)
		cmd.Dir = k.Root
		return string(must(cmd.Output()))
	}
	run("git init -q && git config user.name test && git config user.email test@example.test && git add " + tracked + " && git commit -qm first")
	return run
}

func TestACommandThatGoesThroughAFolderKeepsOffProtectedFiles(t *testing.T) {
	k := folder(t, ".env", "TODO planted", "tls/id.pem", plantedPEM, ".synth/runs.db", "TODO planted", ".synth/.gitignore", "*",
		".gitignore", ".env\n*.pem\n", "src/a.js", "TODO process.env", "hr/payroll.txt", "TODO planted", "notes.txt", "TODO")
	outside := repository(t, k, ".gitignore src notes.txt hr")
	outside("mkdir links && ln -s ../.env links/settings")
	b := newBench(t, k, Permissions{})
	b.want("shell", args{"command": "grep -R TODO links"}, "off limits", "planted")
	b.want("shell", args{"command": "find links | xargs cat"}, "off limits", "planted")
	b.want("shell", args{"command": "rm -r links && echo removed"}, "removed", "off limits")
	for _, line := range []string{
		"git clean -fdx", "git -C . clean -fdX", "git stash --all", `find . -name "*.db" -delete`, "find -name .synth -exec rm -rf {} +",
		"grep -rI TODO .", "grep -r -A 3 TODO", "grep -r --exclude=x --include=*.js TODO", "rg --hidden -u TODO", "tar cf - .", "cp -r tls copy",
		"find . -type f | xargs grep TODO", "cat $(find . -name '*.pem')", `find . -type f | while read f; do cat "$f"; done`,
		`find . -type f -exec sh -c 'cat "$1"' _ {} \;`, "ls -A | xargs cat", `for f in tls/*; do cat "$f"; done`, "sudo find . -mtime -7 -delete",
		"find . -name .synth -prune -o -name '*.db' -delete",
	} {
		b.want("shell", args{"command": line}, "off limits", "planted")
	}
	for _, line := range []string{
		"grep -r TODO src", "grep -r --include=*.js TODO .", "grep -n .env src/a.js", "git grep TODO", "git ls-files | xargs grep TODO",
		"find . -name '*.js' -exec cat {} +", "find . -name .env; find . -name '*.tmp' -delete; find . -type f | wc -l; git clean -fd; git clean -ndx; cat notes.txt",
		`find . \( -name '.?*' -o -name tls \) -prune -o -type f -print | xargs cat`, "find . -type f | xargs ls >/dev/null; echo TODO | grep TODO",
	} {
		b.want("shell", args{"command": line}, "TODO", "off limits")
	}

	// The arguments that a refusal suggests make the command run.
	b = newBench(t, k, Permissions{Deny: []string{"read_file(payroll.txt)"}})
	for _, form := range []string{"grep -r TODO . @", "find . -type f @ | xargs grep TODO", "find . -name '*.txt' @ -exec cat {} +", "git clean -fdx @; cat notes.txt"} {
		got, refusals := "", -1
		for refused := true; refused && refusals < 3; refusals++ {
			got = b.call("shell", args{"command": strings.Replace(form, "@", "", 1)})
			var arguments string
			_, arguments, refused = strings.Cut(got, "or pipe: ")
			form = strings.Replace(form, "@", arguments+" @", 1)
		}
		if refusals == 0 || !strings.Contains(got, "TODO") || strings.Contains(got, "planted") {
			t.Errorf("%s: got %q after %d refusals", form, got, refusals)
		}
	}
	if contentOf(k, ".synth/runs.db") == "" || contentOf(k, ".env") == "" {
		t.Error("a protected file was deleted")
	}
	newBench(t, k, Permissions{Ask: []string{"read_file(payroll.txt)"}}).want("shell", args{"command": "find hr -type f | xargs cat"}, "paused")
}

func TestAPythonEnvironmentNamedEnvIsOrdinary(t *testing.T) {
	k := folder(t, ".env/lib/site.py", "old")
	newBench(t, k, Permissions{}).want("edit_file", args{"path": ".env/lib/site.py", "old_string": "old", "new_string": "new"}, "+new")
}
