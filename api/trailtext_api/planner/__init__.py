"""The keyword planner: it drives the same tools as the model, so no answer depends on one."""
