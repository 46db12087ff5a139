package agentfile_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/guard"
	"github.com/synth/synth/verify"
)

func TestGuards(t *testing.T) {
	const input = "Mail pat@example.test at 192.0.2.1"
	for guards, want := range map[string]any{
		`[no_pii_output, {max_cost: 0.50}]`:                       guard.ErrPII,
		`No-PII-Input`:                                            guard.ErrPII,
		`[redact_pii_input, no_pii_output]`:                       "Mail [EMAIL] at [IP]",
		`{pii: redact, max_tokens: 1000, rate_limit: 5}`:          "Mail [EMAIL] at [IP]",
		`[{pii: {action: redact, on: output, kinds: [IP]}}]`:      "Mail pat@example.test at [IP]",
		`[{any_of: [no_pii_input, {rate_limit: {runs: 1}}]}]`:     input,
		`[{together: [{forbid_tools: x}, no_pii_input]}]`:         guard.ErrPII,
		`[{custom: [grep, -q, '"stage":"output","text":"Mail']}]`: input,
		`[{custom: {command: [grep, -q, absent], on: [input]}}]`:  guard.ErrCustom,
		`[{custom: [grep, --no-such-flag]}]`:                      synth.ErrConfig,
	} {
		file, err := load(t, "model: test\nguards: "+guards)
		if err != nil {
			t.Errorf("%s: %v", guards, err)
			continue
		}
		res, err := synth.Run(t.Context(), file.Runner, input)
		if target, _ := want.(error); !errors.Is(err, target) || target == nil && res.Text != want {
			t.Errorf("%s: got %q, %v", guards, res.Text, err)
		}
	}
}

func TestVerify(t *testing.T) {
	for keys, want := range map[string]verify.Action{
		`false`: "", `true`: "", `inline`: verify.Pass,
		`{mode: inline, schema: {type: object}}`:                         verify.Block,
		`{mode: inline, schema: {type: object}, thresholds: {block: 0}}`: verify.Flag,
		`{mode: inline, checks: [support], unverified: block}`:           verify.Block,
		`{mode: inline, judge: test, requirements: It is polite.}`:       verify.Block,
	} {
		file, err := load(t, "model: test\nverify: "+keys)
		if err != nil {
			t.Errorf("%s: %v", keys, err)
			continue
		}
		res, err := synth.Run(t.Context(), file.Runner, "Penguins swim.")
		if got := verify.VerdictOf(res); (got == nil) != (want == "") || got != nil && got.Action != want || (err != nil) != (want == verify.Block) {
			t.Errorf("%s: got %+v, %v", keys, got, err)
		}
	}
}

func TestFaultsInGuardsAndVerification(t *testing.T) {
	for keys, want := range map[string]string{
		`guards: [no_pii_ouput]`:                    `Did you mean "no_pii_output"`,
		`guards: [{max_cost: }]`:                    "empty",
		`guards: [{max_cost: -1}]`:                  "negative",
		`guards: [{pii: hide}]`:                     "redact",
		`guards: [{all_of: [{pii: {kinds: age}}]}]`: "email",
		`verify: inlin`:                             "inline",
		`verify: {checks: [suport]}`:                `"support"`,
		`verify: {thresholds: {pass: 80}}`:          "≤ 1",
		`verify: {requirements: [Be kind.]}`:        "judge",
		`verify: {mode: background, correct: true}`: "inline",
	} {
		_, err := load(t, "model: test\n"+keys)
		if got, ok := errors.AsType[*synth.Error](err); !ok || !strings.Contains(got.Message, "line 2") || !strings.Contains(got.Message+got.Suggestion, want) {
			t.Errorf("%s: got %+v", keys, got)
		}
	}
}
