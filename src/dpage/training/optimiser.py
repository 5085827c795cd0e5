"""SGD and fused Adam, with their state as named tensors that safetensors can store."""

import torch
from torch import nn
from torch.optim.adam import adam
from torch.optim.sgd import sgd

from dpage.config.training import LoopSettings

WARM_UP = 0.03  # of all steps


class Optimiser:
    """Calls torch's functional forms: its classes import the compiler, at two seconds a job."""

    def __init__(self, network: nn.Module, settings: LoopSettings) -> None:
        self.settings = settings
        self.parameters = {
            name: weight for name, weight in network.named_parameters() if weight.requires_grad
        }
        self.state: dict[str, torch.Tensor] = {}
        for name, parameter in self.parameters.items() if settings.optimiser == "adam" else ():
            self.state[f"mean.{name}"] = torch.zeros_like(parameter)
            self.state[f"square.{name}"] = torch.zeros_like(parameter)
            self.state[f"steps.{name}"] = torch.zeros((), device=parameter.device)

    def rate(self, progress: float, halvings: int) -> float:
        if self.settings.schedule == "halve":
            return self.settings.learning_rate * 0.5**halvings
        return self.settings.learning_rate * min(0.1 + progress / WARM_UP, 1 - progress)

    @torch.no_grad()
    def step(self, rate: float) -> None:
        used = [name for name, weight in self.parameters.items() if weight.grad is not None]
        weights: list[torch.Tensor] = [self.parameters[name] for name in used]
        gradients = [weight.grad for weight in weights if weight.grad is not None]
        norm = nn.utils.get_total_norm(gradients, foreach=True)
        # The fused kernels divide by this as they go, which clips without a pass of its own.
        excess = (norm / self.settings.clip).clamp_min(1)
        if self.settings.optimiser == "sgd":
            no_momentum: list[torch.Tensor | None] = [None] * len(weights)
            sgd(
                *(weights, gradients, no_momentum),
                lr=rate,
                momentum=0,
                dampening=0,
                nesterov=False,
                weight_decay=0,
                maximize=False,
                fused=True,
                grad_scale=excess,
            )
        else:
            means, squares, steps = (
                [self.state[f"{kind}.{name}"] for name in used]
                for kind in ("mean", "square", "steps")
            )
            adam(
                *(weights, gradients, means, squares, [], steps),
                lr=rate,
                beta1=0.9,
                beta2=0.98,
                eps=1e-8,
                amsgrad=False,
                weight_decay=0,
                maximize=False,
                fused=True,
                grad_scale=excess,
            )
        for weight in weights:
            weight.grad = None
