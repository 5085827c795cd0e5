"""Each table is one function from a study to a `Table`; the report lists them."""
