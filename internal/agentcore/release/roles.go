package release

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/iam"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/agentcore/account"
	"github.com/synth/synth/internal/agentcore/settings"
	"github.com/synth/synth/internal/codec/strictjson"
)

// A role is one that the deployment needs.
type role struct {
	// Key is the setting that names a role of the user's own, and Given its value.
	Key    string `json:"key"`
	Given  string `json:"given,omitempty"`
	Name   string `json:"name"`
	Trust  policy `json:"trust"`
	Policy policy `json:"policy"`
}

type policy struct {
	Version   string
	Statement []statement
}

type statement struct {
	Effect    string
	Principal map[string]string `json:",omitempty"`
	Action    []string
	Resource  []string                     `json:",omitempty"`
	Condition map[string]map[string]string `json:",omitempty"`
}

func (p *policy) allow(service, actions string, resources ...string) {
	s := statement{Effect: "Allow", Resource: resources}
	for action := range strings.FieldsSeq(actions) {
		s.Action = append(s.Action, service+":"+action)
	}
	p.Version, p.Statement = "2012-10-17", append(p.Statement, s)
}

// own returns the ARN of one of the account's resources in the region, and provided that of one of AWS's.
func (r *release) own(service, resource string) string {
	return strings.Join([]string{"arn", r.caller.Partition, service, r.aws.Region, r.caller.AccountID, resource}, ":")
}

func (r *release) provided(resource string) string {
	return strings.Join([]string{"arn", r.caller.Partition, "bedrock-agentcore", r.aws.Region, "aws", resource}, ":")
}

// roles returns the runtime's role and, if there are online evaluations, theirs. That one can
// read logs, so the agent does not share it.
func (r *release) roles() []role {
	const longest = 64
	var trust policy
	trust.allow("sts", "AssumeRole")
	trust.Statement[0].Principal = map[string]string{"Service": "bedrock-agentcore.amazonaws.com"}
	trust.Statement[0].Condition = map[string]map[string]string{
		"StringEquals": {"aws:SourceAccount": r.caller.AccountID}, "ArnLike": {"aws:SourceArn": r.own("bedrock-agentcore", "*")},
	}
	named := func(job string) string {
		name := strings.Join([]string{"synth", job, r.aws.Region, r.Name}, "-")
		if len(name) > longest {
			name = fmt.Sprintf("%.55s-%.4x", name, sha256.Sum256([]byte(name)))
		}
		return name
	}
	roles := []role{{"role_arn", r.settings.RoleARN, named("runtime"), trust, r.runtimePolicy()}}
	if r.evaluations.SamplingRate > 0 {
		roles = append(roles, role{"evaluation_role_arn", r.settings.EvaluationRoleARN, named("evaluation"), trust, r.evaluationPolicy()})
	}
	return roles
}

func (r *release) allowModels(p *policy) {
	// A cross-region profile calls the model in other regions.
	p.allow("bedrock", "InvokeModel InvokeModelWithResponseStream", "arn:"+r.caller.Partition+":bedrock:*::foundation-model/*", r.own("bedrock", "*"))
}

func (r *release) runtimePolicy() (p policy) {
	const core = "bedrock-agentcore"
	s := r.settings
	p.allow("ecr", "GetAuthorizationToken", "*")
	p.allow("ecr", "BatchGetImage GetDownloadUrlForLayer", r.own("ecr", "repository/"+r.repository()))
	p.allow("logs", "DescribeLogGroups", r.own("logs", "log-group:*"))
	p.allow("logs", "CreateLogGroup CreateLogStream DescribeLogStreams PutLogEvents", r.own("logs", "log-group:/aws/bedrock-agentcore/runtimes/"+r.Name+"-*"))
	r.allowModels(&p)
	if s.Auth.DiscoveryURL != "" {
		const directory = "workload-identity-directory/default"
		p.allow(core, "GetWorkloadAccessToken GetWorkloadAccessTokenForJWT", r.own(core, directory), r.own(core, directory+"/workload-identity/"+r.Name+"-*"))
	}
	if env, _ := s.Variables(r.aws.Region); env[settings.MemoryVar] != "" {
		p.allow(core, "CreateEvent ListEvents", r.own(core, "memory/"+env[settings.MemoryVar]))
	}
	if slices.Contains(s.Services, settings.CodeInterpreter) {
		p.allow(core, "StartCodeInterpreterSession InvokeCodeInterpreter StopCodeInterpreterSession", r.provided("code-interpreter/*"), r.own(core, "code-interpreter-custom/*"))
	}
	if slices.Contains(s.Services, settings.Browser) {
		p.allow(core, "StartBrowserSession ConnectBrowserAutomationStream StopBrowserSession", r.provided("browser/*"), r.own(core, "browser-custom/*"))
		p.allow(core, "InvokeWebSearch", r.provided("tool/web-search.v1"))
	}
	if s.Gateway != "" {
		p.allow("ssm", "GetParameters", r.own("ssm", path.Join("parameter", s.Gateway, "*")))
	}
	for _, reference := range slices.Compact(slices.Sorted(maps.Values(s.Secrets))) {
		place, name, _ := settings.SplitSecret(reference)
		// Secrets Manager ends an ARN with six characters of its own.
		action, resource := "GetSecretValue", r.own(place, "secret:"+name+"-??????")
		if place == settings.InSSM {
			action, resource = "GetParameter", r.own(place, path.Join("parameter", name))
		}
		if strings.HasPrefix(name, "arn:") {
			resource = name
		}
		p.allow(place, action, resource)
	}
	if r.evaluations.SamplingRate > 0 {
		p.allow("xray", "PutTraceSegments PutSpans PutSpansForIndexing", "*")
		p.allow(core, "Evaluate", "arn:"+r.caller.Partition+":bedrock-agentcore:::evaluator/*", r.own(core, "evaluator/*"))
	}
	return p
}

func (r *release) evaluationPolicy() (p policy) {
	p.allow("logs", "DescribeLogGroups StartQuery GetQueryResults", "*")
	p.allow("logs", "CreateLogGroup CreateLogStream PutLogEvents", r.own("logs", "log-group:/aws/bedrock-agentcore/evaluations/*"))
	p.allow("logs", "DescribeIndexPolicies PutIndexPolicy", r.own("logs", "log-group:aws/spans"), r.own("logs", "log-group:aws/spans:*"))
	r.allowModels(&p)
	return p
}

// findRole returns the ARN of a role that an earlier deploy made, or "".
func (r *release) findRole(ctx context.Context, want role) (string, error) {
	out, err := iam.NewFromConfig(r.aws.Config).GetRole(ctx, &iam.GetRoleInput{RoleName: &want.Name})
	switch {
	case account.Code(err) == "NoSuchEntity":
		return "", nil
	case err != nil:
		return "", r.aws.Explain("looking for the role "+want.Name, err)
	case aws.ToString(out.Role.Description) != mark:
		return "", fault.New("config", "agentcore", "To use it as it is, set "+want.Key+".", "Synth did not make the role %s", want.Name)
	}
	return aws.ToString(out.Role.Arn), nil
}

func (r *release) checkRoles(ctx context.Context) {
	for _, want := range r.roles() {
		if want.Given != "" {
			r.note(ok, "", "role: %s, which needs what --dry-run lists", want.Given)
			continue
		}
		switch found, err := r.findRole(ctx, want); {
		case err != nil:
			r.failed("role", err)
		case found != "":
			r.note(ok, "", "role: %s will be kept up to date", want.Name)
		case r.CreateRole:
			r.note(ok, "", "role: %s will be created", want.Name)
		default:
			r.note(fail, "Pass --create-role, or set it in "+settings.File+". --dry-run lists the permissions.", "role: there is no %s", want.Key)
		}
	}
}

// ensureRole returns a role's ARN, once it has the permissions that the settings call for.
func (r *release) ensureRole(ctx context.Context, want role) (string, error) {
	if want.Given != "" {
		return want.Given, nil
	}
	client := iam.NewFromConfig(r.aws.Config)
	found, err := r.findRole(ctx, want)
	if err == nil && found == "" {
		var made *iam.CreateRoleOutput
		made, err = client.CreateRole(ctx, &iam.CreateRoleInput{RoleName: &want.Name, Description: new(mark), AssumeRolePolicyDocument: new(string(strictjson.Must(want.Trust)))})
		if err == nil {
			found = aws.ToString(made.Role.Arn)
		}
	}
	if err == nil {
		_, err = client.PutRolePolicy(ctx, &iam.PutRolePolicyInput{RoleName: &want.Name, PolicyName: new("synth"), PolicyDocument: new(string(strictjson.Must(want.Policy)))})
	}
	return found, r.aws.Explain("setting up the role "+want.Name, err)
}
