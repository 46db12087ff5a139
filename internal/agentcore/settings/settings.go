// Package settings reads a project's agentcore.yaml and eval_config.json, and names
// the variables that carry them into the runtime. It links nothing of AWS.
package settings

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/yamlkeys"
	"github.com/synth/synth/internal/text/spell"
	"github.com/synth/synth/internal/text/utf8text"
)

// The files, in a project's top folder.
const (
	File     = "agentcore.yaml"
	EvalFile = "eval_config.json"
)

// DefaultRegion is used when neither the file nor AWS's own settings name one.
const DefaultRegion = "us-east-1"

// The built-in services that an agent can have as tools.
const (
	CodeInterpreter = "code_interpreter"
	Browser         = "browser"
)

// Settings is agentcore.yaml.
type Settings struct {
	yamlkeys.At
	Name    string `key:"name"`
	Region  string `key:"aws_region"`
	Profile string `key:"aws_profile"`
	ModelID string `key:"model_id"`
	CRIS    bool   `key:"cris_enabled"`

	RoleARN           string   `key:"role_arn"`
	EvaluationRoleARN string   `key:"evaluation_role_arn"`
	BaseImage         string   `key:"base_image"`
	Subnets           []string `key:"subnets"`
	SecurityGroups    []string `key:"security_groups"`

	Auth     Auth     `key:"auth"`
	MemoryID string   `key:"memory_id"`
	Services []string `key:"services"`
	Gateway  string   `key:"gateway"`

	Environment map[string]string `key:"environment"`
	Secrets     map[string]string `key:"secrets"`
}

// Auth says whose JSON Web Tokens the runtime takes.
type Auth struct {
	DiscoveryURL string   `key:"discovery_url"`
	Clients      []string `key:"allowed_clients"`
	Audience     []string `key:"allowed_audience"`
}

// In reports whether a folder has agentcore.yaml.
func In(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, File))
	return err == nil
}

// Load reads and checks a folder's agentcore.yaml. Without one all is left at its default.
func Load(dir string) (*Settings, error) {
	s := new(Settings)
	text, err := read(dir, File)
	if err == nil {
		err = refuseCredentials(text)
	}
	if err == nil && hasKeys.MatchString(text) {
		err = yamlkeys.Decode([]byte(text), s)
	}
	if err == nil {
		err = s.check()
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, inFile(File, err)
	}
	return s, nil
}

var hasKeys = regexp.MustCompile(`(?m)^\s*[^#\s]`)

func read(dir, name string) (string, error) {
	const most = 1 << 20
	file, err := os.Open(filepath.Join(dir, name))
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(utf8text.Reader(file), most+1))
	if len(data) > most {
		return "", errors.New("it is larger than 1 MiB")
	}
	return string(data), err
}

func inFile(name string, err error) error {
	described := fault.New(synth.ErrConfig, "agentcore", "Check that it can be read.", "%s: %v", name, err)
	if at, ok := errors.AsType[*yamlkeys.Error](err); ok {
		described.Message, described.Suggestion = name+", "+at.Error(), at.Suggestion
	}
	return described
}

func errorAt(at yamlkeys.At, key, cure, format string, args ...any) error {
	return &yamlkeys.Error{Line: at.LineOf(key), Message: fmt.Sprintf(format, args...), Suggestion: cure}
}

// CheckRegion reports a region that is not written as one.
func CheckRegion(region string) error {
	if ok, _ := regexp.MatchString(`^[a-z]+(-[a-z]+)+-\d+$`, region); !ok {
		return fault.New(synth.ErrConfig, "", "Write it as "+DefaultRegion+".", "%.40q is not a region", region)
	}
	return nil
}

func (s *Settings) check() error {
	s.Region, s.ModelID = strings.ToLower(s.Region), strings.TrimPrefix(s.ModelID, "bedrock/")
	if err := CheckRegion(cmp.Or(s.Region, DefaultRegion)); err != nil {
		return errorAt(s.At, "aws_region", synth.AsError(err).Suggestion, "%v", err)
	}
	const role, anARN = `arn:aws[\w-]*:iam::\d{12}:role/\S+`, "Write it as arn:aws:iam::ACCOUNT:role/NAME."
	for _, form := range []struct{ key, value, pattern, cure string }{
		{"name", s.Name, `[a-zA-Z][\w .-]{0,47}`, "Use a letter, and then up to 47 letters, digits and underscores."},
		{"role_arn", s.RoleARN, role, anARN},
		{"evaluation_role_arn", s.EvaluationRoleARN, role, anARN},
		{"memory_id", s.MemoryID, `[a-zA-Z][\w-]{0,99}-[a-zA-Z0-9]{10}`, "Give the id that AWS shows, such as support-a1b2c3d4e5."},
		{"gateway", s.Gateway, `(/[\w.-]+)+/?`, "Give the path in SSM that holds its parameters, such as /support/gateway."},
	} {
		if ok, _ := regexp.MatchString("^(?:"+form.pattern+")?$", form.value); !ok {
			return errorAt(s.At, form.key, form.cure, "%s cannot be %.80q", form.key, form.value)
		}
	}
	known := []string{CodeInterpreter, Browser}
	for i, name := range s.Services {
		at := slices.IndexFunc(known, func(k string) bool { return yamlkeys.Fold(k) == yamlkeys.Fold(name) })
		if at < 0 {
			return errorAt(s.At, "services", "Did you mean "+spell.Nearest(name, known)+"?", "there is no service %.40q", name)
		}
		s.Services[i] = known[at]
	}
	if (len(s.Subnets) == 0) != (len(s.SecurityGroups) == 0) {
		return errorAt(s.At, map[bool]string{true: "subnets", false: "security_groups"}[s.Has("subnets")], "Give both, or neither.", "a VPC needs subnets and security_groups")
	}
	if err := s.Auth.Check(); err != nil {
		return errorAt(s.At, "auth", synth.AsError(err).Suggestion, "%v", err)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Secrets)) {
		if _, _, ok := SplitSecret(s.Secrets[name]); !ok { // the value is not shown: it may be the secret itself
			return errorAt(s.At, "secrets", "Write ssm:/PATH or secretsmanager:NAME.", "the secret %.80s does not say where it is kept", name)
		}
	}
	return s.checkVariables()
}

// DiscoveryPath ends the address of an OpenID provider's metadata.
const DiscoveryPath = "/.well-known/openid-configuration"

// Check reports settings that would let nobody in, or everybody.
func (a Auth) Check() error {
	refuse := func(cure, message string) error {
		return fault.New(synth.ErrConfig, "agentcore", cure, "%s", message)
	}
	limited := len(a.Clients)+len(a.Audience) > 0
	switch sound, _ := regexp.MatchString(`^(https://\S+|http://(127\.0\.0\.1|localhost)(:\d+)?(/\S*)?)`+regexp.QuoteMeta(DiscoveryPath)+"$", a.DiscoveryURL); {
	case a.DiscoveryURL == "" && !limited:
	case !sound:
		return refuse("It begins with https:// and ends in "+DiscoveryPath+".", "the discovery URL is missing or is not one")
	case !limited:
		return refuse("List the allowed clients, or the allowed audience.", "any token of that provider would be let in")
	}
	return nil
}

// RuntimeName returns the name in AWS, which takes no hyphen, of the project in a folder.
func (s *Settings) RuntimeName(dir string) string {
	const longest = 48
	dir, _ = filepath.Abs(dir) // failing that, the name is made from nothing
	name := regexp.MustCompile(`\W+`).ReplaceAllString(cmp.Or(s.Name, filepath.Base(dir)), "_")
	if ok, _ := regexp.MatchString(`^[a-zA-Z]`, name); !ok {
		name = "agent_" + name
	}
	return name[:min(len(name), longest)]
}

// Model returns the id by which Bedrock is called in a region, or "" if the agent's own model stands.
func (s *Settings) Model(region string) string {
	if _, profile := SplitProfile(s.ModelID); !s.CRIS || s.ModelID == "" || profile || strings.HasPrefix(s.ModelID, "arn:") {
		return s.ModelID
	}
	for _, area := range [][2]string{{"us-gov-", "us-gov"}, {"us-", "us"}, {"ca-", "us"}, {"eu-", "eu"}, {"ap-", "apac"}} {
		if strings.HasPrefix(region, area[0]) {
			return area[1] + "." + s.ModelID
		}
	}
	return "global." + s.ModelID
}

// SplitProfile returns the model of a cross-region inference profile's id, or else the id itself.
func SplitProfile(id string) (model string, isProfile bool) {
	area, rest, _ := strings.Cut(id, ".")
	if slices.Contains([]string{"global", "us", "us-gov", "ca", "eu", "apac", "jp", "au", "in"}, area) {
		return rest, true
	}
	return id, false
}
