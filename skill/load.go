package skill

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/yamlkeys"
	"github.com/synth/synth/internal/text/utf8text"
)

const (
	skillFile = "SKILL.md"
	// disableField marks a skill that only a person may start.
	disableField = "disable-model-invocation"
	maxFile      = 4 << 20
	maxDepth     = 4
)

// Load reads skills in the Agent Skills format. Each path is a skill's folder, its
// SKILL.md, or a folder of skills. A file that bends the format still loads, with
// [Skill.Warnings]. A skill that is reached by several links is returned once.
func Load(paths ...string) ([]*Skill, error) {
	var skills []*Skill
	for _, given := range paths {
		dir, err := filepath.Abs(given)
		if err != nil {
			return nil, err
		}
		if strings.EqualFold(filepath.Base(dir), skillFile) {
			dir = filepath.Dir(dir)
		}
		found, err := source{os.DirFS(dir), dir}.load()
		if err != nil {
			return nil, err
		}
		skills = append(skills, found...)
	}
	return distinct(skills), nil
}

// LoadFS is [Load] for a file system, such as an embedded one.
func LoadFS(fsys fs.FS) ([]*Skill, error) { return source{fsys: fsys}.load() }

// A source is a tree of skills. Its dir is empty unless it is on disk.
type source struct {
	fsys fs.FS
	dir  string
}

func (src source) load() ([]*Skill, error) {
	skills, err := src.search(".", 0)
	if err == nil && len(skills) == 0 {
		err = fault.New(fault.Config, "skill", "Name a skill's folder, or a folder of them.",
			"there is no SKILL.md in or below %s", filepath.Clean(src.dir))
	}
	return skills, err
}

func (src source) search(folder string, depth int) ([]*Skill, error) {
	entries, err := fs.ReadDir(src.fsys, folder)
	if err != nil {
		return nil, fault.New(fault.Config, "skill", "Name a skill's folder, or a folder of them.",
			"%s cannot be read: %v", filepath.Join(src.dir, folder), err)
	}
	if i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return strings.EqualFold(e.Name(), skillFile) }); i >= 0 {
		s, err := src.read(folder, entries[i].Name())
		if err != nil && depth == 0 {
			return nil, fault.New(fault.Config, "skill", "Correct the file, or remove the skill.",
				"%s: %v", filepath.Join(src.dir, folder, entries[i].Name()), err)
		}
		if err != nil { // one broken skill must not cost the others
			s = &Skill{Name: path.Base(folder), Disabled: true}
			s.warn("the skill is left out, because %s cannot be read: %v", entries[i].Name(), err)
		}
		return []*Skill{s}, nil
	}
	var skills []*Skill
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		// Stat follows links, which is how skills are often installed.
		if info, err := fs.Stat(src.fsys, name); err != nil || !info.IsDir() || depth == maxDepth || isClutter(entry.Name()) {
			continue
		}
		found, err := src.search(name, depth+1)
		if err != nil {
			return nil, err
		}
		skills = append(skills, found...)
	}
	return skills, nil
}

func (src source) read(folder, file string) (*Skill, error) {
	name := path.Join(folder, file)
	if info, err := fs.Stat(src.fsys, name); err == nil && (info.Size() > maxFile || !info.Mode().IsRegular()) {
		return nil, fmt.Errorf("it is not a regular file of at most %d MB", maxFile>>20)
	}
	data, err := fs.ReadFile(src.fsys, name)
	if err != nil {
		return nil, err
	}
	s := parse(string(utf8text.Bytes(data)), filepath.Base(filepath.Join(src.dir, folder)))
	if src.dir == "" {
		s.Files, err = fs.Sub(src.fsys, folder)
		return s, err
	}
	s.Dir = filepath.Join(src.dir, folder)
	s.Files = newLinkedFolder(s.Dir, file, src.dir)
	_, leaving := s.listFiles()
	for _, link := range leaving {
		s.warn("%s %v; copy it into the skill", link, errLeaves)
	}
	return s, nil
}

var (
	frontMatter = regexp.MustCompile(`(?s)\A\s*---[ \t]*\n(.*?\n)??---[ \t]*(?:\n|\z)`)
	headerField = regexp.MustCompile(`(?m)^([\w-]+):[ \t]*(.*(?:\n[ \t]+.*)*)`)
	knownFields = []string{"name", "description", "license", "compatibility", "metadata", "allowed-tools", disableField}
)

func parse(text, folder string) *Skill {
	s := &Skill{Metadata: map[string]any{}}
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if m := frontMatter.FindStringSubmatch(text); m != nil {
		s.readHeader(m[1])
		text = text[len(m[0]):]
	} else {
		s.warn("there is no front matter between --- lines")
	}
	s.Instructions = strings.TrimSpace(text)
	if s.Instructions == "" && s.Description == "" {
		return &Skill{
			Name: cmp.Or(s.Name, folder), Disabled: true,
			Warnings: []string{"the skill is left out, because its SKILL.md has no description and no instructions"},
		}
	}

	switch {
	case s.Name == "":
		s.Name = folder
		s.warn("there is no name, so the folder's is used")
	case !nameForm.MatchString(s.Name) || utf8.RuneCountInString(s.Name) > maxName:
		s.warn("the name should be at most %d lower-case letters, digits and single hyphens", maxName)
	case s.Name != folder && folder != ".":
		s.warn("the name differs from the folder's, %s", folder)
	}
	if s.Description == "" {
		first, _, _ := strings.Cut(s.Instructions, "\n")
		s.Description = fmt.Sprintf("%.*s", maxDescription, cmp.Or(strings.TrimSpace(strings.TrimLeft(first, "# ")), s.Name))
		s.warn("there is no description, so the first line is used")
	}
	if utf8.RuneCountInString(s.Description) > maxDescription {
		s.warn("the description is longer than %d characters", maxDescription)
	}
	if compatibility, _ := s.Metadata["compatibility"].(string); utf8.RuneCountInString(compatibility) > maxCompatibility {
		s.warn("compatibility is longer than %d characters", maxCompatibility)
	}
	return s
}

func (s *Skill) readHeader(header string) {
	fields := map[string]any{}
	if err := yaml.Unmarshal([]byte(header), &fields); err != nil {
		// The usual cause is a colon in an unquoted description.
		s.warn("the front matter is not valid YAML, so each field is read alone (%v)", err)
		for _, m := range headerField.FindAllStringSubmatch(header, -1) {
			if yaml.Unmarshal([]byte(m[0]), &fields) != nil {
				fields[m[1]] = strings.Join(strings.Fields(m[2]), " ")
			}
		}
	}
	for key, value := range fields {
		if !slices.Contains(knownFields, key) {
			s.warn("the field %s is not part of the format", key)
		}
		switch nested, isMap := value.(map[string]any); {
		case value == nil:
		case strings.EqualFold(key, "name"):
			s.Name = strings.TrimSpace(fmt.Sprint(value))
		case strings.EqualFold(key, "description"):
			s.Description = strings.TrimSpace(fmt.Sprint(value))
		case yamlkeys.Fold(key) == yamlkeys.Fold(disableField):
			s.Disabled = !slices.Contains([]string{"false", "no", "off", "0"}, strings.ToLower(fmt.Sprint(value)))
			s.Metadata[key] = value
		case key == "metadata" && isMap:
			for name, item := range nested {
				if _, isText := item.(string); !isText {
					s.warn("metadata.%s should be a string", name)
				}
				if _, taken := fields[name]; taken {
					name = "metadata." + name
				}
				s.Metadata[name] = item
			}
		default:
			if _, isText := value.(string); !isText && slices.Contains(knownFields, key) {
				s.warn("the field %s has the wrong type", key)
			}
			s.Metadata[key] = value
		}
	}
	slices.Sort(s.Warnings)
}

func (s *Skill) warn(format string, args ...any) {
	s.Warnings = append(s.Warnings, fmt.Sprintf(format, args...))
}
