"""Tables as data, and their CSV, Markdown and LaTeX files."""
