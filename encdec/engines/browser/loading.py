"""From a model's folder to a translator that needs neither PyTorch nor SentencePiece."""

from collections.abc import Callable
from pathlib import Path

from encdec.engines.browser.network import NumpyNetwork
from encdec.engines.browser.operations import NumpyOperations, Product, plain_product
from encdec.engines.browser.pieces import BytePairs
from encdec.model.seam import Network
from encdec.model.tokenizer import tokenizers
from encdec.store.model_files import mismatch, read_model
from encdec.translator import Translator


def load(
    folder: Path, product: Product = plain_product, control: Callable[[], Network] | None = None
) -> Translator:
    """`product` takes nearly all the time, so a host may bring a faster one.

    `control` opens the untrained network. Without BLAS, drawing its orthogonal weights would take too long.
    """
    files = read_model(folder)
    try:
        network = NumpyNetwork(files.config, files.arrays, NumpyOperations(product), control)
    except (KeyError, ValueError) as error:
        raise mismatch(folder) from error
    return Translator(
        network, *tokenizers(files.config, files.source, files.target, BytePairs), files.fingerprint, folder
    )
