"""Each table is one function from a study to a `Table`; `dpage.report` lists them by file name."""
