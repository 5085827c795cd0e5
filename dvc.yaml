# Snakemake decides what to run, so each stage asks it every time; DVC versions what comes of it.
# DVC deletes what dvc.lock lacks from any folder that it caches. It therefore gets only copies of
# the finished jobs, in .versioned/. The long targets' stages are in workflow/dvc.yaml.
vars:
  - snakemake: PATH=".venv/bin:$PATH" snakemake
    snapshot: PATH=".venv/bin:$PATH" dpage snapshot
    options: --cores 8 --resources gpu=1

stages:
  prepare:
    cmd:
      - ${snakemake} prepare ${options}
      - ${snapshot} prepare
      - mkdir -p .versioned/empty
    always_changed: true
    params: [preset, presets, corpora, synthetic, data]
    outs:
      - .versioned/prepare: {persist: true}
      # `dvc pull` fails on an output that has no hash, so workflow/dvc.lock gives each long target
      # that of an empty folder until it has run. This has `dvc push` send that folder.
      - .versioned/empty
  train:
    cmd:
      - ${snakemake} train ${options}
      - ${snapshot} train
    always_changed: true
    deps: [.versioned/prepare]
    params: [preset, presets, depths, patterns, seeds, recipe, recipes, sizes, plus, training]
    outs:
      - .versioned/train: {persist: true}
  evaluate:
    cmd:
      - ${snakemake} all ${options}
      - ${snapshot} evaluate
    always_changed: true
    deps: [.versioned/prepare, .versioned/train]
    params: [preset, presets, decoding, scoring]
    outs:
      - .versioned/evaluate: {persist: true}
      - results/${preset}/tables: {persist: true, cache: false}
      - results/${preset}/figures: {persist: true, cache: false}
      - results/${preset}/report.html: {persist: true, cache: false}
      - results/${preset}/metrics.json: {persist: true, cache: false}
      - results/${preset}/manifest.json: {persist: true, cache: false}
    metrics:
      - results/${preset}/headline.json: {persist: true, cache: false}

plots:
  - results/${preset}/figures/figure2.png
  - results/${preset}/figures/tradeoff.png
  - logs/training: {x: step, x_label: epoch}  # each model's losses, written while it trains
