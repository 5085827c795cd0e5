"""What a system or a model is. The study plans by this record, and the report looks up by it."""

from dataclasses import dataclass

# The kinds that some table or claim singles out. A baseline may bring a kind of its own.
COPY, SEQ2SEQ, BEAM, NOISE, VAE = "Copy", "Seq2Seq", "Beam", "Noise", "VAE"
DPAGE, PLUS, SORTED_BEAM = "D-PAGE", "D-PAGE+", "SortedBeam"
SAMPLING, DIVERSE_BEAM, RERANKED_BEAM = "Sampling", "DiverseBeam", "RerankedBeam"


@dataclass(frozen=True)
class Identity:
    """A kind, a K and options. A model shares its identity with the system that just decodes it."""

    kind: str
    k: int | None = None  # the number of outputs for each source, where the kind leaves it open
    layers: int | None = None  # of Seq2Seq
    distinct: bool = False  # whether outputs must differ from each other and from the source
    decoder: int | None = None  # only this decoder, counted from 1
    top: int | None = None  # this many best outputs of a single decoder
    ablation: str | None = None  # the entry of params.yaml that varies the rest
    contrast: bool = False  # whether each pattern, asked alone, favours what only it would write
    outside: bool = False  # whether its outputs come from the user's files; `kind` is then its name

    @property
    def name(self) -> str:
        """For people to read, as in `D-PAGE-4 D2 top-4`. No code takes a name apart."""
        if self.ablation:
            return self.ablation
        parts = [
            (self.k, f"{self.k}" if self.kind == PLUS else f"-{self.k}"),
            (self.layers, f"-L{self.layers}"),
            (self.decoder, f" D{self.decoder}"),
            (self.top, f" top-{self.top}"),
            (self.distinct, " distinct"),
            (self.contrast, " contrast"),
        ]
        return self.kind + "".join(text for option, text in parts if option)
