"""Speeds up a pretrained model's inference, with the same results up to rounding."""

from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import torch
import transformers
from torch import Tensor

_ATTENTION = "unpadded"


def fastest_dtype() -> torch.dtype:
    """bfloat16 where the hardware has instructions for it, or else float32."""
    if torch.cuda.is_available():
        has_bfloat16 = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        has_bfloat16 = getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()
    return torch.bfloat16 if has_bfloat16 else torch.float32


@contextmanager
def readers() -> Iterator[Executor]:
    """A pool that runs one batch on each core, which is faster than all cores on one batch."""
    cores = torch.get_num_threads()
    count = 1 if torch.cuda.is_available() else cores
    pool = ThreadPoolExecutor(count, initializer=torch.set_num_threads, initargs=(1,))
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(cores)


def speed_up_t5(model: Any) -> None:
    """Patch a T5 model for unpadded texts and one decoder step, on a processor."""
    transformers.AttentionInterface.register(_ATTENTION, _attend)
    for stack in (model.encoder, model.decoder):
        stack.config._attn_implementation = _ATTENTION
    # Every layer adds this bias, which is slow in the order that it is computed in.
    first = model.encoder.block[0].layer[0].SelfAttention
    compute_bias = first.compute_bias
    first.compute_bias = lambda *args, **kwargs: compute_bias(*args, **kwargs).contiguous()
    for module in list(model.modules()):
        if type(getattr(module, "act", None)).__name__ == "NewGELUActivation":
            module.act = torch.nn.GELU("tanh")  # the same function, in one pass instead of eight


def _attend(
    _: Any, query: Tensor, key: Tensor, value: Tensor, mask: None, position_bias: Tensor, **__: Any
) -> tuple[Tensor, None]:
    """PyTorch's fused attention leaves a processor's bfloat16 instructions unused."""
    bias = position_bias.expand(len(query), -1, -1, -1).flatten(0, 1)
    weights = torch.baddbmm(bias, query.flatten(0, 1), key.flatten(0, 1).transpose(1, 2))
    torch.softmax(weights, dim=-1, out=weights)
    attended = (weights @ value.flatten(0, 1)).view(*query.shape[:3], -1)
    return attended.transpose(1, 2).contiguous(), None
