package skill_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/skill"
)

// tree makes a folder of files. Content that starts with "-> " makes a link.
func tree(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		name = filepath.Join(dir, name)
		err := os.MkdirAll(filepath.Dir(name), 0o755)
		if target, isLink := strings.CutPrefix(content, "-> "); err == nil && isLink {
			err = os.Symlink(strings.Replace(target, "ROOT", dir, 1), name)
		} else if err == nil {
			err = os.WriteFile(name, []byte(content), 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func header(name, more string) string {
	return "---\nname: " + name + "\ndescription: D\n" + more + "---\nBody"
}

// loadEach loads each folder by itself, as an agent file does.
func loadEach(t *testing.T, dir string, folders ...string) (synth.Toolkit, string) {
	t.Helper()
	var set skill.Set
	for _, folder := range folders {
		skills, err := skill.Load(filepath.Join(dir, folder))
		if err != nil {
			t.Fatal(err)
		}
		set.Skills = append(set.Skills, skills...)
	}
	kit, err := set.Toolkit()
	if err != nil {
		t.Fatal(err)
	}
	warnings := ""
	for _, s := range set.Skills {
		for _, warning := range s.Warnings {
			warnings += s.Name + ": " + warning + "\n"
		}
	}
	return kit, warnings
}

func loadSkill(t *testing.T, kit synth.Toolkit, name, file string) string {
	t.Helper()
	got, err := kit.Tools[0].Run(t.Context(), fmt.Appendf(nil, `{"name":%q,"file":%q}`, name, file))
	if err != nil {
		return "error: " + err.Error()
	}
	return got.Text
}

func TestOnlyUsableSkillsAreOfferedAndEachOnce(t *testing.T) {
	dir := tree(t, map[string]string{
		"a/pdf/SKILL.md":      header("pdf", "disable-model-invocation: false\n"),
		"a/deploy/SKILL.md":   header("deploy", "disable-model-invocation: true\n"),
		"a/wipe/SKILL.md":     header("wipe", "disable_model_invocation: \"yes\"\n"),
		"a/empty/SKILL.md":    "\n",
		"a/dangling/SKILL.md": "-> gone.md",
		"b/pdf":               "-> ../a/pdf",
	})
	kit, warnings := loadEach(t, dir, "a", "b", "a/empty")
	if _, listed, _ := strings.Cut(kit.Instructions, "\n"); listed != "- pdf: D" {
		t.Errorf("offered: %s", listed)
	}
	if got := loadSkill(t, kit, "deploy", ""); !strings.HasPrefix(got, "error: there is no skill") {
		t.Errorf("got %s", got)
	}
	if !strings.Contains(warnings, "empty: the skill is left out") || !strings.Contains(warnings, "dangling: the skill is left out") || strings.Contains(warnings, "deploy") {
		t.Errorf("warnings: %s", warnings)
	}
}

func TestTwoDifferentSkillsOfOneNameAreAnError(t *testing.T) {
	skills, err := skill.Load(tree(t, map[string]string{"a/pdf/SKILL.md": header("pdf", ""), "b/pdf/SKILL.md": header("pdf", "")}))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := (skill.Set{Skills: skills}).Toolkit(); err == nil || !strings.Contains(err.Error(), filepath.Join("b", "pdf")) {
		t.Errorf("got %v", err)
	}
}

func TestLinkedFiles(t *testing.T) {
	dir := tree(t, map[string]string{
		"private.md":              "private",
		"skills/.env":             "private",
		"skills/shared/ref.md":    "shared",
		"skills/pdf/SKILL.md":     header("pdf", ""),
		"skills/pdf/wide.md":      "\xff\xfeo\x00k\x00",
		"skills/pdf/ref.md":       "-> ../shared/ref.md",
		"skills/pdf/refs":         "-> ../shared",
		"skills/pdf/absolute.md":  "-> ROOT/skills/pdf/wide.md",
		"skills/pdf/out.md":       "-> ../../private.md",
		"skills/pdf/.env":         "private",
		"skills/pdf/prod.env":     "private",
		"skills/pdf/.git/config":  "private",
		"skills/pdf/own.md":       "-> .env",
		"skills/pdf/.env.example": "template",
		"skills/pdf/env.md":       "-> ../.env",
		"dotfiles/sheet/SKILL.md": header("sheet", ""),
		"dotfiles/sheet/ref.md":   "original",
		"skills/sheet/SKILL.md":   "-> ../../dotfiles/sheet/SKILL.md",
		"skills/sheet/ref.md":     "-> ../../dotfiles/sheet/ref.md",
		"skills/sheet/loop":       "-> .",
	})
	kit, warnings := loadEach(t, dir, "skills")
	for _, c := range [][3]string{
		{"pdf", "", "Body\n\n## Files, which load_skill can read\n- absolute.md\n- ref.md\n- refs/ref.md\n- wide.md\n\n"},
		{"pdf", "ref.md", "shared"},
		{"pdf", "refs/ref.md", "shared"},
		{"pdf", "absolute.md", "ok"},
		{"pdf", "out.md", "error: out.md is a link that leads out"},
		{"pdf", "env.md", "error: env.md is a link that leads out"},
		{"pdf", ".env", "error: .env is hidden or holds credentials"},
		{"pdf", "prod.env", "error: prod.env is hidden or holds credentials"},
		{"pdf", ".git/config", "error: .git/config is hidden"},
		{"pdf", "own.md", "error: own.md is a link"},
		{"pdf", ".env.example", "template"},
		{"pdf", "../shared/ref.md", "error: the skill has no file"},
		{"sheet", "ref.md", "original"},
	} {
		if got := loadSkill(t, kit, c[0], c[1]); !strings.HasPrefix(got, c[2]) {
			t.Errorf("%s %s: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
	if !strings.Contains(warnings, "pdf: out.md is a link") {
		t.Errorf("warnings: %s", warnings)
	}
}
