"""Running the stack at boot, with a daily backup, under the system's service manager."""
