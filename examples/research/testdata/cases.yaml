- name: one fact
  input: When was the lighthouse built?
  contains: ["1874", lighthouse.md]
- name: facts from two files
  input: When was the lighthouse built, and how many minutes does the ferry take?
  contains: ["1874", "40 minutes", lighthouse.md, ferry.md]
  tools: [grep]
- name: a fact that the library lacks
  input: Who was the first keeper?
  exact: The library does not say.
