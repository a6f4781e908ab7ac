"""Single HTML files that need no server and no network: a lesson, and a phrase map."""
