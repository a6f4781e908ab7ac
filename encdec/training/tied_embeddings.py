"""One embedding for a piece that both halves of a joint vocabulary hold, which helps names to be copied."""

import torch

from encdec.training.state import State


class TiedEmbeddings:
    """The two tables stay separate. Tied rows start equal and get equal gradients, so they stay equal.

    Nothing is tied unless the run learnt a joint vocabulary itself: one that goes on from a model lets them part.
    """

    def __init__(self, state: State) -> None:
        saved, model = state.checkpoint, state.checkpoint.model
        both = []
        if state.recipe.joint_vocabulary and not state.earlier:
            rows = {piece: i for i, piece in enumerate(saved.target.vocabulary)}
            both = [(i, rows[piece]) for i, piece in enumerate(saved.source.vocabulary) if piece in rows]
        pairs = torch.tensor(both, dtype=torch.long, device=model.device).view(-1, 2)
        self.source_rows, self.target_rows = pairs.T.contiguous()
        self.source, self.target = model.encoder.embedding.weight, model.decoder.embedding.weight
        self.source.data[self.source_rows] = self.target.data[self.target_rows]

    def add_gradients(self) -> None:
        """After a backward pass, give both rows of each tied piece the sum of their gradients."""
        if not len(self.source_rows):
            return
        both = self.source.grad[self.source_rows] + self.target.grad[self.target_rows]
        self.source.grad.index_copy_(0, self.source_rows, both)
        self.target.grad.index_copy_(0, self.target_rows, both)
