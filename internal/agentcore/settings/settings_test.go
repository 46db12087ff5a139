package settings

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func folderWith(t *testing.T, name, text string) string {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestFilesAsPeopleWriteThem(t *testing.T) {
	const key = "AKIA" + "IOSFODNN7EXAMPLE"
	for text, want := range map[string]string{
		"":                  "AWS_REGION:eu-west-1",
		"# nothing yet\n\n": "AWS_REGION:eu-west-1",
		"\ufeffAWS-Region: US-East-1\r\nModel_ID: amazon.nova\r\ncris_enabled: true": "MODEL_ID:eu.amazon.nova",
		"model_id: global.amazon.nova\ncris_enabled: true":                           "MODEL_ID:global.amazon.nova",
		"model_id: bedrock/amazon.nova\naws_profile:":                                "MODEL_ID:amazon.nova",
		"environment: {MAX_TOKENS: 5, DEBUG: true, db_password: x, MyApiKey: y}":     "DEBUG:true MAX_TOKENS:5] [MyApiKey db_password]",
		"secrets: {AWS_SECRET_ACCESS_KEY: 'secretsmanager:other/account'}":           "secretsmanager:other/account",

		"\nregion: us-east-1":        `line 2: `,
		"aws_region: Virginia":       "is not a region",
		"services: [browsr]":         `no service "browsr"`,
		"subnets: [a]":               "security_groups",
		"role_arn: admin":            "role_arn cannot be",
		"secrets: {KEY: hunter2}":    "does not say where",
		"auth: {allowed_clients: a}": "discovery URL",
		"environment: {A: " + strings.Repeat("x", 5001) + "}":                                  "more than 5000",
		"auth: {discovery_url: 'http://example.com" + DiscoveryPath + "', allowed_clients: a}": "discovery URL",
		"auth: {discovery_url: 'https://example.com" + DiscoveryPath + "'}":                    "any token",

		"name: a\n# was " + key:                                  "line 2: this line holds a credential",
		"environment:\n  AWS_SESSION_TOKEN: \"hunter2hunter2\"":  "holds a credential",
		"environment: {SYNTH_STORE: 'postgres://u:hunter2@h/d'}": "holds a credential",
	} {
		s, err := Load(folderWith(t, File, text))
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(s.Variables("eu-west-1"))
		}
		if !strings.Contains(got, want) || strings.Contains(got, "hunter2") || strings.Contains(got, key) {
			t.Errorf("%.80q: got %.200q, want %q", text, got, want)
		}
	}
}

func TestEvaluations(t *testing.T) {
	for text, want := range map[string]string{
		`{}`: "[Builtin.Helpfulness Builtin.Correctness Builtin.GoalSuccessRate] 1",
		`{"Evaluators": ["goal_success_rate", "Faithfulness", "tone-a1b2c3d4e5"], "samplingRate": 0.1}`: "[Builtin.GoalSuccessRate Builtin.Faithfulness tone-a1b2c3d4e5] 0.1",
		`{"sampling_rate": 100}`: "a share between",
	} {
		e, err := LoadEvaluations(folderWith(t, EvalFile, text))
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(e.Evaluators, e.SamplingRate)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %q", text, got)
		}
	}
}
