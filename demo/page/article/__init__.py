"""The article below the tool. page.py puts its text, from assets/article.md, together with its figures."""
