"""What every part stands on: options and settings, threads and processes, and prompts."""
