"""The part of a model that training changes, which is all that a model folder stores."""

from collections.abc import Mapping

import torch
from safetensors.torch import load_file, save
from torch import Tensor, nn

from byline.errors import BylineError
from byline.model.folder import ModelFolder


def learned(model: nn.Module) -> dict[str, Tensor]:
    """The trainable parameters, and the running statistics of normalisation layers. They are not copies."""
    tensors: dict[str, Tensor] = {name: value for name, value in model.named_parameters() if value.requires_grad}
    for prefix, module in model.named_modules():
        if isinstance(module, nn.BatchNorm1d):
            tensors.update(module.named_buffers(prefix))
    return tensors


@torch.no_grad()
def assign(tensors: Mapping[str, Tensor], values: Mapping[str, Tensor]) -> None:
    for name, tensor in tensors.items():
        tensor.copy_(values[name])


def serialise(model: nn.Module, *, halved: bool) -> bytes:
    """`halved` stores parameters in 16 bits. Running statistics can be too small for that, and never are."""
    return save(
        {
            name: (value.half() if halved and isinstance(value, nn.Parameter) else value).detach().cpu().contiguous()
            for name, value in learned(model).items()
        }
    )


def restore(model: nn.Module, folder: ModelFolder, unused: tuple[str, ...] = ()) -> None:
    """Stored weights whose names start with one of `unused` are passed over."""
    tensors = learned(model)
    values = {name: value for name, value in load_file(folder.weights()).items() if not name.startswith(unused)}
    if {name: value.shape for name, value in values.items()} != {name: value.shape for name, value in tensors.items()}:
        raise BylineError(
            f"The weights in {folder.path} do not fit its settings and its backbone, {folder.backbone}. "
            "Undo any change to byline.json or to the backbone, or train the model again."
        )
    if folder.manifest.backbone_mark not in (None, model.get_submodule("backbone").mark):
        raise BylineError(
            f"The model in {folder.path} was trained on another backbone than the one now at {folder.backbone}. "
            "Put that one back, or train the model again."
        )
    assign(tensors, values)
