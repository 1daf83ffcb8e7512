"""Users' own files: finding the entry point, and working out how to call it."""
