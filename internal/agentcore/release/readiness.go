package release

import (
	"cmp"
	"context"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/internal/agentcore/account"
	"github.com/synth/synth/internal/agentcore/settings"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/host/bundle"
)

// checkReadiness reports how the agent will fare in the runtime. Only what cannot work fails.
func (r *release) checkReadiness(ctx context.Context) (string, error) {
	env, withheld := r.settings.Variables(r.aws.Region)
	reports := flatten(r.manifest.Entrypoints)
	r.checkAccess(env)
	r.checkGuards(reports)
	r.checkTools()
	r.checkKeys(withheld)
	r.checkRegion(ctx)
	r.checkModels(ctx, reports)
	r.checkRoles(ctx)
	if r.evaluations.SamplingRate > 0 {
		r.note(ok, "Turn on Transaction Search in CloudWatch, once for the account.",
			"evaluations: %g%% of sessions are scored, and CloudWatch gets what is said in all", 100*r.evaluations.SamplingRate)
	}
	if slices.ContainsFunc(r.notes, func(n note) bool { return n.level == fail }) {
		return "", console.Usage("Mend what is marked FAIL, and deploy again.", "the runtime would not work")
	}
	return "nothing stands in the way", nil
}

func flatten(reports []*flow.Report) (all []*flow.Report) {
	for _, report := range reports {
		all = append(append(all, report), flatten(report.Members)...)
	}
	return all
}

func (r *release) checkAccess(env map[string]string) {
	if url := r.settings.Auth.DiscoveryURL; url != "" {
		r.note(ok, "", "authentication: tokens from %s", strings.TrimSuffix(url, settings.DiscoveryPath))
	} else {
		r.note(warn, "For users of their own, set auth in "+settings.File+".", "authentication: IAM only, so runs have no user")
	}
	_, secretStore := r.settings.Secrets["SYNTH_STORE"]
	server, _ := regexp.MatchString(`^(?i)(postgres|redis|valkey)\w*://`, env["SYNTH_STORE"])
	switch id := env[settings.MemoryVar]; {
	case id != "":
		r.note(ok, "", "memory: threads are kept in %s", id)
	case secretStore || server:
		r.note(ok, "", "memory: threads are kept with the journal")
	default:
		r.note(warn, "Set memory_id in "+settings.File+".", "memory: a conversation ends with its container, after 15 idle minutes")
	}
	if secretStore || server {
		r.note(ok, "", "journal: in SYNTH_STORE, which outlives the container")
	} else {
		r.note(warn, "Name a Postgres or Redis URL as SYNTH_STORE under secrets.", "journal: lost with the container, and so are paused and interrupted runs")
	}
}

func (r *release) checkGuards(reports []*flow.Report) {
	var guards []string
	for _, report := range reports {
		guards = append(guards, slices.DeleteFunc(slices.Clone(report.Stages), func(stage string) bool { return !strings.Contains(stage, " guards (") })...)
	}
	if slices.Sort(guards); len(guards) == 0 {
		r.note(warn, "Add some, such as no_pii_output and max_cost.", "guards: none")
	} else {
		r.note(ok, "", "guards: %s", strings.Join(slices.Compact(guards), "; "))
	}
}

func (r *release) checkTools() {
	var names []string
	for _, tool := range r.manifest.Tools {
		names = append(names, tool.Name)
	}
	if r.settings.Gateway != "" {
		names = append(names, "the gateway's")
	}
	r.note(ok, "", "tools: %s", cmp.Or(strings.Join(names, ", "), "none"))
	command := regexp.MustCompile(`(?im)^[^#\n]*\bcommand"?\s*:`)
	runsPrograms := slices.Contains(names, "shell") || slices.ContainsFunc(r.files, func(f bundle.File) bool {
		return (f.Name == r.manifest.Target || slices.Contains([]string{".yaml", ".yml"}, path.Ext(f.Name))) && command.Match(f.Data)
	})
	if runsPrograms && r.Base == "" {
		r.note(warn, "Set base_image to one that has what they need.", "tools: some run commands, and the image has no shell or other program")
	}
}

func (r *release) checkKeys(withheld []string) {
	const cure = "Store each in SSM or Secrets Manager, and name it under secrets."
	unlisted := func(names []string) []string {
		return slices.DeleteFunc(slices.Sorted(slices.Values(names)), func(name string) bool {
			return r.settings.Secrets[name] != "" || !settings.LooksSecret(name) || strings.HasPrefix(name, "AWS_")
		})
	}
	var search, other []string
	for _, name := range unlisted(r.DotEnv) {
		if slices.Contains([]string{"BRAVE_API_KEY", "TAVILY_API_KEY", "SERPAPI_API_KEY"}, name) {
			search = append(search, name)
		} else {
			other = append(other, name)
		}
	}
	if search != nil {
		r.note(warn, cure, "search keys: only in .env, which stays here: %s", strings.Join(search, ", "))
	} else {
		r.note(ok, "", "search keys: none is left behind in .env")
	}
	if other != nil {
		r.note(warn, cure, "other keys: only in .env, which stays here: %s", strings.Join(other, ", "))
	}
	if withheld != nil {
		r.note(warn, cure, "environment: withheld, since they look secret: %s", strings.Join(withheld, ", "))
	}
}

func (r *release) failed(topic string, err error) {
	described := synth.AsError(err)
	r.note(fail, described.Suggestion, "%s: %s", topic, described.Message)
}

func (r *release) checkRegion(ctx context.Context) {
	var err error
	switch r.existing, err = findRuntime(ctx, r.aws, r.Name); {
	case err != nil:
		r.failed("region", err)
	case r.existing == nil:
		r.note(ok, "", "region: %s, where %s will be created", r.aws.Region, r.Name)
	case !r.existing.isOurs():
		r.note(fail, "Set another name in "+settings.File+".", "region: %s has a runtime %s that Synth did not make", r.aws.Region, r.Name)
	default:
		r.note(ok, "", "region: %s, where %s will be updated", r.aws.Region, r.Name)
	}
	if r.Arch != Arch {
		r.note(fail, "Leave out --arch, or add --output to try the image here.", "image: AgentCore runs only %s", Arch)
	}
}

func (r *release) checkModels(ctx context.Context, reports []*flow.Report) {
	used := map[string]bool{}
	for _, report := range reports {
		used[report.Model] = true
	}
	if id := r.settings.Model(r.aws.Region); id != "" {
		used = map[string]bool{"bedrock/" + id: true}
	} else if edited := r.manifest.EditedModel(); edited != "" {
		used = map[string]bool{edited: true}
	}
	if delete(used, ""); len(used) == 0 {
		r.note(ok, "", "model: none")
	}
	hasKey := slices.ContainsFunc(slices.Collect(maps.Keys(r.settings.Secrets)), settings.LooksSecret)
	for _, model := range slices.Sorted(maps.Keys(used)) {
		switch provider, id, _ := strings.Cut(model, "/"); {
		case provider == "bedrock":
			r.checkBedrock(ctx, id)
		case provider == "local":
			r.note(fail, "Set model_id in "+settings.File+".", "model: %s needs a model server, which the image lacks", model)
		case provider == "test" || provider == "direct" || hasKey:
			r.note(ok, "", "model: %s", model)
		default:
			r.note(warn, "Name its key under secrets, or set model_id.", "model: %s has no key in the runtime", model)
		}
	}
}

func (r *release) checkBedrock(ctx context.Context, id string) {
	models, err := r.aws.Models(ctx)
	offered := slices.ContainsFunc(models, func(m account.Model) bool { return m.OnDemand && m.ID == id || slices.Contains(m.Profiles, id) })
	bare, _ := settings.SplitProfile(id)
	switch like := slices.IndexFunc(models, func(m account.Model) bool { return m.ID == bare }); {
	case offered || strings.HasPrefix(id, "arn:"):
		r.note(ok, "", "model: bedrock/%s", id)
	case err != nil:
		r.note(warn, synth.AsError(err).Suggestion, "model: bedrock/%s was not checked: %v", id, err)
	case like >= 0:
		r.note(fail, "Set model_id to "+append(models[like].Profiles, bare)[0]+", without cris_enabled.", "model: %s offers %s only under another id", r.aws.Region, id)
	default:
		r.note(warn, "Check model_id and aws_region.", "model: %s does not list %s", r.aws.Region, id)
	}
}
