"""Every decision about an experiment, made once for all targets."""
