package agentfile

import (
	"cmp"
	"encoding/json"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/yamlkeys"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/verify"
)

type verifyDef struct {
	yamlkeys.At
	Mode          string          `key:"mode,short" enum:"background,inline,true,false" doc:"Only inline can block. true means background, the default."`
	Checks        []string        `key:"checks" doc:"schema, support, drift, contradiction, loops or citations. The default is all."`
	Schema        json.RawMessage `key:"schema" doc:"A JSON Schema for the schema check, in place of the output schema."`
	Judge         *modelDef       `key:"judge" doc:"A model, or self for the agent's own, that judges undecided claims, the requirements, and drift and contradiction if checks lists them."`
	Requirements  []string        `key:"requirements" doc:"Sentences that the judge holds the answer to."`
	Thresholds    thresholdsDef   `key:"thresholds" doc:"The confidences at which the action changes."`
	Timeout       time.Duration   `key:"timeout" doc:"Time for one verification: 2s, 12s with correction, or 1m with a judge."`
	Unverified    string          `key:"unverified" enum:"flag,block" doc:"What becomes of an answer that could not be verified."`
	Correct       bool            `key:"correct" doc:"Have a model mend an answer that does not pass. It implies inline."`
	Model         *modelDef       `key:"model" doc:"The model that corrects, in place of the agent's."`
	MaxAttempts   int             `key:"max_attempts" doc:"Corrections of one answer."`
	Transparent   bool            `key:"transparent" doc:"Put the original answer and the attempts in the verdict."`
	Window        int             `key:"window" doc:"Earlier turns that the checks see."`
	BatchSize     int             `key:"batch_size" doc:"Answers that are verified together in the background: 50."`
	BatchInterval time.Duration   `key:"batch_interval" doc:"The longest that an answer waits for its batch: 1s."`
}

type thresholdsDef struct {
	Pass  float64  `key:"pass" doc:"Pass from this confidence: 0.8."`
	Flag  float64  `key:"flag" doc:"Below this a flag is severe: 0.5."`
	Block *float64 `key:"block" doc:"Block below this: 0.3."`
}

func (b *builder) addVerifier(def *definition, agent *synth.Agent) error {
	d := def.Verify
	if d == nil {
		return nil
	}
	modes := []string{"background", "inline", "true", "false"}
	mode, err := b.choose(d.LineOf("mode"), "mode", cmp.Or(d.Mode, "true"), modes)
	if err != nil || modes[mode] == "false" {
		return err
	}
	if d.Correct && modes[mode] == "background" {
		return b.fail(d.LineOf("correct"), "Set mode to inline.", "an answer cannot be corrected in the background")
	}
	v := &verify.Verifier{
		Inline: modes[mode] == "inline", Timeout: d.Timeout, BlockUnverified: d.Unverified == "block", Window: d.Window,
		Correct: d.Correct, Model: b.optionalModel(d.Model), MaxAttempts: d.MaxAttempts, Transparent: d.Transparent,
		Thresholds: verify.Thresholds{Pass: d.Thresholds.Pass, Flag: d.Thresholds.Flag},
		BatchSize:  d.BatchSize, BatchInterval: d.BatchInterval, Judge: verify.Self,
	}
	if d.Judge == nil || d.Judge.Model != "self" {
		v.Judge = b.optionalModel(d.Judge)
	}
	if block := d.Thresholds.Block; block != nil {
		v.Thresholds.Block = cmp.Or(*block, -1) // whoever writes 0 means never
	}
	if v.Checks, err = b.checks(d, v.Judge); err != nil {
		return err
	}
	if err := v.Validate(); err != nil {
		return b.blame(d.Line, err)
	}
	agent.Guards = append(agent.Guards, v.Guard())
	b.file.closers = append(b.file.closers, v)
	if b.opts.Store != nil && (d.Judge == nil || b.opts.Model != "test" && b.file.unready == nil) { // a judge that cannot work would spoil the verdicts
		if err := v.Recover(b.ctx, b.opts.Store, agent); err != nil {
			b.file.Warnings = append(b.file.Warnings, "answers without a verdict could not be recovered: "+err.Error())
		}
	}
	return nil
}

func (b *builder) optionalModel(def *modelDef) llm.Model {
	if def == nil {
		return nil
	}
	return b.model(def.modelKeys, def.Line)
}

func (b *builder) checks(d *verifyDef, judge llm.Model) ([]verify.Check, error) {
	// By default the judge is called at most once for an answer.
	ifListed := judge
	if len(d.Checks) == 0 {
		ifListed = nil
	}
	all := []verify.Check{verify.Schema(d.Schema), verify.Support(judge), verify.Drift(ifListed), verify.Contradiction(ifListed), verify.Loops(), verify.Citations()}
	var names []string
	for _, check := range all {
		names = append(names, check.Name)
	}
	var checks []verify.Check
	for _, name := range d.Checks {
		i, err := b.choose(d.LineOf("checks"), "check", name, names)
		if err != nil {
			return nil, err
		}
		checks = append(checks, all[i])
	}
	if checks == nil {
		checks = all
	}
	if judge == nil && len(d.Requirements) > 0 {
		return nil, b.fail(d.LineOf("requirements"), "Name a model under judge.", "requirements need a judge")
	}
	for _, requirement := range d.Requirements {
		checks = append(checks, verify.Judged("requirement", judge, requirement))
	}
	return checks, b.checkSchema(d.At, "schema", d.Schema)
}
