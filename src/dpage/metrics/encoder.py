"""Loading the pretrained encoder that a metric needs."""

from typing import Any

from dpage.errors import DpageError

MAX_TOKENS = 512


def load_encoder(
    model: str, layers: int | None = None, **tokenizer_options: Any
) -> tuple[Any, Any]:
    """By its name or its folder: its first `layers` layers, on any GPU, and its tokeniser."""
    import torch
    import transformers

    depth: dict[str, Any] = {"num_hidden_layers": layers} if layers else {}
    verbosity = transformers.logging.get_verbosity()
    if layers:  # or it would list every weight that is left out
        transformers.logging.set_verbosity_error()
    try:
        encoder = transformers.AutoModel.from_pretrained(
            model, use_safetensors=True, trust_remote_code=False, **depth
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(
            model, trust_remote_code=False, **tokenizer_options
        )
    except Exception as error:  # the hub, the config and the weights each raise their own kinds
        cause = str(error).strip().partition("\n")[0]
        raise DpageError(f"cannot load the embedding model {model}: {cause}") from error
    finally:
        transformers.logging.set_verbosity(verbosity)
    tokenizer.model_max_length = min(tokenizer.model_max_length, MAX_TOKENS)
    return encoder.to("cuda" if torch.cuda.is_available() else "cpu").eval(), tokenizer
