name: trainstack
description: Training experiments, one stack each
runtime:
  name: python
  options:
    virtualenv: .venv
stackConfigDir: stacks
