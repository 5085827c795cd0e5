# The whole study. docs/workflow.md explains these keys, and docs/settings.md those of a model.
# Each value stands in one place: in a preset if presets differ in it, and below them if not.
# `dpage plan` shows what every job gets.
preset: quick

presets:  # `defaults` holds what the same key outside the presets would replace
  quick:  # two cores
    sizes:
      real: {layers: 2, embedding: 64, hidden: 64, pattern_size: 16, dropout: 0, learning_rate: 0.01, batch: 600, epochs: 6, epoch_batches: 400}
      synthetic: {layers: 1, bidirectional: true, embedding: 48, hidden: 48, pattern_size: 16, dropout: 0.1, learning_rate: 0.01, batch: 400, epochs: 6}
    data:
      meteor: {split: sources, min_probability: 0.05, min_words: 2, common_words: 1000, train: null, valid: 1000, test: 20000}
      syn-sub: {words: 20, min_length: 6, max_length: 12, train: 1500, valid: 100, test: 1000}
      syn-scale: {train: 1500, valid: 100, test: 1000}
      small-sub: {train: 1500, valid: 50, test: 500}
      small-scale: {train: 800, valid: 50, test: 500}
      small-order: {train: 4000, valid: 50, test: 500}
      small-length: {train: 2500, valid: 50, test: 500}
    defaults:
      corpora: [meteor]
      recipe: fast
      comparison:
        seeds: {meteor: [1, 2, 3], meteor-pairs: [1, 2, 3]}
        meaning: sentence-transformers/all-MiniLM-L6-v2  # null does without
      sweeps: {seeds: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]}
      translators: {corpus: bible, seeds: [1, 2, 3]}
      english:  # `snakemake english`: trains the ready model again, which takes 90 minutes or more
        folder: workflow/english
        valid: 75
        model: {base: facebook/bart-large-cnn, rank: 16, learning_rate: 0.0005, epochs: 1, boldness: 2}
        corrections: {learning_rate: 0.0003, batch: 600}  # the second round; null leaves it out
        judge: {base: cross-encoder/nli-deberta-v3-base, rank: 16, learning_rate: 0.0005, epochs: 1, bf16: true}
        spoilt: 500
        mined: 200
        tatoeba:  # `path` names a local copy
          - {url: "https://www.manythings.org/anki/fra-eng.zip", path: null}
          - {url: "https://www.manythings.org/anki/spa-eng.zip", path: null}
        test: null  # unseen texts of your own to score on, in the format of test.tsv
      pretrained:  # `snakemake pretrained`; docs/pretrained.md says how to get the files
        train: data/quora/train.tsv.gz
        test: data/quora/test.tsv.gz
        pairs: 2400
        held_out: 30
        model: {base: facebook/bart-base, epochs: 1}
        sources: 200
        beam: 3
        temperature: 0.7
        diversity: 0.8
        whole_test_pairs: null  # more than `pairs` trains ours for longer for the whole test set
        whole_test_beam: 2
      augmentation:  # `snakemake augmentation`: whether `dpage augment` helps, on BANKING77
        name: BANKING77
        train:
          url: https://raw.githubusercontent.com/PolyAI-LDN/task-specific-datasets/57ec275d/banking_data/train.csv
          path: null
          sha256: b06e26ac675513959a63135f11b94ea7786ed02da65db93a5650d8838cbc664b
        test:
          url: https://raw.githubusercontent.com/PolyAI-LDN/task-specific-datasets/57ec275d/banking_data/test.csv
          path: null
          sha256: d12d6e3bc4c3103966ae786dc435913c0c563dfa328f5a3646d0e62cfeeb474d
        column: text
        label: category
        examples: [5, 10]  # of each label
        draws: 5
        held_out: 10  # of each label, for tuning
        seed: 1
        paraphraser: english  # or a model's folder
        beam: 1
        jobs: 4  # that share the rewriting
        encoder: sentence-transformers/all-MiniLM-L6-v2
        c: [1, 10, 100, 1000]  # tried for logistic regression
        swap_rates: [0.1, 0.2]  # tried for the random swaps

  smoke:  # every target in a few minutes, with no network
    sizes:
      real: {layers: 2, embedding: 16, hidden: 16, pattern_size: 4, dropout: 0.1, learning_rate: 0.02, batch: 400, epochs: 2}
      synthetic: {layers: 2, embedding: 16, hidden: 16, pattern_size: 4, dropout: 0.1, learning_rate: 0.02, batch: 400, epochs: 2}
    data:
      syn-sub: {words: 8, min_length: 3, max_length: 5, train: 40, valid: 5, test: 10}
      syn-scale: {train: 40, valid: 5, test: 10}
      small-sub: {train: 20, valid: 5, test: 10}
      small-scale: {train: 20, valid: 5, test: 10}
      small-order: {train: 20, valid: 5, test: 10}
      small-length: {train: 20, valid: 5, test: 10}
    defaults:
      corpora: [toy]
      recipe: fast
      comparison:
        seeds: {toy: [1, 2]}
        meaning: null
      sweeps: {seeds: [1]}
      translators: {corpus: syn-sub, seeds: [1]}

  paralex:  # two cores, on real questions; docs/workflow.md says how to name the file
    sizes:
      real: {layers: 2, bidirectional: true, embedding: 64, hidden: 64, pattern_size: 16, vocabulary: 5000, copying: true, shortlist: 400, dropout: 0, learning_rate: 0.01, batch: 800, epochs: 4, epoch_batches: 450}
      synthetic: {layers: 1, bidirectional: true, embedding: 48, hidden: 48, pattern_size: 16, dropout: 0.1, learning_rate: 0.01, batch: 400, epochs: 6}
    data:
      syn-sub: {words: 20, min_length: 6, max_length: 12, train: 1500, valid: 100, test: 1000}
      syn-scale: {train: 1500, valid: 100, test: 1000}
      small-sub: {train: 1500, valid: 50, test: 500}
      small-scale: {train: 800, valid: 50, test: 500}
      small-order: {train: 4000, valid: 50, test: 500}
      small-length: {train: 2500, valid: 50, test: 500}
    defaults:
      corpora: [paralex-sample]
      recipe: fast
      comparison:
        seeds: {paralex-sample: [1, 2, 3]}
        meaning: sentence-transformers/all-MiniLM-L6-v2
      sweeps: {seeds: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]}
      translators: {corpus: bible, seeds: [1, 2, 3]}

  large:  # a GPU
    sizes:
      real: {layers: 2, embedding: 512, hidden: 512, pattern_size: 64, dropout: 0.1, learning_rate: 0.002, batch: 16384, epochs: 10}
      synthetic: {layers: 2, embedding: 512, hidden: 512, pattern_size: 64, dropout: 0.1, learning_rate: 0.002, batch: 1024, epochs: 10}
    data:
      meteor: {split: pairs, train: 4500000, test: 500000}
      syn-sub: {words: 100, min_length: 6, max_length: 20, train: 5000, test: 1000}
      syn-scale: {train: 5000, test: 1000}
      small-sub: {train: 1500, valid: 50, test: 500}
      small-scale: {train: 800, valid: 50, test: 500}
      small-order: {train: 4000, valid: 50, test: 500}
      small-length: {train: 2500, valid: 50, test: 500}
    defaults:
      corpora: [meteor]
      recipe: fast
      comparison:
        seeds: {meteor: [1, 2, 3], meteor-sources: [1, 2, 3]}
        meaning: sentence-transformers/all-MiniLM-L6-v2
      sweeps: {seeds: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]}
      translators: {corpus: bible, seeds: [1, 2, 3]}

  paper:  # a GPU and the paper's corpora; its sizes are those of recipes.paper
    more_patterns: [5]  # besides `patterns`
    data:
      meteor: {split: pairs, train: 4500000, test: 500000}
      syn-sub: {words: 100, min_length: 6, max_length: 20, train: 5000, test: 1000}
      syn-scale: {train: 5000, test: 1000}
      small-sub: {train: 1500, valid: 50, test: 500}
      small-scale: {train: 800, valid: 50, test: 500}
      small-order: {train: 4000, valid: 50, test: 500}
      small-length: {train: 2500, valid: 50, test: 500}
    defaults:
      corpora: [ppdb, paralex]
      recipe: paper
      comparison:
        seeds: {meteor: [1, 2, 3], meteor-sources: [1, 2, 3]}
        meaning: sentence-transformers/all-MiniLM-L6-v2
      sweeps: {seeds: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]}
      translators: {corpus: bible, seeds: [1, 2, 3]}

corpora: null  # names from `data`, such as [mine]; null takes the preset's
recipe: null  # one of `recipes`; null takes the preset's
synthetic: [syn-sub, syn-scale]
depths: [1, 2, 4]  # of Seq2Seq
patterns: [2, 4, 8]  # the values of K
seeds: [1]

training: {}  # overrides all else on every model, e.g. {epochs: 3}
decoding:
  beam: 5
  max_beam: 40  # how far the distinct option may widen it
  pooled: true
  cut_penalty: 1.0
  length_penalty: 0.3
  temperature: 1.0  # of sampling
  diversity: 0.8  # of diverse beam search
  seed: 1
scoring:
  resamples: 200
  tokenize: none
  bertscore: null  # an encoder, such as roberta-large, adds BERTScore
outside: {}  # other systems' outputs, e.g. {theirs: {corpus: mine, files: [theirs.txt]}}
paired: []  # systems to give a paired test, e.g. [[D-PAGE+4 distinct, theirs]]; see docs/benchmark.md

device: auto
threads: 1  # for each job
jobs_per_gpu: 2  # that share one card; under `large`, allow 8 GiB of its memory for each

recipes:
  paper:
    layers: 2
    embedding: 500
    hidden: 500
    pattern_size: 64
    bidirectional: false
    input_feeding: false
    tied: false
    dropout: 0.3
    init: 0.1
    vocabulary: 50000
    max_length: 50
    assignment: min
    assignment_dropout: true
    optimiser: sgd
    learning_rate: 1.0
    schedule: halve
    halve_from: 8
    clip: 5.0
    batch: 64
    batch_by: pairs
    epochs: 10
  fast:  # its widths, dropout, rate, batch and epochs are in each preset's `sizes`
    tied: true
    init: null
    vocabulary: 49916  # with the four special tokens, a multiple of 128
    assignment: min
    assignment_dropout: true
    optimiser: adam
    schedule: linear
    batch_by: tokens
    bf16: true

sizes:  # by kind of corpus, for keys that the preset's own `sizes` leave open
  real: {}
  synthetic: {}

plus:  # what makes D-PAGE+ of D-PAGE
  lexicon: 2.0
  assignment: remembered
  assignment_dropout: false
  assignment_noise: 1.0
  edit_weight: 1.0
  length_weight: 3.0
  mechanical: 0.3
  min_share: 0.2
contrast: 3.5  # the decoding key of that name, for the system `D-PAGE+4 contrast` alone

data:  # docs/data.md lists each kind's keys; `path` names a local copy in place of a download
  meteor: {kind: meteor}  # split and sized by the preset, like the synthetic sets
  meteor-pairs: {kind: meteor, split: pairs, min_probability: 0.05, min_words: 2, common_words: 1000, test: 6000}
  meteor-sources: {kind: meteor, split: sources, train: null, test: 100000}
  ppdb:
    kind: ppdb
    url: http://nlpgrid.seas.upenn.edu/PPDB/eng/ppdb-2.0-xxxl-phrasal.gz
    path: null
    sha256: null
    train: 4500000
    test: 500000
  paralex:
    kind: paralex
    url: http://knowitall.cs.washington.edu/paralex/wikianswers-paraphrases-1.0.tar.gz
    path: null
    sha256: null
    train: 4826492
    test: 500000
  paralex-sample: {kind: paralex, path: null, split: sources, train: 350000, valid: 500, test: 3000}
  ppdb-prakash:
    kind: prakash
    corpus: ppdb
    url: https://raw.githubusercontent.com/iamaaditya/neural-paraphrase-generation/0fbe22a3/data
  paralex-prakash:
    kind: prakash
    corpus: wikianswers
    url: https://raw.githubusercontent.com/iamaaditya/neural-paraphrase-generation/0fbe22a3/data
  bible: {kind: bible, max_words: 20, valid: 300, test: 500}
  toy: {kind: toy, sources: 300, test: 30}
  syn-sub: {kind: syn-sub}
  syn-scale: {kind: syn-scale, low: 1000, high: 50000}
  small-sub: {kind: syn-sub, words: 12, min_length: 4, max_length: 8}
  small-scale: {kind: syn-scale, low: 1000, high: 10000}
  small-order: {kind: syn-order, words: 12, min_length: 4, max_length: 6}
  small-length: {kind: syn-length, words: 12, min_length: 4, max_length: 6}

ablations:  # `snakemake ablations`
  rule-min: {parent: D-PAGE+4 distinct, training: {assignment: min}}
  rule-matched: {parent: D-PAGE+4 distinct, training: {assignment: matched}}
  rule-balanced: {parent: D-PAGE+4 distinct, training: {assignment: balanced}}
  rule-measured: {parent: D-PAGE+4 contrast, training: {assignment: measured}}
  no-lexicon: {parent: D-PAGE+4 distinct, training: {lexicon: 0}}
  no-noise: {parent: D-PAGE+4 distinct, training: {assignment_noise: 0}}
  unpooled: {parent: D-PAGE+4 distinct, decoding: {pooled: false}}
  dropout: {parent: D-PAGE+4 distinct, training: {dropout: 0.2}}
  assignment-dropout: {parent: dropout, training: {assignment_dropout: true}}
  input-feeding: {parent: D-PAGE+4 distinct, training: {input_feeding: true}}
  small-patterns: {parent: D-PAGE+4 distinct, training: {pattern_size: 2}}

curves:  # `snakemake comparison` tries these values, on so many test sources of one corpus
  sources: 2000
  temperature: [0.3, 0.5, 0.7, 0.85, 1.0]
  diversity: [0.2, 0.4, 0.8, 1.5, 2.5]
  overlap: [0, 0.5, 1, 2, 3, 4]
  contrast: [0, 1, 2, 6]  # and the value above

sweeps:  # `snakemake sweeps`; a target is the number of seeds that should recover all five patterns
  tasks: [small-sub, small-scale]
  training: {layers: 1, bidirectional: true, embedding: 48, hidden: 48, pattern_size: 16, learning_rate: 0.01, batch: 400, epochs: 6}
  cases:
    five-targets: {target: 10, paper_rule: true}
    one-target: {target: 8, shares: [20, 20, 20, 20, 20]}
    eight-patterns: {target: 8, patterns: 8}
    unequal-shares: {target: 8, shares: [40, 25, 15, 10, 10]}
    other-tasks: {target: 8, paper_rule: true, tasks: [small-length]}
    reordering: {target: 8, paper_rule: true, tasks: [small-order], seed_offset: 10, training: {copying: true, dropout: 0, epochs: 4}}

translators:  # `snakemake translators`
  training: {tokens: subwords, vocabulary: 1500, max_length: 100, copying: true, layers: 1, bidirectional: true, embedding: 64, hidden: 64, pattern_size: 16, shortlist: 400, learning_rate: 0.01, batch: 800, epochs: 4, epoch_batches: 300}
