# synth run newsroom.yaml --agent graph "The harbour bridge reopens on Monday."
model: auto
instructions: Use plain words.
entrypoints:
  - name: pipeline
    pipeline:
      - {name: writer, instructions: Write a short news item from the notes.}
      - name: editions
        parallel:
          - {name: french, instructions: Translate into French.}
          - {name: german, instructions: Translate into German.}

  - name: team
    instructions: Decide whether the story can run.
    team:
      - {name: checker, description: Lists the claims that need a source.}
      - {name: lawyer, description: Points out anything defamatory.}

  - name: graph
    graph:
      max_iterations: 5
      pause_before: headline
      nodes:
        - {name: draft, instructions: Write a short news item from the notes., input: "{{input}}{{review}}"}
        - {name: review, instructions: "Say what to improve, or just READY."}
        - {name: headline, instructions: Repeat the story under a headline., input: "{{draft}}"}
      edges:
        - {from: draft, to: review}
        - {from: review, to: headline, when: READY}
        - {from: review, to: draft, else: true}
