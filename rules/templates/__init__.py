"""The Jinja templates of the transfer rules."""
