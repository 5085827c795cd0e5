"""A copy of a model to share. A pretrained one becomes a plain Hugging Face folder."""

import json
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

from dpage.config.settings import FineTuning
from dpage.errors import DpageError
from dpage.files import write_bytes, write_json, writing
from dpage.models.layout import CONFIG, EXPORTED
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
    """Write the folder `out` whole, or not at all."""
    stored = read_model(model_folder(model))
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise DpageError(f"{out}: exists and is not an empty folder, so nothing was written")
    out.parent.mkdir(parents=True, exist_ok=True)
    with writing(out), TemporaryDirectory(prefix=f".{out.name}-", dir=out.parent) as scratch:
        partial = Path(scratch, "model")
        if isinstance(stored.settings, FineTuning):
            _write_for_transformers(stored, stored.settings, partial)
        else:
            _write_for_dpage(stored, partial)
        partial.replace(out)


def _write_for_transformers(stored: Stored, settings: FineTuning, folder: Path) -> None:
    names = stored.names or [""] * settings.learnt_patterns
    local_base = Path(settings.base).is_absolute()
    card = CARD.format(
        count=len(names),
        base=Path(settings.base).name if local_base else settings.base,
        patterns="\n".join(
            f"- `{pattern_token(k)}` {name}".strip() for k, name in enumerate(names)
        ),
    )
    pretrained_network(stored).save_plain(folder)
    (folder / "README.md").write_text(card, "utf-8")
    if not local_base:  # an adapter is of no use to those who cannot fetch its base
        _write_for_dpage(stored, folder / EXPORTED)


def _write_for_dpage(stored: Stored, folder: Path) -> None:
    """Only what loading needs, so none of the user's texts or paths."""
    config = json.loads((stored.folder / CONFIG).read_bytes())
    config["settings"].pop("adapts", None)
    config.setdefault("conventions", asdict(stored.conventions))  # early models lack them
    for name, content in stored.files.items():
        write_bytes(folder / name, content)
    write_json(folder / CONFIG, config)
