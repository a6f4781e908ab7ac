"""Teaching a trained English-to-French model what visitors type, from the project's own writing."""
