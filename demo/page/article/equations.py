"""The equations of all three networks, written once. The article and the worksheet typeset and work out these.

A name with a capital is a matrix, and `b` is a bias, both as `Translator.weights` has them.
"""

import re
from typing import NamedTuple


class Equation(NamedTuple):
    name: str
    notation: str

    @property
    def left(self) -> str:
        return self.notation.rpartition(" = ")[0]

    @property
    def right(self) -> str:
        return self.notation.rpartition(" = ")[2]

    def attending(self) -> "Equation":
        """As a network with attention has it, with a c_t for each step in place of c."""
        return self._replace(notation=re.sub(r"(?<= )c\b", "c_t", self.notation))


ENCODER = (
    Equation("Update gate", "z_t = σ(W_z e(x_t) + U_z h_{t−1} + b_z)"),
    Equation("Reset gate", "r_t = σ(W_r e(x_t) + U_r h_{t−1} + b_r)"),
    Equation("Draft", "h̃_t = tanh(W e(x_t) + U (r_t ⊙ h_{t−1}) + b)"),
    Equation("New state", "h_t = z_t ⊙ h_{t−1} + (1 − z_t) ⊙ h̃_t"),
)
CONTEXT = Equation("Context vector", "c = tanh(V h_S + b_V)")
START = Equation("The decoder’s first state", "h'_0 = tanh(V' c + b_{V'})")
DECODER = (
    Equation("Update gate", "z'_t = σ(W'_z e(y_{t−1}) + U'_z h'_{t−1} + C_z c + b'_z)"),
    Equation("Reset gate", "r'_t = σ(W'_r e(y_{t−1}) + U'_r h'_{t−1} + C_r c + b'_r)"),
    Equation("Draft", "h̃'_t = tanh(W' e(y_{t−1}) + r'_t ⊙ (U' h'_{t−1} + C c) + b')"),
    Equation("New state", "h'_t = z'_t ⊙ h'_{t−1} + (1 − z'_t) ⊙ h̃'_t"),
)
GATHERED = Equation("Before maxout", "s'_t = O_h h'_t + O_y e(y_{t−1}) + O_c c + b_O")
MAXOUT = Equation("Maxout", "s_t[i] = max(s'_t[2i−1], s'_t[2i])")
SOFTMAX = Equation("Softmax", "p(y_t = j | y_{<t}, X) = softmax_j(G s_t + b_G)")

LIKELIHOOD = Equation("One pair", "log p(Y | X) = Σ_t log p(y_t | y_{<t}, X)")
OBJECTIVE = Equation("The objective, over all N pairs", "maximise (1/N) Σ_n log p(Y_n | X_n)")

UNGATED_ENCODER = Equation("Encoder without gates", "h_t = tanh(W e(x_t) + U h_{t−1} + b)")
UNGATED_DECODER = Equation("Decoder without gates", "h'_t = tanh(W' e(y_{t−1}) + U' h'_{t−1} + C c + b')")
ATTENTION = Equation("Attention", "a_{t,j} = softmax_j(v · tanh(W_a h'_{t−1} + U_a h_j + b_a))")
ATTENDED = Equation("This step’s context", "c_t = Σ_j a_{t,j} h_j")
