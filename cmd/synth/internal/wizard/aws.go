package wizard

import (
	"cmp"
	"context"
	"os"
	"slices"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/cmd/synth/internal/prompt"
	"github.com/synth/synth/cmd/synth/internal/scaffold"
	"github.com/synth/synth/internal/agentcore/account"
	"github.com/synth/synth/internal/agentcore/settings"
	"github.com/synth/synth/internal/command/console"
)

// AskAWS asks where a project for AgentCore is to run, and with which of that region's models.
func AskAWS(ctx context.Context, c *console.Console, ask *prompt.Asker, p *scaffold.Project, given func(flag string) bool) error {
	w := wizard{ask, p, given}
	if !given("aws-profile") {
		w.profile()
	}
	p.Region = cmp.Or(p.Region, settings.DefaultRegion)
	if !given("aws-region") {
		w.Line("AWS region", "", &p.Region, settings.CheckRegion)
	}
	if w.Err() != nil || given("model") {
		return w.Err()
	}
	done := c.Busy("Asking AWS")
	who, models, err := survey(ctx, p)
	if done(); err == nil {
		c.Say(console.Dim, "Signed in to AWS as %s", who)
	} else {
		c.Say(console.Yellow, "Warning: %v\n%s", err, synth.AsError(err).Suggestion)
	}
	if id := w.bedrockModel(models); id != "" {
		p.Provider, p.Model = "bedrock", id
		for i := range p.Members {
			p.Members[i].Provider, p.Members[i].Model = "", ""
		}
	}
	return w.Err()
}

func (w wizard) profile() {
	const none = "none"
	var choices []prompt.Choice
	if os.Getenv("AWS_ACCESS_KEY_ID") != "" {
		choices = append(choices, prompt.Choice{Value: none, About: "the keys in the environment"})
	}
	for _, name := range account.Profiles() {
		choices = append(choices, prompt.Choice{Value: name})
	}
	if len(choices) == 0 {
		return
	}
	picked := cmp.Or(w.Profile, os.Getenv("AWS_PROFILE"))
	if !slices.Contains(prompt.Values(choices), picked) {
		picked = choices[0].Value
	}
	if w.One("AWS profile", &picked, choices...); picked == none {
		picked = ""
	}
	w.Profile = picked
}

func survey(ctx context.Context, p *scaffold.Project) (who string, _ []account.Model, _ error) {
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	a, err := account.Open(ctx, p.Region, p.Profile)
	if err != nil {
		return "", nil, err
	}
	caller, err := a.Who(ctx)
	if err != nil {
		return "", nil, err
	}
	models, err := a.Models(ctx)
	return caller.String(), models, err
}

// bedrockModel returns the id to call, or "" to keep the model that was chosen before.
func (w wizard) bedrockModel(models []account.Model) (id string) {
	const title, keep = "Bedrock model", "keep"
	if len(models) == 0 {
		w.Line(title, "Its id. Enter keeps the model chosen before.", &id, nil)
		return id
	}
	choices := []prompt.Choice{{Value: keep, About: "the model chosen before"}}
	for _, m := range models {
		choices = append(choices, prompt.Choice{Value: m.ID, About: m.Name})
	}
	id, _ = settings.SplitProfile(cmp.Or(map[string]string{"bedrock": w.Model}[w.Provider], scaffold.DefaultModel("bedrock")))
	if !slices.Contains(prompt.Values(choices), id) || w.given("provider") && w.Provider != "bedrock" {
		id = keep
	}
	if w.One(title, &id, choices...); id == keep {
		return ""
	}
	model := models[slices.Index(prompt.Values(choices), id)-1]
	crossRegion := model.Profiles != nil
	if crossRegion && model.OnDemand {
		w.Confirm("Let nearby regions take requests (cross-region inference)?", &crossRegion)
	}
	if nearby := (&settings.Settings{ModelID: id, CRIS: crossRegion}).Model(w.Region); !crossRegion || slices.Contains(model.Profiles, nearby) {
		return nearby
	}
	return model.Profiles[0]
}
