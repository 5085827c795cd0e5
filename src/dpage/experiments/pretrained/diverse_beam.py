"""Diverse beam search for a pretrained model, in torch, since CTranslate2 has none."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from dpage.config.settings import Decoding
from dpage.models.base import Candidate, Lists
from dpage.models.lstm.baselines import Choose, diverse
from dpage.models.pretrained import engine
from dpage.models.pretrained.generator import BATCH_TOKENS, MAX_POSITIONS
from dpage.models.pretrained.lora import fold_adapter, speed_up
from dpage.models.store import Stored, pretrained_network


class DiverseBeam:
    """A `Generator` whose candidates are groups of one beam, kept apart by the Hamming penalty."""

    def __init__(self, stored: Stored) -> None:
        self.settings, self.network = stored.settings, pretrained_network(stored).eval()
        self.tokens = self.network.tokens
        fold_adapter(self.network.base)
        if self.settings.bf16:
            speed_up(self.network)

    def length(self, text: str) -> int:
        return len(self.tokens.encode(text))

    def rare_words(self, text: str) -> list[str]:
        return []

    def candidates(
        self, texts: Sequence[str], decoders: Sequence[int], settings: Decoding, best: int
    ) -> list[Lists]:
        tokens, choose = self.tokens, diverse(settings.diversity)
        sources = [torch.tensor([*tokens.opening, *tokens.encode(t), tokens.end]) for t in texts]
        results: list[Lists] = [[] for _ in texts]
        for batch in engine.batches([len(source) for source in sources], BATCH_TOKENS // best):
            for decoder in decoders:
                found = self._search([sources[row] for row in batch], decoder, best, choose)
                for index, row in enumerate(batch):
                    own = found[index * best : (index + 1) * best]
                    results[row].append(sorted(own, key=lambda candidate: -candidate.score))
        return results

    @torch.inference_mode()
    def _search(
        self, sources: list[Tensor], decoder: int, groups: int, choose: Choose
    ) -> list[Candidate]:
        """Each source's groups in turn. A score is the model's own, without the penalty."""
        network, end = self.network, self.tokens.end
        mask = pad_sequence([torch.ones_like(source) for source in sources], batch_first=True)
        memory = network.encode(pad_sequence(sources, batch_first=True), mask)
        embed = network.base.get_decoder().embed_tokens
        scale = network.pattern_scale * getattr(embed, "embed_scale", 1.0)
        code = scale * network.patterns[decoder]
        rows = len(sources) * groups
        inputs = torch.stack([embed(torch.tensor(network.start)), code]).expand(rows, -1, -1)

        live, cache, totals = torch.arange(rows), None, torch.zeros(rows)
        written = torch.full((rows, min(2 * mask.shape[1] + 10, MAX_POSITIONS)), end)
        scores = torch.zeros(rows, len(embed.weight))
        ended = torch.zeros(len(sources), groups, dtype=torch.bool)
        for step in range(written.shape[1]):
            output = network.base(
                encoder_outputs=(memory[live // groups],),
                attention_mask=mask[live // groups],
                decoder_inputs_embeds=inputs,
                cache=cache,
                use_cache=True,
            )
            logits, cache = output.logits[:, -1], output.cache
            logits[:, [one for one in self.tokens.special if one != end or not step]] = -torch.inf
            scores[live] = logits.log_softmax(1)
            chosen = choose(scores.view(len(sources), groups, -1), ended).flatten()[live]
            written[live, step] = chosen
            totals[live] += scores[live, chosen]
            ended.view(-1)[live] = chosen == end
            if ended.all():
                break
            going = (chosen != end).nonzero()[:, 0]
            if len(going) < len(live):  # a group that has ended costs nothing more
                cache.reorder_cache(going)
            live, inputs = live[going], embed(chosen[going, None])
        return list(map(Candidate, map(self.tokens.decode, written.tolist()), totals.tolist()))
