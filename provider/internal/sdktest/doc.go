// Package sdktest checks Synth's requests against the vendors' full SDKs: the same
// address and headers, and a body that the SDK's own types hold without loss. It is a
// module of its own so that programs which use Synth do not depend on those SDKs.
package sdktest
