"""A fine-tuned model as a plain Hugging Face folder, with no need of dpage and no user text."""

import json
import tempfile
from pathlib import Path

from dpage.config.settings import FineTuning
from dpage.errors import DpageError
from dpage.files import write_bytes, write_json
from dpage.models.layout import CONFIG, EXPORTED, WEIGHTS
from dpage.models.pretrained.tokens import pattern_token
from dpage.models.store import Stored, model_folder, pretrained_network, read_model

CARD = """---
library_name: transformers
tags: [paraphrasing, d-page]
---

# A paraphraser with {count} patterns

`{base}`, fine-tuned with dpage. The base's licence applies, as do the terms of the pairs that it
was trained on. A token at the start of the output chooses how a text is rewritten:

{patterns}

```python
import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained(folder)
model = AutoModelForSeq2SeqLM.from_pretrained(folder)


def rewrite(text, pattern="<pattern_1>"):
    source = tokenizer(" " + text, return_tensors="pt", split_special_tokens=True)
    start = [model.config.decoder_start_token_id, tokenizer.convert_tokens_to_ids(pattern)]
    options = dict(num_beams=5, length_penalty=0.0, max_new_tokens=200)
    written = model.generate(**source, decoder_input_ids=torch.tensor([start]), **options)
    return tokenizer.decode(written[0], skip_special_tokens=True).strip()
```

This gives a pattern's own best output, like `dpage paraphrase --no-distinct`. Nothing checks that
it keeps the meaning or differs from the source.
"""


def export(model: Path, out: Path) -> None:
    stored = read_model(model_folder(model))
    settings = stored.settings
    if not isinstance(settings, FineTuning):
        raise DpageError(f"{model}: is an LSTM, which transformers cannot run; share its folder")
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise DpageError(f"{out}: exists and is not an empty folder, so nothing was written")
    names = stored.names or [""] * settings.learnt_patterns
    card = CARD.format(
        count=len(names),
        base=Path(settings.base).name if Path(settings.base).is_absolute() else settings.base,
        patterns="\n".join(
            f"- `{pattern_token(k)}` {name}".strip() for k, name in enumerate(names)
        ),
    )
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{out.name}-", dir=out.parent) as scratch:
        pretrained_network(stored).save_plain(partial := Path(scratch, "model"))
        (partial / "README.md").write_text(card, "utf-8")
        if not Path(settings.base).is_absolute():  # no one else has a base that is a folder here
            _write_adapter(stored, partial / EXPORTED)
        partial.replace(out)


def _write_adapter(stored: Stored, folder: Path) -> None:
    """What dpage opens: the model's own folder, less the user's texts and paths."""
    config = json.loads((stored.folder / CONFIG).read_bytes())
    config["settings"].pop("adapts", None)
    write_bytes(folder / WEIGHTS, stored.files[WEIGHTS])
    write_json(folder / CONFIG, config)
