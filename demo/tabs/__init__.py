"""One module per tab, and per group of views within a large tab."""
