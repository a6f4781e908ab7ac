"""The web app. It uses only the public API of encdec."""
