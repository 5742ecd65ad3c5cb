from trainstack import run_stack

run_stack()
