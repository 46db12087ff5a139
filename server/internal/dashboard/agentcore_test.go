package dashboard_test

import (
	"os"
	"path/filepath"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/agentcore/panel"
	"github.com/synth/synth/internal/agentcore/settings"
	"github.com/synth/synth/internal/test/fakeaws"
	"github.com/synth/synth/synthtest"
)

// useAgentCore mounts the panel on a mock of AWS that has one score.
func (s *shop) useAgentCore() {
	aws, dir := fakeaws.Use(s), s.TempDir()
	s.check(os.WriteFile(filepath.Join(dir, settings.EvalFile), []byte("{}"), 0o600))
	aws.Logs = map[string][]string{"/aws/bedrock-agentcore/evaluations/results/shop-1": {
		"not a score",
		`{"attributes": {"gen_ai.evaluation.name": "Builtin.Helpfulness", "gen_ai.evaluation.score.value": 0.33, "session.id": "deployed", "gen_ai.evaluation.explanation": "Curt."}}`,
	}}
	aws.Evaluations = []*fakeaws.Evaluation{{Name: "shop", ID: "shop-1", Description: "Made by synth deploy.", Status: "ACTIVE", Execution: "ENABLED"}}
	s.check(os.WriteFile(filepath.Join(dir, settings.File), []byte("name: shop"), 0o600))
	panel.Mount(s.server.Load(), s.db, dir)
}

func agentCore(s *shop, b *browser) {
	b.visit("agentcore")
	b.see("does not use AgentCore")

	s.useAgentCore()
	agent := &synth.Agent{Model: synthtest.Script(synthtest.Say(markup + " " + fakeaws.SecretKey))}
	_, err := agent.Run(s.Context(), "Hello", synth.WithStore(s.db), synth.WithRunID("scored"))
	s.check(err)

	b.visit("")
	b.click("AgentCore")
	b.see("Helpfulness, Correctness, GoalSuccessRate", "100% of sessions: active, enabled", "session deployed", "Curt.")
	b.click("Evaluate")
	b.see("scored", "0.83", "<marquee> [hidden]")
	b.until(`[...document.querySelectorAll("td:has(.badge.bad)")].map(e => e.innerText).sort().join() === "0.00 low,0.33 low"`)
	b.look("agentcore")
}
