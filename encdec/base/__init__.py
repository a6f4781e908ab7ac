"""What all the rest builds on: sizes and limits, errors, text and results."""
