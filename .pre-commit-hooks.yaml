- id: tacit
  name: tacit (you may also need to change...)
  description: Names what usually changes with the staged files. It blocks a commit only with --fail-on-alert.
  entry: tacit suggest --staged --hook
  language: python
  pass_filenames: false
  always_run: true
  # pre-commit hides the output of a hook that passes.
  verbose: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
