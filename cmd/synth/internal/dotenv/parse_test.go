package dotenv

import (
	"strings"
	"testing"
)

func outside(name string) (string, Rank) {
	switch name {
	case "TEAM":
		return "blue", Exported
	case "OLD":
		return "old", Earlier
	}
	return "", Unset
}

func TestValuesAreWhatWasMeant(t *testing.T) {
	for text, want := range map[string]string{
		"V=${TEAM}/data":                   "blue/data",
		"V=$TEAM/data":                     "blue/data",
		"TEAM=red\nV=${TEAM}":              "blue",
		"OLD=new\nV=${OLD}":                "new",
		"A=1\r\nexport V = ${A}${OLD}\r\n": "1old",
		"V=${NONE:-x}${TEAM:-y}":           "xblue",
		"V=ab$CD9ef":                       "ab$CD9ef",
		`V="ab$CD9ef$"`:                    "ab$CD9ef$",
		"V=$2b$12$abc$$TEAM":               "$2b$12$abc$$TEAM",
		`V='${TEAM}\n\'`:                   `${TEAM}\n\`,
		`V=\${TEAM}`:                       "${TEAM}",
		`V=C:\new\\dir`:                    `C:\new\\dir`,
		`V="a\n\"b\" \d" # note`:           "a\n\"b\" \\d",
		"V=\"two\nlines\"\n# end":          "two\nlines",
		"V=a#b # note":                     "a#b",
		`V={"a": "b #c"} # "note"`:         `{"a": "b #c"}`,
		`V=['a #b'] # it's`:                `['a #b']`,
		"V=#fff":                           "#fff",
		"V= # note\nW=1":                   "",
		"V=\nW='1'":                        "",
		"V: it's=so":                       "it's=so",
	} {
		values, err := Parse(text, outside)
		if got, set := values["V"]; err != nil || !set || got != want {
			t.Errorf("%q gave %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestAFaultNamesItsLineAndNoValue(t *testing.T) {
	for _, line := range []string{"V=planted${NONE}", "V=planted${", "V='planted", `V="planted"x`, "planted", "V=${A:-${planted}}"} {
		_, err := Parse("\n# note\nA=\"1\n2\"\n"+line+"\n\n", outside)
		if err == nil || !strings.HasPrefix(err.Error(), "line 5: ") || strings.Contains(err.Error(), "planted") {
			t.Errorf("%q gave %v", line, err)
		}
	}
}

func TestAddressRisk(t *testing.T) {
	isForeign := func(name string) bool { return name == "OPENAI_API_KEY" }
	for entry, risky := range map[string]bool{
		"OPENAI_BASE_URL=http://127.0.0.1:1/v1":          true,
		"VLLM_BASE_URL=http://localhost:8000/v1":         false,
		"OLLAMA_HOST=0.0.0.0:11434":                      false,
		"OLLAMA_HOST=gpu.example.test":                   true,
		"SYNTH_STORE=data/runs.db":                       true,
		"SYNTH_STORE=.synth/runs.db":                     false,
		"SYNTH_STORE=postgres://localhost/a":             true,
		"SYNTH_STORE=postgres:///a?host=db.example.test": true,
		"AWS_ENDPOINT_URL_STS=http://localhost:1":        true,
		"AWS_REGION=eu-west-1":                           false,
		"GOOGLE_CLOUD_LOCATION=example.test/":            true,
		"SHOP_URL=https://example.test":                  false,
	} {
		name, value, _ := strings.Cut(entry, "=")
		if got := AddressRisk(name, value, isForeign); (got != "") != risky {
			t.Errorf("%s: got %q", entry, got)
		}
	}
}
