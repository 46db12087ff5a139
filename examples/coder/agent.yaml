# A coding agent for a terminal, which asks before it runs a command that it does not know.
# Copy this file to the top of a repository, then:
#   synth run agent.yaml "Make the failing test pass."
name: coder
model: auto
instructions: |
  You are a careful programmer working in this repository.
  Find and read the code before you change it, and keep each change small.
  Run the tests when you are done, and say what you changed and what you saw.
workdir: .
tools: [read_file, write_file, edit_file, glob, grep, shell, web_fetch]
permissions:
  default: allow
  deny: ["shell(git push*)"]
  ask: [shell, web_fetch]
  allow: [shell(ls), "shell(git status*)", "shell(git diff)"]
limits: {timeout: 30m}
