# The long targets, which a plain `dvc repro` leaves out: `dvc repro workflow/dvc.yaml:run@sweeps`.
# The next plain `dvc repro` takes their tables into report.html.
vars:
  - ../params.yaml:preset

stages:
  run:
    foreach: [comparison, ablations, sweeps, translators, ready, english, pretrained, augmentation]
    do:
      wdir: ..
      cmd:
        - PATH=".venv/bin:$PATH" snakemake ${item} --cores 8 --resources gpu=1
        - PATH=".venv/bin:$PATH" dpage snapshot ${item}
      always_changed: true
      params: [preset, presets]
      outs:
        - .versioned/${item}: {persist: true}
        - results/${preset}/${item}: {persist: true, cache: false}
