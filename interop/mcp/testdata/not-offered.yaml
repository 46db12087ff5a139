# The conformance suite's scenarios for what the server does not offer. docs/mcp.md says why.
server:
  - completion-complete
  - tools-call-sampling
  - tools-call-with-logging
  - server-sse-polling
  - resources-read-text
  - resources-read-binary
  - resources-templates-read
  - resources-subscribe
  - resources-unsubscribe
  - prompts-get-simple
  - prompts-get-with-args
  - prompts-get-embedded-resource
  - prompts-get-with-image
