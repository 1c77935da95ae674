"""The 8-bit networks against the float ones, which a GPU runs."""

import numpy as np
import pytest

from oracy.core.audio import RATE, read_audio
from oracy.core.graph import _LARGEST_WEIGHT, Graph
from oracy.core.runtime import session
from oracy.speech.whisper import conversion
from oracy.speech.whisper.decoder import Decoder
from oracy.speech.whisper.encoder import Encoder
from oracy.speech.whisper.weights import REVISIONS, whisper_folder


def product(tmp_path, x, narrow, *, signed):
    graph = Graph(quantized=True)
    given = graph.input("narrow", np.int8)
    offset = graph.offset(given, x.shape[-1]) if signed else None
    graph.save(tmp_path / "a.onnx", {"y": graph.product(graph.input("x"), given, offset)})
    return session(tmp_path / "a.onnx", 1).run(None, {"x": x, "narrow": narrow})[0]


@pytest.mark.parametrize("signed", [False, True])
@pytest.mark.parametrize("rows", [1, 5])
def test_a_faint_row_is_as_exact_as_a_loud_one_beside_it(tmp_path, signed, rows):
    rng = np.random.default_rng(0)
    x = (rng.uniform(-signed, 1, (2, rows, 64)) * [[[1e-3]], [[50]]]).astype(np.float32)
    narrow = rng.integers(-63, 64, (2, 64, 301), dtype=np.int8)
    errors = product(tmp_path, x, narrow, signed=signed) - x @ narrow
    assert (errors.std(axis=-1) / (x @ narrow).std(axis=-1)).max() < 0.01


@pytest.mark.parametrize("signed", [False, True])
def test_the_largest_products_do_not_overflow(tmp_path, signed):
    # AVX2 adds two products in 16 bits, which the processor at hand may not.
    assert 2 * 255 * _LARGEST_WEIGHT < 2**15
    x, narrow = np.ones((1, 1, 64), np.float32), np.full((1, 64, 20), _LARGEST_WEIGHT, np.int8)
    np.testing.assert_allclose(product(tmp_path, x, narrow, signed=signed), x @ narrow, rtol=1e-6)


@pytest.fixture(scope="module")
def unrounded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whisper") / "float"
    conversion.convert("base", REVISIONS["base"], folder, quantized=False)
    return folder


def test_rounding_keeps_the_states_and_the_words(samples, unrounded):
    speech = read_audio(samples / "fluent" / "fluent-1.opus")[: 7 * RATE]
    folders = whisper_folder("base", quantized=True), unrounded
    encodings = [Encoder(folder)(speech) for folder in folders]
    near, exact = (each.layers[-1][: each.frames] for each in encodings)
    assert 0 < np.linalg.norm(near - exact) / np.linalg.norm(exact) < 0.065
    said = [Decoder(f)(each).tokens for f, each in zip(folders, encodings, strict=True)]
    assert len(said[0]) > 10
    assert [token.text for token in said[0]] == [token.text for token in said[1]]
