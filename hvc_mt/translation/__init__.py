"""The Arabic-to-Hebrew system."""
