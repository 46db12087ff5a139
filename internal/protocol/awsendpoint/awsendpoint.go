// Package awsendpoint finds the address of a regional AWS service as AWS's own clients
// do, for services of which Synth uses too little to link the client.
package awsendpoint

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
)

// A Service names an AWS service.
type Service struct {
	// ID is the SDK's name for the service, such as "Bedrock Runtime". It selects
	// AWS_ENDPOINT_URL_BEDROCK_RUNTIME and the service's entry in a profile.
	ID string
	// Host is what comes before the region in the service's host name.
	Host string
	// DualStackHost replaces Host, if set, for endpoints that also speak IPv6.
	DualStackHost string
}

// partitions gives the domains of the regions that begin with each prefix. The first match counts.
var partitions = []struct{ prefix, domain, dualStackDomain string }{
	{"cn-", "amazonaws.com.cn", "api.amazonwebservices.com.cn"},
	{"eusc-", "amazonaws.eu", "api.amazonwebservices.eu"},
	{"us-iso-", "c2s.ic.gov", "api.aws.ic.gov"},
	{"us-isob-", "sc2s.sgov.gov", "api.aws.scloud"},
	{"us-isof-", "csp.hci.ic.gov", "api.aws.hci.ic.gov"},
	{"eu-isoe-", "cloud.adc-e.uk", "api.cloud-aws.adc-e.uk"},
	{"", "amazonaws.com", "api.aws"},
}

var regionName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9-]*$`)

// Resolve returns a service's base URL under a configuration from config.LoadDefaultConfig.
func Resolve(cfg aws.Config, service Service) (string, error) {
	if !regionName.MatchString(cfg.Region) {
		return "", fmt.Errorf("%q is not an AWS region", cfg.Region)
	}
	fips := setting(cfg, fipsSource.GetUseFIPSEndpoint) == aws.FIPSEndpointStateEnabled
	dualStack := setting(cfg, dualStackSource.GetUseDualStackEndpoint) == aws.DualStackEndpointStateEnabled
	if custom := configured(cfg, service.ID); custom != "" {
		if fips || dualStack {
			return "", fmt.Errorf("a custom endpoint for %s cannot be combined with FIPS or dual-stack endpoints", service.ID)
		}
		return custom, nil
	}
	host := service.Host
	if dualStack && service.DualStackHost != "" {
		host = service.DualStackHost
	}
	if fips {
		host += "-fips"
	}
	i := 0
	for !strings.HasPrefix(cfg.Region, partitions[i].prefix) {
		i++
	}
	domain := partitions[i].domain
	if dualStack {
		domain = partitions[i].dualStackDomain
	}
	return "https://" + host + "." + cfg.Region + "." + domain, nil
}

// configured returns the address that a variable or a profile gives the service, if any.
// Variables win over the profile, and within each the service's own setting wins.
func configured(cfg aws.Config, id string) string {
	if setting(cfg, ignoreSource.GetIgnoreConfiguredEndpoints) {
		return ""
	}
	_, forAll := os.LookupEnv("AWS_ENDPOINT_URL")
	_, forService := os.LookupEnv("AWS_ENDPOINT_URL_" + strings.ToUpper(strings.ReplaceAll(id, " ", "_")))
	if forService || !forAll {
		own := setting(cfg, func(source endpointSource, ctx context.Context) (string, bool, error) {
			return source.GetServiceBaseEndpoint(ctx, id)
		})
		if own != "" {
			return own
		}
	}
	return aws.ToString(cfg.BaseEndpoint)
}

// The SDK's sources of configuration, the environment and the profile, have these methods.
type (
	fipsSource interface {
		GetUseFIPSEndpoint(context.Context) (aws.FIPSEndpointState, bool, error)
	}
	dualStackSource interface {
		GetUseDualStackEndpoint(context.Context) (aws.DualStackEndpointState, bool, error)
	}
	ignoreSource interface {
		GetIgnoreConfiguredEndpoints(context.Context) (bool, bool, error)
	}
	endpointSource interface {
		GetServiceBaseEndpoint(ctx context.Context, id string) (string, bool, error)
	}
)

// setting returns the value in the first source that has one.
func setting[Source, T any](cfg aws.Config, get func(Source, context.Context) (T, bool, error)) (none T) {
	for _, candidate := range cfg.ConfigSources {
		source, ok := candidate.(Source)
		if !ok {
			continue
		}
		if value, found, err := get(source, context.Background()); found && err == nil {
			return value
		}
	}
	return none
}
