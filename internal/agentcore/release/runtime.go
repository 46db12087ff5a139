package release

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"reflect"
	"regexp"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	control "github.com/aws/aws-sdk-go-v2/service/bedrockagentcorecontrol"
	"github.com/aws/aws-sdk-go-v2/service/bedrockagentcorecontrol/types"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/agentcore/account"
	"github.com/synth/synth/internal/agentcore/settings"
	"github.com/synth/synth/internal/command/console"
)

// mark is the description of what Synth made, and so may change.
const mark = "Made by synth deploy."

type runtime control.GetAgentRuntimeOutput

func (rt *runtime) isOurs() bool { return aws.ToString(rt.Description) == mark }

func (rt *runtime) String() string {
	return fmt.Sprintf("%s, version %s", rt.Status, aws.ToString(rt.AgentRuntimeVersion))
}

// State says in a few words how a project's deployment stands.
func State(ctx context.Context, dir string) (string, error) {
	s, err := settings.Load(dir)
	if err != nil {
		return "", err
	}
	a, err := Open(ctx, s)
	if err != nil {
		return "", err
	}
	found, err := findRuntime(ctx, a, s.RuntimeName(dir))
	if found == nil {
		return "not deployed", err
	}
	return found.String(), nil
}

func findRuntime(ctx context.Context, a account.Account, name string) (*runtime, error) {
	// The SDK's paginator takes the client as an interface, which would link all of its operations.
	query := control.ListAgentRuntimesInput{MaxResults: new(int32(100))}
	for more := true; more; more = aws.ToString(query.NextToken) != "" {
		page, err := control.NewFromConfig(a.Config).ListAgentRuntimes(ctx, &query)
		if err != nil {
			return nil, a.Explain("listing the runtimes of "+a.Region, err)
		}
		for _, listed := range page.AgentRuntimes {
			if aws.ToString(listed.AgentRuntimeName) == name {
				return getRuntime(ctx, a, listed.AgentRuntimeId)
			}
		}
		query.NextToken = page.NextToken
	}
	return nil, nil
}

func getRuntime(ctx context.Context, a account.Account, id *string) (*runtime, error) {
	out, err := control.NewFromConfig(a.Config).GetAgentRuntime(ctx, &control.GetAgentRuntimeInput{AgentRuntimeId: id})
	return (*runtime)(out), a.Explain("reading the runtime "+aws.ToString(id), err)
}

// until tries, ever less often, until try is done or patience runs out. It reports which.
func until(ctx context.Context, patience time.Duration, try func() (done bool)) bool {
	giveUp := time.Now().Add(patience)
	for wait := 50 * time.Millisecond; !try(); wait = min(2*wait, 5*time.Second) {
		if time.Now().After(giveUp) || account.Wait(ctx, wait) != nil {
			return false
		}
	}
	return true
}

// onceRoleIsKnown repeats a call that is refused because IAM's changes take some seconds to spread.
func onceRoleIsKnown(ctx context.Context, call func() error) (err error) {
	aboutRole := regexp.MustCompile(`(?i)\brole\b`)
	until(ctx, time.Minute, func() bool {
		err = call()
		return account.Code(err) != "ValidationException" || !aboutRole.MatchString(err.Error())
	})
	return cmp.Or(ctx.Err(), err)
}

// settle waits until no change to a runtime is under way.
func (r *release) settle(ctx context.Context, id *string) (rt *runtime, err error) {
	const patience = 15 * time.Minute
	if !until(ctx, patience, func() bool {
		rt, err = getRuntime(ctx, r.aws, id)
		return err != nil || !strings.HasSuffix(string(rt.Status), "ING")
	}) {
		err = cmp.Or[error](ctx.Err(), fault.New(synth.ErrLimit, "agentcore", "Deploy again to go on waiting.",
			"the runtime is still %s after %v", rt.Status, patience))
	}
	return rt, err
}

func (r *release) submit(ctx context.Context) (detail, howToCall string, _ error) {
	r.Say(console.Dim, "     Pushing the image, and waiting for the runtime.")
	image, err := r.push(ctx)
	if err != nil {
		return "", "", err
	}
	var roles [2]string
	for i, want := range r.roles() {
		if roles[i], err = r.ensureRole(ctx, want); err != nil {
			return "", "", err
		}
	}
	rt, did := r.existing, "created"
	if rt == nil {
		rt, err = r.create(ctx, r.wanted(&runtime{}, image, roles[0]))
	} else {
		did = "unchanged"
		rt, err = r.settle(ctx, rt.AgentRuntimeId)
	}
	if err != nil {
		return "", "", err
	}
	// A new runtime may need this too: its spans name its ARN, which it had no way to know.
	want, failed := r.wanted(rt, image, roles[0]), rt.Status != types.AgentRuntimeStatusReady
	if r.existing != nil && failed || !failed && !reflect.DeepEqual(want, asUpdate(rt)) {
		rt, err = r.update(ctx, want)
		if r.existing != nil {
			did = "updated"
		}
	}
	if err == nil && rt.Status != types.AgentRuntimeStatusReady {
		err = fault.New("error", "agentcore", "Mend that, and deploy again.",
			"the runtime is %s: %s", rt.Status, r.aws.Scrub(aws.ToString(rt.FailureReason)))
	}
	if err == nil {
		err = r.setUpEvaluation(ctx, aws.ToString(rt.AgentRuntimeArn), roles[1])
	}
	if err != nil {
		return "", "", err
	}
	return fmt.Sprintf("%s is %s (%s)", r.Name, rt, did), r.howToCall(aws.ToString(rt.AgentRuntimeArn)), nil
}

// asUpdate returns the update that would leave a runtime as it is. AWS resets whatever one leaves out.
func asUpdate(rt *runtime) *control.UpdateAgentRuntimeInput {
	return &control.UpdateAgentRuntimeInput{
		AgentRuntimeId: rt.AgentRuntimeId, AgentRuntimeArtifact: rt.AgentRuntimeArtifact, RoleArn: rt.RoleArn, Description: rt.Description,
		EnvironmentVariables: rt.EnvironmentVariables, AuthorizerConfiguration: rt.AuthorizerConfiguration, RequestHeaderConfiguration: rt.RequestHeaderConfiguration,
		NetworkConfiguration: rt.NetworkConfiguration, ProtocolConfiguration: rt.ProtocolConfiguration, LifecycleConfiguration: rt.LifecycleConfiguration,
		AllowedPorts: rt.AllowedPorts, CapacityProviderConfiguration: rt.CapacityProviderConfiguration, FilesystemConfigurations: rt.FilesystemConfigurations,
		HooksConfiguration: rt.HooksConfiguration, MetadataConfiguration: rt.MetadataConfiguration, PlatformVersion: rt.PlatformVersion,
		ResourceConfigurations: rt.ResourceConfigurations,
	}
}

// wanted returns a runtime's configuration with what the settings say, and the rest as it is.
func (r *release) wanted(rt *runtime, image, role string) *control.UpdateAgentRuntimeInput {
	s, c := r.settings, asUpdate(rt)
	c.RoleArn, c.Description = &role, new(mark)
	c.AgentRuntimeArtifact = &types.AgentRuntimeArtifactMemberContainerConfiguration{Value: types.ContainerConfiguration{ContainerUri: &image}}
	c.ProtocolConfiguration = cmp.Or(c.ProtocolConfiguration, &types.ProtocolConfiguration{ServerProtocol: types.ServerProtocolHttp})
	c.NetworkConfiguration = cmp.Or(c.NetworkConfiguration, &types.NetworkConfiguration{NetworkMode: types.NetworkModePublic})
	if len(s.Subnets) > 0 {
		c.NetworkConfiguration = &types.NetworkConfiguration{NetworkMode: types.NetworkModeVpc, NetworkModeConfig: &types.VpcConfig{Subnets: s.Subnets, SecurityGroups: s.SecurityGroups}}
	}
	c.EnvironmentVariables, _ = s.Variables(r.aws.Region)
	if r.evaluations.SamplingRate > 0 && rt.AgentRuntimeArn != nil {
		c.EnvironmentVariables[settings.SpansVar] = *rt.AgentRuntimeArn
	}
	c.AuthorizerConfiguration, c.RequestHeaderConfiguration = nil, nil
	if s.Auth.DiscoveryURL != "" {
		c.AuthorizerConfiguration = &types.AuthorizerConfigurationMemberCustomJWTAuthorizer{Value: types.CustomJWTAuthorizerConfiguration{
			DiscoveryUrl: &s.Auth.DiscoveryURL, AllowedClients: append([]string(nil), s.Auth.Clients...), AllowedAudience: append([]string(nil), s.Auth.Audience...),
		}}
		c.RequestHeaderConfiguration = &types.RequestHeaderConfigurationMemberRequestHeaderAllowlist{Value: []string{"Authorization"}}
	}
	return c
}

func (r *release) create(ctx context.Context, c *control.UpdateAgentRuntimeInput) (*runtime, error) {
	var out *control.CreateAgentRuntimeOutput
	err := onceRoleIsKnown(ctx, func() (err error) {
		out, err = control.NewFromConfig(r.aws.Config).CreateAgentRuntime(ctx, &control.CreateAgentRuntimeInput{
			AgentRuntimeName: &r.Name, AgentRuntimeArtifact: c.AgentRuntimeArtifact, RoleArn: c.RoleArn, Description: c.Description,
			EnvironmentVariables: c.EnvironmentVariables, AuthorizerConfiguration: c.AuthorizerConfiguration, RequestHeaderConfiguration: c.RequestHeaderConfiguration,
			NetworkConfiguration: c.NetworkConfiguration, ProtocolConfiguration: c.ProtocolConfiguration,
		})
		return err
	})
	if err != nil {
		return nil, r.aws.Explain("creating the runtime", err)
	}
	return r.settle(ctx, out.AgentRuntimeId)
}

func (r *release) update(ctx context.Context, c *control.UpdateAgentRuntimeInput) (*runtime, error) {
	err := onceRoleIsKnown(ctx, func() error {
		_, err := control.NewFromConfig(r.aws.Config).UpdateAgentRuntime(ctx, new(*c)) // the SDK writes its token into the input
		return err
	})
	if err != nil {
		return nil, r.aws.Explain("updating the runtime", err)
	}
	return r.settle(ctx, c.AgentRuntimeId)
}

func (r *release) howToCall(arn string) string {
	const payload = `'{"prompt": "Hello"}'`
	if r.settings.Auth.DiscoveryURL != "" {
		return fmt.Sprintf("curl https://bedrock-agentcore.%s.amazonaws.com/runtimes/%s/invocations \\\n"+
			`  -H "Authorization: Bearer $TOKEN" -H "X-Amzn-Bedrock-AgentCore-Runtime-Session-Id: $(uuidgen)" --json %s`, r.aws.Region, url.QueryEscape(arn), payload)
	}
	where := "--region " + r.aws.Region
	if r.settings.Profile != "" {
		where += " --profile " + console.Quote(r.settings.Profile)
	}
	return fmt.Sprintf("aws bedrock-agentcore invoke-agent-runtime %s --agent-runtime-arn %s \\\n"+
		`  --runtime-session-id "$(uuidgen)" --content-type application/json --cli-binary-format raw-in-base64-out --payload %s /dev/stdout`, where, console.Quote(arn), payload)
}
