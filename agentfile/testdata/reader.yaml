model: auto
instructions: You answer questions about the files in this folder.
tools: [read_file, glob, grep]
