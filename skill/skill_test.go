package skill_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/test/testenv"
	"github.com/synth/synth/skill"
)

func Example() {
	skills, err := skill.LoadFS(fstest.MapFS{
		"release/SKILL.md":     {Data: []byte("---\nname: release\ndescription: Cut a release.\nlicense: MIT\n---\nFollow checklist.md.")},
		"release/checklist.md": {Data: []byte("1. Tag.")},
	})
	if err != nil {
		panic(err)
	}
	fmt.Print(skills[0].Markdown())
	// Output:
	// # release
	//
	// Cut a release.
	//
	// ## Files
	// - checklist.md
	//
	// ## Metadata
	// - license: MIT
}

func TestPublishedSkillsLoad(t *testing.T) {
	skills, err := skill.Load(testenv.Shared(t, "data/skills"))
	if err != nil || len(skills) != 9 {
		t.Fatalf("got %d skills, %v", len(skills), err)
	}
	for _, s := range skills {
		if s.Name != filepath.Base(s.Dir) || len(s.Description) < 50 || len(s.Instructions) < 100 {
			t.Errorf("got %s", s.Markdown())
		}
		t.Log(s.Name, s.Warnings)
	}
	if _, err := (skill.Set{Skills: skills}).Toolkit(); err != nil {
		t.Error(err)
	}
}

func TestAFileThatBendsTheFormatWarnsAndLoads(t *testing.T) {
	const clean = "---\nname: pdf\ndescription: Read PDFs\n---\nBody\n"
	utf16 := "\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00"
	for _, c := range []struct{ text, name, description, warning string }{
		{clean, "pdf", "Read PDFs", ""},
		{"\uFEFF\n" + strings.ReplaceAll(clean, "\n", " \r\n"), "pdf", "Read PDFs", ""},
		{utf16, "pdf", "Read PDFs", ""},
		{"---\nname: pdf\ndescription: Use when: a PDF\n  is given\n---\nBody", "pdf", "Use when: a PDF is given", "not valid YAML"},
		{"---\nname: PDF Tools\ndescription: D\n---\nBody", "PDF Tools", "D", "lower-case"},
		{"---\nname: other\ndescription: D\n---\nBody", "other", "D", "differs"},
		{"---\nName: pdf\ndescription: D\n---\nBody", "pdf", "D", "not part of the format"},
		{"---\n---\n# Title\nBody", "pdf", "Title", "no name"},
		{"# Title\nBody", "pdf", "Title", "no front matter"},
	} {
		skills, err := skill.LoadFS(fstest.MapFS{"group/pdf/skill.md": {Data: []byte(c.text)}})
		if err != nil {
			t.Errorf("%q: %v", c.text, err)
			continue
		}
		s, warnings := skills[0], strings.Join(skills[0].Warnings, "; ")
		if s.Name != c.name || s.Description != c.description || !strings.HasSuffix(s.Instructions, "Body") ||
			!strings.Contains(warnings, c.warning) || c.warning == "" && warnings != "" {
			t.Errorf("%q: got %+v", c.text, s)
		}
	}
	for _, dir := range []string{t.TempDir(), filepath.Join(t.TempDir(), "none")} {
		if _, err := skill.Load(dir); !errors.Is(err, synth.ErrConfig) {
			t.Errorf("got %v", err)
		}
	}
}

func TestBodyAndFilesComeOnDemandAndFromTheSkillAlone(t *testing.T) {
	dir := t.TempDir()
	err := errors.Join(os.CopyFS(dir, fstest.MapFS{
		"secret":       {Data: []byte("hidden")},
		"pdf/SKILL.md": {Data: []byte("---\nname: pdf\ndescription: Read PDFs\n---\nThe body")},
		"pdf/ref/a.md": {Data: []byte("reference")},
	}), os.Symlink("../secret", filepath.Join(dir, "pdf", "link")))
	skills, loadErr := skill.Load(filepath.Join(dir, "pdf", "SKILL.md"))
	kit, kitErr := skill.Set{Skills: skills}.Toolkit()
	if err := errors.Join(err, loadErr, kitErr); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(kit.Instructions, "pdf: Read PDFs") || strings.Contains(kit.Instructions, "The body") {
		t.Errorf("got %q", kit.Instructions)
	}
	for file, want := range map[string]string{"": "The body", "./ref/a.md": "reference", "../secret": "", "link": "", "ref": ""} {
		got, err := kit.Tools[0].Run(t.Context(), fmt.Appendf(nil, `{"name":"PDF","file":%q}`, file))
		if (err != nil) != (want == "") || !strings.HasPrefix(got.Text, want) {
			t.Errorf("%q: got %q, %v", file, got.Text, err)
		}
	}
}

func TestClashingToolNamesAreAnErrorUnlessTheUserDecides(t *testing.T) {
	with := func(name, tool string) *skill.Skill {
		return &skill.Skill{Name: name, Description: "d", Tools: []synth.Tool{
			synth.NewTool(tool, name, func(context.Context, struct{}) (string, error) { return "", nil }),
		}}
	}
	skills := []*skill.Skill{with("a", "find"), with("b", "Find"), with("c", "other")}
	for clash, want := range map[skill.Clash]string{"": "", "typo": "", skill.KeepFirst: "find other ", skill.KeepLast: "Find other ", skill.Prefix: "a_find b_Find other "} {
		kit, err := skill.Set{Skills: skills, OnClash: clash}.Toolkit()
		got := ""
		for _, tool := range kit.Tools {
			got += tool.Name + " "
		}
		if got != want || errors.Is(err, synth.ErrConfig) != (want == "") {
			t.Errorf("%q: got %q, %v", clash, got, err)
		}
	}
}

func TestCheckNamesEveryFault(t *testing.T) {
	err := (&skill.Skill{Name: "s", Tools: []synth.Tool{{Name: "t"}, {Name: "T"}}}).Validate()
	for _, want := range []string{"no description", "Run function", "two tools"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
