# Hooks for pre-commit. They run the pleach on the PATH. `args` names the rules: a module, or a folder of them.
# pleach picks the files that the rules are for, and has its own threads.
- id: pleach-lint
  name: pleach lint
  description: Report what pleach's lint rules find.
  entry: pleach lint
  args: [rules]
  language: system
  types: [text]
  exclude: '\.str2?$'
  require_serial: true

- id: pleach-lint-fix
  name: pleach lint --fix
  description: Write the fixes of pleach's lint rules, and report what is left.
  entry: pleach lint --fix
  args: [rules]
  language: system
  types: [text]
  exclude: '\.str2?$'
  require_serial: true
