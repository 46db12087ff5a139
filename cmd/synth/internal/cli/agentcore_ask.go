package cli

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/synth/synth/cmd/synth/internal/doctor"
	"github.com/synth/synth/cmd/synth/internal/prompt"
	"github.com/synth/synth/cmd/synth/internal/scaffold"
	"github.com/synth/synth/internal/agentcore/release"
	"github.com/synth/synth/internal/agentcore/settings"
)

func forAgentCore(p scaffold.Project) bool {
	place, _ := scaffold.Choose("place", p.Deploy, scaffold.Deployments) // writing the project reports a wrong one
	return place == scaffold.AgentCore
}

// offerToDeploy deploys a target to AgentCore if the person says so.
func (in *invocation) offerToDeploy(ctx context.Context, ask *prompt.Asker, target string) error {
	var yes bool
	if ask.Confirm("Deploy to AgentCore now, creating any IAM role that it needs?", &yes); !yes || ask.Err() != nil {
		return ask.Err()
	}
	return in.deployToAgentCore(ctx, deployment{target, packageFlags{arch: release.Arch}}, release.Options{CreateRole: true})
}

// deployChoice begins the value of a picker's choice that deploys the target after it.
const deployChoice = "deploy "

// withDeployments adds to the choices of targets how each stands on AgentCore, and a way to deploy it.
func (in *invocation) withDeployments(ctx context.Context, targets []prompt.Choice) (all []prompt.Choice) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	var asking sync.WaitGroup
	var deploys []prompt.Choice
	for i, choice := range targets {
		dir := agentCoreProject(choice.Value)
		if dir == "" {
			continue
		}
		deploys = append(deploys, prompt.Choice{Value: deployChoice + choice.Value, About: "to AgentCore"})
		asking.Go(func() {
			state, err := release.State(ctx, dir)
			if err != nil {
				state = "unknown; see synth doctor"
			}
			targets[i].About = "AgentCore: " + state
		})
	}
	if deploys != nil {
		defer in.Busy("Asking AWS")()
	}
	asking.Wait()
	return append(targets, deploys...)
}

// agentCoreProject returns the top folder of a target's project if it has agentcore.yaml, and otherwise "".
func agentCoreProject(target string) string {
	path, err := findTarget(target)
	if path, _ = filepath.Abs(path); err != nil || !settings.In(bundleRoot(path)) { // findTarget has found the working folder
		return ""
	}
	return bundleRoot(path)
}

// checkAgentCore looks at the working folder's agentcore.yaml, if it has one.
func checkAgentCore(ctx context.Context) []doctor.Finding {
	const name = "AgentCore"
	if !settings.In(".") {
		return nil
	}
	s, err := settings.Load(".")
	if _, evalErr := settings.LoadEvaluations("."); cmp.Or(err, evalErr) != nil {
		return doctor.Outcome(name, "", cmp.Or(err, evalErr), "")
	}
	a, err := release.Open(ctx, s)
	if err != nil {
		return doctor.Outcome(name, "", err, "")
	}
	findings := doctor.Outcome(name, fmt.Sprintf("%s: %s in %s, on %s", settings.File, s.RuntimeName("."), a.Region, cmp.Or(s.Model(a.Region), "the agent's own model")), nil, "")
	if _, withheld := s.Variables(a.Region); withheld != nil {
		findings = append(findings, doctor.Finding{
			Name: name, Status: doctor.Warning, Detail: strings.Join(withheld, ", ") + " will be withheld from the runtime", Cure: "Name keys under secrets, not environment.",
		})
	}
	state := ""
	caller, err := a.Who(ctx)
	if err == nil {
		state, err = release.State(ctx, ".")
	}
	return append(findings, doctor.Outcome(name, fmt.Sprintf("%s, as seen by %s", state, caller), err, "")...)
}
