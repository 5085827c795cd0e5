# Snakemake decides what to run; DVC versions what comes of it. Outputs persist, since their names
# carry fingerprints, and all presets share these folders so that changing one removes nothing.
vars:
  - snakemake: PATH="$PATH:.venv/bin" snakemake
    options: --cores 8 --resources gpu=1

stages:
  prepare:
    cmd: ${snakemake} prepare ${options}
    always_changed: true  # only Snakemake knows which of a user's own files params.yaml names
    params: [preset, presets, corpora, synthetic, data]
    outs:
      - data: {persist: true}
  train:
    cmd: ${snakemake} train ${options}
    deps: [data, Snakefile, workflow/rules, src/dpage]
    params: [preset, presets, corpora, synthetic, depths, patterns, seeds, recipe, recipes, sizes, training, plus, pin]
    outs:
      - models: {persist: true}
  evaluate:
    cmd: ${snakemake} all ${options}
    deps: [data, models, Snakefile, workflow/rules, src/dpage]
    params:
      - params.yaml:
    outs:
      - outputs: {persist: true}
      - scores: {persist: true}
      - results/${preset}/tables: {persist: true, cache: false}
      - results/${preset}/figures: {persist: true, cache: false}
      - results/${preset}/report.html: {persist: true, cache: false}
    metrics:
      - results/${preset}/metrics.json: {persist: true, cache: false}

plots:
  - results/${preset}/figures/figure2.png
  - results/${preset}/figures/tradeoff.png
