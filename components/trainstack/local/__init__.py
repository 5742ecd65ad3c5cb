"""The same plan as background processes on this machine."""
