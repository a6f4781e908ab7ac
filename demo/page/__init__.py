"""The page, whatever hosts it: settings and changes in, HTML and picture data out."""
