# The long targets, which a plain `dvc repro` leaves out: `dvc repro workflow/dvc.yaml:run@sweeps`.
# The next plain `dvc repro` takes their tables into report.html, and versions their jobs. These
# stages version none, so with `dvc exp run --queue` or `--temp` only their results are kept.
vars:
  - ../params.yaml:preset

stages:
  run:
    foreach: [comparison, ablations, sweeps, translators, ready, english, pretrained, augmentation]
    do:
      wdir: ..
      cmd: PATH="$PATH:.venv/bin" snakemake ${item} --cores 8 --resources gpu=1
      always_changed: true
      params: [preset, presets]
      outs:
        - results/${preset}/${item}: {persist: true, cache: false}
