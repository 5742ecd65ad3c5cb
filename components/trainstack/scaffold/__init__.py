"""New projects and new stacks."""
